//! Why matchmaking did not do what was asked. `service` gives each error its reason and status.

use turnhall_runtime::error::quoted;
use turnhall_store::StoreError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("You have no ticket {}. One that has ended is kept for an hour.", quoted(.0))]
    TicketNotFound(String),
    #[error("You are already waiting for {game_type}, with other settings. Leave that queue first.")]
    AlreadyQueued { ticket_id: String, game_type: String },
    #[error("You have been paired, and the game is being created. Try again to get its id.")]
    GameNotReady,
    #[error(transparent)]
    Store(#[from] StoreError),
}
