//! Who may make an admin call: the admin key, or a player with a role.

use tonic::Status;
use turnhall_proto::internal::v1::GetRoleRequest;

use super::caller::bearer;
use super::{PrivateKeys, Verifier, authenticate};
use crate::error::explained;
use crate::rpc::{Head, Method, Peers};
use crate::{Reason, ids};

/// A higher one may do all that a lower one may.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Moderator,
    Admin,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Moderator => "moderator",
            Self::Admin => "admin",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        [Self::Moderator, Self::Admin].into_iter().find(|role| role.name() == name)
    }
}

/// Who is behind an admin call.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Actor {
    #[default]
    AdminKey,
    Staff {
        player_id: String,
        role: Role,
    },
}

impl Actor {
    /// Splits an admin call's request into its actor and its message.
    pub fn of<T>(request: tonic::Request<T>) -> (Self, T) {
        let (_, mut extensions, message) = request.into_parts();
        (extensions.remove().unwrap_or_default(), message)
    }

    /// The id of one who is no more than a moderator, and so may not act in their own cause.
    pub fn moderator(&self) -> Option<&str> {
        if let Self::Staff { player_id, role: Role::Moderator } = self { Some(player_id) } else { None }
    }

    pub fn id(&self) -> &str {
        match self {
            Self::AdminKey => ids::ADMIN,
            Self::Staff { player_id, .. } => player_id,
        }
    }
}

/// A role is read for each call, and is in no token, so that taking it away works at once.
pub(crate) async fn identify_actor(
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
