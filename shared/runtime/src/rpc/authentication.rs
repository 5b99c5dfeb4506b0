//! Checks a call's bearer token: a player's, the service token, or the admin key.

use tonic::Status;
use turnhall_proto::internal::v1::GetRoleRequest;

use super::{Head, Method, Peers};
use crate::Reason;
use crate::auth::{Actor, Caller, PrivateKeys, Role, ServiceToken, Verifier, invalid_token};
use crate::error::explained;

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

pub(super) fn check_service(head: &Head, expected: Option<&ServiceToken>) -> Result<(), Status> {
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

fn bearer(head: &Head) -> Result<Option<&str>, Status> {
    let Some(header) = &head.authorization else { return Ok(None) };
    match header.to_str().ok().and_then(|text| text.split_once(' ')) {
        Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") => Ok(Some(token.trim())),
        _ => Err(invalid_token()),
    }
}

/// A role is read for each call, and is in no token, so that taking it away works at once.
pub(super) async fn identify_actor(
    method: Method,
    head: &Head,
    verifier: &Verifier,
    keys: &PrivateKeys,
    peers: &Peers,
) -> Result<Actor, Status> {
    let Err(refusal) = authenticate(method, head, verifier, Some(keys)) else { return Ok(Actor::AdminKey) };
    let Some(least) = Role::named(method.contract().role) else { return Err(refusal) };
    let identity = match bearer(head)?.map(|token| verifier.verify(token)) {
        Some(Ok(identity)) => identity,
        Some(Err(expired)) if Reason::of(&expired) == Some(Reason::TokenExpired) => return Err(expired),
        _ => return Err(refusal),
    };
    let (player_id, session_id) = (identity.player_id.clone(), identity.session_id.clone());
    let reply = peers.accounts().get_role(GetRoleRequest { player_id: player_id.clone(), session_id }).await;
    match Role::named(&reply.map_err(explained)?.into_inner().role) {
        Some(role) if role >= least => Ok(Actor::Staff { player_id, role }),
        _ => Err(Reason::AdminKeyRequired
            .because(format!("This call needs the role `{}`, or the server's `--admin-key`.", least.name()))),
    }
}
