//! Reads the events that a watcher has missed, a page at a time, so that a stalled watcher holds no whole log in
//! memory.

use tokio::sync::Semaphore;
use turnhall_domain::game::{Game, Step};
use turnhall_proto::v1::GameEvent;

use crate::error::Error;
use crate::log::{CachedGame, Folded, Log};
use crate::view::Reader;

pub const EVENTS_IN_A_PAGE: u32 = 32;

pub struct CatchUp {
    cursor: u32,
    last: u32,
    reader: Reader,
    legal_moves: bool,
    /// Whether more than one page was missed. A player who only reconnects misses less.
    pub is_backlog: bool,
    /// The game at the cursor or a little before it. With none, folding starts at the first event.
    folded: Option<Box<Game>>,
}

impl CatchUp {
    /// The events after `cursor`, up to `last`.
    pub fn new(cached: &CachedGame, cursor: u32, last: u32, reader: Reader, legal_moves: bool) -> Self {
        let folded = cached.checkpoint(cursor).filter(|_| cursor < last).map(|game| Box::new(Game::clone(&game)));
        Self { cursor, last, reader, legal_moves, is_backlog: last - cursor > EVENTS_IN_A_PAGE, folded }
    }

    pub fn is_done(&self) -> bool {
        self.cursor >= self.last
    }

    /// For a backlog, waits for a permit from `backlog_reads` first.
    pub async fn next_page(&mut self, log: &Log, id: &str, backlog_reads: &Semaphore) -> Result<Vec<GameEvent>, Error> {
        let (after, folded) = (self.cursor, self.folded.take());
        if self.is_done() {
            return Ok(Vec::new());
        }
        let _permit = if self.is_backlog { backlog_reads.acquire().await.ok() } else { None };
        self.cursor = self.last.min(after + EVENTS_IN_A_PAGE);
        let Folded { game, steps, .. } = log.fold(id, folded.map(|game| *game), after, self.cursor).await?;
        // Events are missing, so the game was deleted. Going on would leave a gap before the live events.
        if game.sequence() < self.cursor {
            return Err(Error::GameNotFound(id.to_owned()));
        }
        self.folded = Some(Box::new(game));
        let shown =
            |Step { event, game }| log.view(id, &game, self.reader.viewer(&game)).event(&event, self.legal_moves);
        Ok(steps.into_iter().map(shown).collect())
    }
}
