//! Why the service did not do what was asked. `status` gives each error its reason and status.

use turnhall_domain::rules::quote;
use turnhall_pairing::Refusal;
use turnhall_store::StoreError;

const REMOVED: &str = "The organiser removed you from this tournament, so you cannot join it again.";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// `field` is named as in JSON, and `problem` completes a sentence that begins with it.
    #[error("`{field}` {problem}.")]
    InvalidField { field: &'static str, problem: String },
    #[error("The page token is not from this list.")]
    BadPageToken,
    #[error("{0}")]
    UnknownGameType(String),
    #[error("{0}")]
    UnknownBotLevel(String),
    #[error("{}", turnhall_domain::game::Refusal::NoBots)]
    NoBots,
    /// The format does not allow these settings, or this many entrants.
    #[error(transparent)]
    Format(#[from] Refusal),
    #[error("There is no tournament {}. Check the id.", quote(.0))]
    NotFound(String),
    #[error("This tournament is private: send its `inviteCode`.")]
    Private,
    #[error("Only the organiser can {0}.")]
    NotOrganiser(&'static str),
    #[error("You have {0} tournaments open or running. Finish or cancel one first.")]
    TooManyTournaments(i64),
    #[error(
        "Your tournaments have used your {} MB of storage. Each stops counting 30 days after it was created.",
        .0 / 1_000_000
    )]
    StorageFull(u64),
    #[error("The tournament has finished.")]
    Finished,
    #[error("The tournament was cancelled.")]
    Cancelled,
    #[error("The tournament has started, and takes no more entries.")]
    Started,
    #[error("The tournament has its {0} entrants.")]
    Full(i32),
    #[error("There is no such entrant in this tournament.")]
    NotEntered,
    #[error("You have left this tournament, and cannot enter it again.")]
    Withdrew,
    #[error("{}", REMOVED)]
    RemovedBeforeStart,
    #[error("{}", REMOVED)]
    RemovedAfterStart,
    #[error(transparent)]
    Store(#[from] StoreError),
    /// How a call to another service failed.
    #[error(transparent)]
    Peer(tonic::Status),
    /// A fault of the server's own.
    #[error("{0}")]
    Internal(String),
}

impl Error {
    pub fn invalid_field(field: &'static str, problem: impl Into<String>) -> Self {
        Self::InvalidField { field, problem: problem.into() }
    }

    pub fn internal(cause: impl ToString) -> Self {
        Self::Internal(cause.to_string())
    }
}

impl Error {
    pub fn unknown_bot_level(cause: impl ToString) -> Self {
        Self::UnknownBotLevel(cause.to_string())
    }
}
