//! Who may make an admin call: the admin key, or a player with a role.

use crate::ids;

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

    /// The actor's id if they are only a moderator. Moderators may not act on their own games, messages or reports.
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
