//! Every game's events in SQL, and this replica's cache of the games that they fold to.

mod append;
mod cached_game;
mod checkpoints;
mod fold;
mod followed;
mod outboxes;
mod previews;
mod tail;

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use append::Appender;
pub use append::{Append, Verdict};
use cached_game::ByLength;
pub use cached_game::{CachedGame, Listener};
pub use fold::Folded;
use fold::fold;
pub use followed::Followed;
pub use outboxes::Outboxes;
pub use previews::Previews;
use quick_cache::sync::Cache;
use turnhall_domain::game::{Game, Viewer};
use turnhall_domain::time::Moment;
use turnhall_proto::off_thread;
use turnhall_runtime::{Lifecycle, ids};
use turnhall_store::group_commit::GroupCommit;
use turnhall_store::{Database, GroupRead, StoreError, sql};

use crate::error::Error;
use crate::runner::Runner;
use crate::view::View;

/// The sequence of the last event of the row of `games` that is being read. A plain move does not update that row.
pub const LAST_SEQUENCE: &str = "COALESCE((SELECT MAX(sequence) FROM game_events WHERE game_id = games.id), 0)";
/// The same for the game whose id is `column1`. It gives nothing if there is no such game.
const LAST_SEQUENCE_OF_KEY: &str = "SELECT MAX(sequence) FROM game_events WHERE game_id = column1";
/// Short games kept folded in memory, besides those that are pinned.
const CACHED_GAMES: usize = 50_000;
/// Folding or showing a game of more events takes long enough to hold up others' moves.
const LONG_GAME: usize = 256;

pub struct Log {
    database: Database,
    pub runner: Arc<Runner>,
    epoch: Arc<str>,
    cache: Cache<String, Arc<CachedGame>, ByLength>,
    /// Games that stay in memory whatever the cache does.
    pinned: followed::Pins,
    appends: GroupCommit<Appender>,
    last_sequences: GroupRead,
    last_change: AtomicI64,
}

impl Log {
    pub fn new(
        database: &Database,
        runner: Arc<Runner>,
        epoch: Arc<str>,
        outboxes: Outboxes,
        lifecycle: &Lifecycle,
    ) -> Arc<Self> {
        Arc::new(Self {
            database: database.clone(),
            runner,
            epoch,
            cache: Cache::with_weighter(CACHED_GAMES, CACHED_GAMES as u64, ByLength),
            pinned: Default::default(),
            appends: GroupCommit::start(database, Appender { outboxes }, lifecycle),
            last_sequences: GroupRead::start(database.clone(), LAST_SEQUENCE_OF_KEY, lifecycle),
            last_change: AtomicI64::new(0),
        })
    }

    pub fn epoch(&self) -> &Arc<str> {
        &self.epoch
    }

