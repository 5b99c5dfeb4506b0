//! The feed: one numbered list of what has happened in all services, for a game's own backend.
//!
//! Numbers are given out under one row's lock, which is held until the commit. So no event appears behind a reader.

pub mod events;
mod reader;
mod writer;

pub use reader::{FeedPage, FeedReader, Numbered};
use turnhall_store::{Database, StoreError, sql};
pub use writer::FeedWriter;

/// The key of the row in `feed_ends`, and of the feed's tail.
const KEY: &str = "feed";
/// The query for the feed's newest number.
pub const NEWEST: &str = "SELECT id, newest FROM feed_ends WHERE id IN";

/// The feed has the events after `forgotten`, up to `newest`.
#[derive(Clone, Copy)]
pub struct Ends {
    pub forgotten: i64,
    pub newest: i64,
}

impl Ends {
    async fn read(database: &Database) -> Result<Self, StoreError> {
        let ends = database.fetch_optional(sql!("SELECT forgotten, newest FROM feed_ends")).await?;
        let (forgotten, newest) = ends.unwrap_or_default();
        Ok(Self { forgotten, newest })
    }
}
