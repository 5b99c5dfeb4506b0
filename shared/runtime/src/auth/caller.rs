use std::sync::Arc;

use tonic::Status;

use super::{Identity, Secret, ServiceToken};
use crate::Reason;

/// The player behind a public call, if it carried a token.
#[derive(Clone, Debug, Default)]
pub struct Caller(pub(crate) Option<Arc<Identity>>);

impl Caller {
    /// Splits a request that a [service](crate::rpc::serve) has been handed into its caller and its message.
    pub fn of<T>(request: tonic::Request<T>) -> (Caller, T) {
        let (_, mut extensions, message) = request.into_parts();
        (extensions.remove().unwrap_or_default(), message)
    }

    pub fn player_id(&self) -> Option<&str> {
        self.0.as_ref().map(|identity| identity.player_id.as_str())
    }

    /// The caller's id, for a call that needs a token.
    pub fn signed_in(&self) -> Result<&str, Status> {
        Ok(&self.identity()?.player_id)
    }

    /// Like [`Self::signed_in`], with the session too.
    pub fn identity(&self) -> Result<&Identity, Status> {
        self.0.as_deref().ok_or_else(|| {
            Reason::TokenMissing.because("This call needs a token. Sign in, and send `authorization: Bearer TOKEN`.")
        })
    }

    /// A request's player id, where `me` is the caller.
    pub fn resolve<'a>(&'a self, player_id: &'a str) -> Result<&'a str, Status> {
        if player_id == "me" { self.signed_in() } else { Ok(player_id) }
    }
}

impl From<Identity> for Caller {
    fn from(identity: Identity) -> Self {
        Self(Some(Arc::new(identity)))
    }
}

/// What a service needs in order to check callers who are not players.
#[derive(Clone)]
pub struct PrivateKeys {
    pub service_token: ServiceToken,
    /// Without one, nobody is an admin.
    pub admin_key: Option<Secret>,
}
