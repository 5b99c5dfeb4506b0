//! The calls that an operator can switch off, when their own backend signs players in or starts games.

use prost::Message;
use tonic::Status;
use turnhall_proto::v1::{ImportGamesRequest, MakeOfferRequest};
use turnhall_runtime::Reason;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Switch {
    Guests,
    Passwords,
    ExternalSessions,
    Games,
    /// Only those offers that would create a game.
    Rematches,
    Tournaments,
    Imports,
    /// Only those imports that seat anyone, and so create games to play.
    SeatedImports,
}

impl Switch {
    /// Refuses a request to an RPC whose switch is off.
    pub(crate) fn refuse(self, request: &[u8]) -> Result<(), Status> {
        let deed = match self {
            Self::Guests => "Playing as a guest",
            Self::Passwords => "Signing in with a password",
            Self::ExternalSessions => "Signing in through a game's own backend",
            Self::Games => "Creating a game",
            Self::Rematches if MakeOfferRequest::decode(request).is_ok_and(|it| it.kind != "rematch") => return Ok(()),
            Self::Rematches => "Asking for a rematch",
            Self::Tournaments => "Creating a tournament",
            Self::SeatedImports if ImportGamesRequest::decode(request).is_ok_and(|it| it.seats.is_empty()) => {
                return Ok(());
            }
            Self::SeatedImports => "Creating a game by importing it with `seats`",
            Self::Imports => "Importing games",
        };
        Err(Reason::Disabled.because(format!("{deed} is switched off on this server.")))
    }
}
