use futures_util::TryStreamExt;

use crate::line::{Feed, Line, Seen};
use crate::{Failure, Result};

/// A watch of one game, which fails if an event is missing or out of order.
pub struct Follower {
    feed: Feed,
    pub last: Seen,
}

impl Follower {
    /// Returns once the snapshot has come.
    pub async fn new(line: &dyn Line, game_id: &str) -> Result<Self> {
        let mut feed = line.watch_game(game_id).await?;
        Ok(Self { last: next(&mut feed).await?, feed })
    }

    pub async fn advance(&mut self) -> Result<&Seen> {
        let seen = next(&mut self.feed).await?;
        if seen.sequence != self.last.sequence + 1 {
            return Err(Failure::unexpected(format!("Event {} came after {}.", seen.sequence, self.last.sequence)));
        }
        self.last = seen;
        Ok(&self.last)
    }

    /// Reads on until the game has so many moves, or has ended.
    pub async fn reach(&mut self, moves: usize) -> Result<&Seen> {
        while self.last.moves < moves && !self.last.is_over {
            self.advance().await?;
        }
        Ok(&self.last)
    }
}

async fn next(feed: &mut Feed) -> Result<Seen> {
    feed.try_next().await?.ok_or_else(|| Failure::unexpected("A game's stream ended."))
}
