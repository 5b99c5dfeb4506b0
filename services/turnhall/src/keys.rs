//! Works out the keys that this process needs: each from its own flag, or else from the secret.

use turnhall_runtime::auth::{PrivateKeys, PublicKey, Secret, ServiceToken, Signer};
use turnhall_runtime::rpc::Service;

use crate::StartError;
use crate::data_dir::DataDir;
use crate::settings::{Role, Settings};

pub struct Keys {
    /// Kept only where accounts runs.
    pub signing_key: Option<Secret>,
    pub public_keys: Vec<PublicKey>,
    pub private: PrivateKeys,
}

impl Keys {
    pub fn resolve(settings: &Settings, data_dir: Option<&DataDir>) -> Result<Self, StartError> {
        let flags = &settings.keys;
        let secret = match read("secret", &flags.secret)? {
            None => data_dir.map(DataDir::secret).transpose()?,
            given => given,
        };
        let key = |flag, given| {
            Ok::<_, StartError>(read(flag, given)?.or_else(|| secret.as_ref().map(|secret| secret.derive(flag))))
        };
        let signing_key = key("token-signing-key", &flags.token_signing_key)?;
        let service_key = key("service-key", &flags.service_key)?;

        let has_accounts = settings.has(Role::Service(Service::Accounts));
        let listed = flags.token_public_keys.iter().flat_map(|keys| keys.split(','));
        let mut public_keys = listed
            .map(str::parse)
            .collect::<Result<Vec<_>, _>>()
            .map_err(|problem| StartError::flag("token-public-keys", problem))?;
        if has_accounts || public_keys.is_empty() {
            let instead = if has_accounts { "token-signing-key" } else { "token-public-keys" };
            public_keys.push(Signer::new(signing_key.as_ref().ok_or_else(|| missing(instead))?).public_key());
        }
        let service_token = ServiceToken::new(&service_key.ok_or_else(|| missing("service-key"))?);
        let private = PrivateKeys { service_token, admin_key: key("admin-key", &flags.admin_key)? };
        Ok(Self { signing_key: signing_key.filter(|_| has_accounts), public_keys, private })
    }
}

pub fn read(flag: &str, given: &Option<String>) -> Result<Option<Secret>, StartError> {
    given.as_deref().map(Secret::new).transpose().map_err(|problem| StartError::flag(flag, problem))
}

fn missing(instead: &str) -> StartError {
    StartError::flag(
        "secret",
        format!("is needed in a cluster, the same in every process, unless --{instead} is given"),
    )
}
