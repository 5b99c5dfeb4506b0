use std::sync::Arc;

use tonic::Status;

use super::{Identity, Secret, ServiceToken, Verifier, tokens};
use crate::Reason;
use crate::rpc::{Head, Method};

/// The player behind a public call, if it carried a token.
#[derive(Clone, Debug, Default)]
pub struct Caller(Option<Arc<Identity>>);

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

/// Says who is calling, and refuses a token that is bad or of the wrong kind.
///
/// The gateway has no `keys`: it refuses internal RPCs outright, and leaves admin ones for their service to check.
pub fn authenticate(
    method: Method,
    head: &Head,
    verifier: &Verifier,
    keys: Option<&PrivateKeys>,
) -> Result<Caller, Status> {
    let (token, contract) = (bearer(head)?, method.contract());
    match keys {
        _ if contract.is_internal => check_service(head, keys.map(|keys| &keys.service_token)).map(|()| Caller(None)),
        None if contract.is_admin => Ok(Caller(None)),
        Some(keys) if contract.is_admin => check_admin(token, keys).map(|()| Caller(None)),
        _ => token.map(|token| verifier.verify(token)).transpose().map(Caller),
    }
}

/// Whether this server gave the call's token to a player, however long ago.
pub fn has_players_token(head: &Head, verifier: &Verifier) -> bool {
    let is_ours = |token| verifier.verify(token).err().is_none_or(|it| Reason::of(&it) == Some(Reason::TokenExpired));
    bearer(head).ok().flatten().is_some_and(is_ours)
}

pub(crate) fn check_service(head: &Head, expected: Option<&ServiceToken>) -> Result<(), Status> {
    match bearer(head)?.zip(expected).is_some_and(|(token, expected)| expected.matches(token)) {
        true => Ok(()),
        false => Err(Reason::TokenInvalid.because("Internal calls need the service token. Check `--service-key`.")),
    }
}

fn check_admin(token: Option<&str>, keys: &PrivateKeys) -> Result<(), Status> {
    match token.zip(keys.admin_key.as_ref()).is_some_and(|(token, key)| key.matches(token)) {
        true => Ok(()),
        false => Err(Reason::AdminKeyRequired
            .because("This call needs the server's `--admin-key`, sent as `authorization: Bearer KEY`.")),
    }
}

pub(super) fn bearer(head: &Head) -> Result<Option<&str>, Status> {
    let Some(header) = &head.authorization else { return Ok(None) };
    match header.to_str().ok().and_then(|text| text.split_once(' ')) {
        Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") => Ok(Some(token.trim())),
        _ => Err(tokens::invalid()),
    }
}
