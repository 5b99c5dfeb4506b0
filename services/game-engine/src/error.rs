//! Why a part did not do what was asked. `api` gives each error its reason and status.

use std::panic::AssertUnwindSafe;

use futures_util::FutureExt;
use turnhall_domain::game::{LogError, Refusal};
use turnhall_domain::record::BadFile;
use turnhall_domain::rules::{MoveError, RulesFailure, quote};
use turnhall_proto::v1::Sanction;
use turnhall_script::ScriptError;
use turnhall_store::StoreError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("There is no game {}. Check the id.", quote(.0))]
    GameNotFound(String),
    #[error("There is no player {} to invite. Check the id.", quote(.0))]
    PlayerNotFound(String),
    #[error(
        "You have {0} rooms waiting. Close one before you open another: LeaveGame frees your seat, and then closes \
         the empty room."
    )]
    TooManyRooms(i64),
    #[error(
        "One player can have {0} games under way that only bots play, and this would be one more. Wait for one to end, \
         or find them with `botOnly` in ListGames and stop one with LeaveGame."
    )]
    TooManyBotGames(i64),
    #[error("You have sent {0} messages in this game, which is the limit.")]
    ChatFull(i64),
    #[error("You are muted")]
    Muted(Sanction),
    #[error("This game's chat has no message {0}.")]
    MessageNotFound(i32),
    #[error("must name someone who has played or spoken in that game")]
    NotInGame,
    #[error("A moderator cannot do that to their own game or message, or to other staff. Ask an admin.")]
    StaffProtected,
    #[error(
        "You have used your {} MB of storage. Delete imports or practice boards with DeleteGame. Other games and chat \
         stop counting after 30 days.",
        .0 / 1_000_000
    )]
    StorageFull(u64),
    #[error("The server is busy with other imports. Try again.")]
    TooManyImports,
    #[error(transparent)]
    BadFile(#[from] BadFile),
    #[error(transparent)]
    BadScript(#[from] ScriptError),
    #[error(
        "There is no {}script named {}. `turnhall game versions` lists them.",
        .1.map(|version| format!("version {version} of a ")).unwrap_or_default(),
        quote(.0)
    )]
    ScriptNotFound(String, Option<u32>),
    #[error("There is no queue {}. ListQueues gives their names.", quote(.0))]
    QueueNotFound(String),
    #[error("There are {0} queues, which is the limit. Delete one first.")]
    TooManyQueues(i64),
    #[error("cannot be {}, which is a pool of {game_type}. Name another", quote(.pool))]
    PoolTaken { pool: String, game_type: String },
    #[error("The game's rules are still busy with an earlier call that ran out of time. Try again.")]
    RulesBusy,
    /// A call of a script that could not be stopped.
    #[error("{0}")]
    RulesAbandoned(RulesFailure),
    #[error("Too much is happening in this game at once. Try again.")]
    Contended,
    #[error("This stream fell too far behind. Watch again with `afterSequence` set to the last event that you have.")]
    SlowReader,
    #[error("The server's database is being restored. Try again.")]
    Restoring,
    #[error("game {id}: {cause}")]
    Unreadable { id: String, cause: LogError },
    #[error("work on a game panicked")]
    Panicked,
    #[error(transparent)]
    Store(#[from] StoreError),
    /// How a call to another service failed.
    #[error("{}", .0.message())]
    Peer(tonic::Status),
    /// A fault of the server's own.
    #[error("{0}")]
    Internal(String),
}

impl Error {
    /// Whether the fault is in one game's log or rules, and so must not hold up the other games.
    pub fn is_of_one_game(&self) -> bool {
        matches!(
            self,
            Self::Unreadable { .. }
                | Self::Panicked
                | Self::RulesBusy
                | Self::RulesAbandoned(_)
                | Self::Refused(Refusal::Move(MoveError::Failed(_)))
        )
    }
}

/// Turns a panic in work that runs a game's rules into a failure of that game.
pub async fn contained<T>(work: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
    AssertUnwindSafe(work).catch_unwind().await.unwrap_or(Err(Error::Panicked))
}
