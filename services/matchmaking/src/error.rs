//! Why matchmaking did not do what was asked. `service` gives each error its reason and status.

use turnhall_domain::rules::quote;
use turnhall_domain::time::Moment;
use turnhall_runtime::wire;
use turnhall_store::StoreError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("You have no ticket {}. One that has ended is kept for an hour.", quote(.0))]
    TicketNotFound(String),
    #[error("You are already waiting for {game_type}, with other settings. Leave that queue first.")]
    AlreadyQueued { ticket_id: String, game_type: String },
    #[error("You have been paired, and the game is being created. Try again to get its id.")]
    GameNotReady,
    #[error("You have aborted or missed several quick matches today. You can join a queue again at {}.", wire::timestamp(*.0))]
    Cooldown(Moment),
    #[error(transparent)]
    Store(#[from] StoreError),
}
