//! The `games` table as a directory: lists, the lobby, and the deletion of games.

mod deletion;
mod filter;
mod listing;
mod lobby;
mod retention;

pub use deletion::Deletion;
pub use filter::Filter;
pub use listing::Listing;
pub use lobby::Lobby;
pub use retention::Retention;
