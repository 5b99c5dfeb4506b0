//! One player's connection, in either transport. It sends what the SDKs send, but never retries, so that no failure
//! is hidden.

mod grpc;
mod socket;
mod transport;
mod websocket;

use async_trait::async_trait;
use futures_util::stream::BoxStream;
pub use transport::Transport;

use crate::Result;

/// A snapshot of a game, or an event.
pub struct Seen {
    pub sequence: i32,
    pub moves: usize,
    /// Only in the event of a move.
    pub text: Option<String>,
    pub is_over: bool,
}

/// Dropping it ends the watch.
pub type Feed = BoxStream<'static, Result<Seen>>;

#[async_trait]
pub trait Line: Send + Sync {
    async fn sign_in_as_guest(&self) -> Result<()>;
    /// The second seat is open, or this bot's. Returns the game's id.
    async fn create_game(&self, game_type: &str, bot: Option<&str>) -> Result<String>;
    async fn join_game(&self, id: &str) -> Result<()>;
    async fn watch_game(&self, id: &str) -> Result<Feed>;
    async fn make_move(&self, id: &str, number: usize, text: &str) -> Result<()>;
    async fn resign(&self, id: &str) -> Result<()>;
    async fn moves_of(&self, id: &str) -> Result<Vec<String>>;
    /// Returns the ticket's id.
    async fn join_queue(&self, game_type: &str) -> Result<String>;
    /// Returns the game's id, which is empty if the ticket ended without one.
    async fn await_match(&self, ticket_id: &str) -> Result<String>;
    async fn leave_queue(&self, ticket_id: &str) -> Result<()>;
}

/// Resigns a game, unless it has ended meanwhile.
pub async fn give_up(line: &dyn Line, id: &str) -> Result<()> {
    line.resign(id).await.or_else(|failure| if failure.reason == "GAME_OVER" { Ok(()) } else { Err(failure) })
}