    pub fn view<'a>(&'a self, id: &'a str, game: &'a Game, viewer: Viewer) -> View<'a> {
        View::new(id, &self.epoch, game, viewer)
    }

    /// Calls `make` with a view of the game. For a long game it does so off the async threads.
    pub async fn show<T: Send + 'static>(
        &self,
        id: &str,
        game: &Arc<Game>,
        viewer: Viewer,
        make: impl FnOnce(View) -> T + Send + 'static,
    ) -> T {
        let (id, epoch, game) = (id.to_owned(), self.epoch.clone(), game.clone());
        off_thread(game.plies().len() > LONG_GAME, move || make(View::new(&id, &epoch, &game, viewer))).await
    }

    /// Returns once the append is on disk or has lost its race. `then` runs first, even if the caller has stopped
    /// waiting.
    pub async fn append(
        &self,
        append: Box<Append>,
        then: impl FnOnce(Box<Append>, &Verdict) + Send + 'static,
    ) -> Result<Verdict, StoreError> {
        if append.step.game.sequence() > 1 {
            self.last_change.store(append.step.event.time.0, Relaxed);
        }
        self.appends.submit(append, then).await
    }

    /// When this replica last appended to a game that existed.
    pub fn last_change(&self) -> Moment {
        Moment(self.last_change.load(Relaxed))
    }

    /// This replica's copy of a game, which may be behind the log.
    pub async fn cached(&self, id: &str) -> Result<Arc<CachedGame>, Error> {
        let cached = match self.held(id) {
            Some(cached) => cached,
            None => Box::pin(self.cache.get_or_insert_async(id, self.load(id))).await?,
        };
        cached.mark_used();
        Ok(cached)
    }

    /// The copy, if it is in memory.
    pub fn held(&self, id: &str) -> Option<Arc<CachedGame>> {
        self.pinned.get(id).or_else(|| self.cache.get(id))
    }

    /// Caches a game that has just been created. Returns the copy to use.
    pub async fn keep(&self, created: Arc<CachedGame>) -> Result<Arc<CachedGame>, Error> {
        // A listing may be loading the game already. Wait without blocking this thread, which that load may need.
        self.cache.get_or_insert_async(&created.id, async { Ok(created.clone()) }).await
    }

    /// A game as its log has it now.
    pub async fn current(&self, id: &str) -> Result<Arc<Game>, Error> {
        self.at_least(id, i64::MAX).await
    }

    /// A game at `sequence` or later.
    pub async fn at_least(&self, id: &str, sequence: i64) -> Result<Arc<Game>, Error> {
        let cached = self.cached(id).await?;
        if i64::from(cached.game().sequence()) < sequence {
            self.refresh(&cached).await?;
        }
        Ok(cached.game())
    }

    /// Brings a copy up to date with the log.
    pub async fn refresh(&self, cached: &CachedGame) -> Result<(), Error> {
        let known = cached.game().sequence();
        if self.last_sequences.get(&cached.id).await? == i64::from(known) {
            return Ok(());
        }
        Box::pin(self.catch_up(cached, known)).await
    }

    /// Folds the events that follow `start`, or all from the first, up to the sequence `last`. Keeps the steps after
    /// the sequence `kept_after`.
    pub async fn fold(&self, id: &str, start: Option<Game>, kept_after: u32, last: u32) -> Result<Folded, Error> {
        let stored = self.stored(id, start.as_ref().map_or(0, Game::sequence), last).await?;
        fold(&self.runner, id, start, stored, kept_after).await
    }

    /// Drops the games that nobody has used since the last call, so that memory follows the games being played.
    pub fn forget_idle_games(&self) {
        self.cache.retain(|_, cached| cached.take_used());
    }

    #[cfg(test)]
    pub fn cached_games(&self) -> usize {
        self.cache.len()
    }

    /// Drops a game that has been deleted, and ends its streams.
    pub fn forget_deleted(&self, id: &str) {
        self.cache.remove(id);
        self.pinned.get(id).inspect(|cached| cached.mark_deleted());
    }

    async fn load(&self, id: &str) -> Result<Arc<CachedGame>, Error> {
        let Folded { game, checkpoints, .. } = self.fold(id, None, u32::MAX, u32::MAX).await?;
        Ok(CachedGame::with_checkpoints(id.to_owned(), game, checkpoints))
    }

    async fn catch_up(&self, cached: &CachedGame, known: u32) -> Result<(), Error> {
        // Read the copy's own last event too, to check that the log still has it.
        let stored = self.stored(&cached.id, known.saturating_sub(1), u32::MAX).await?;
        if stored.is_empty() {
            return Err(self.disown(cached).await);
        }
        let game = cached.game();
        let news: Vec<_> = stored.into_iter().skip((game.sequence() + 1 - known) as usize).collect();
        if !news.is_empty() {
            let folded = fold(&self.runner, &cached.id, Some(Game::clone(&game)), news, 0).await?;
            folded.steps.into_iter().for_each(|step| cached.advance(step));
        }
        Ok(())
    }

    /// Drops a copy that is ahead of its log, because the game has been deleted or the database has lost commits.
    async fn disown(&self, cached: &CachedGame) -> Error {
        self.cache.remove(&cached.id);
        match self.stored(&cached.id, 0, 1).await {
            Ok(first) if first.is_empty() => {
                cached.mark_deleted();
                Error::GameNotFound(cached.id.clone())
            }
            Ok(_) => {
                tracing::error!("the database has lost events of game {}; run `turnhall admin new-epoch`", cached.id);
                Error::Restoring
            }
            Err(error) => error.into(),
        }
    }

    async fn stored(&self, id: &str, after: u32, last: u32) -> Result<Vec<(String,)>, StoreError> {
        let read =
            "SELECT event FROM game_events WHERE game_id = $1 AND sequence > $2 AND sequence <= $3 ORDER BY sequence";
        if ids::is_id(id) { self.database.fetch(sql!(read, id, after, last)).await } else { Ok(Vec::new()) }
    }
}
