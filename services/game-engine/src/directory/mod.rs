//! The `games` table as a directory: lists, the lobby, and the deletion of games.

mod deletion;
mod listing;
mod lobby;
mod retention;

pub use deletion::Deletion;
pub use listing::{Filter, Listing};
pub use lobby::Lobby;
pub use retention::Retention;
