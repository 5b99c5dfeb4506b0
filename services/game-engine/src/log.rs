//! Reading games from their logs.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use tonic::Status;
use turnhall_domain::game::{Event, Game, LogError};
use turnhall_runtime::error::{internal, quoted};
use turnhall_runtime::{Reason, ids};
use turnhall_store::sql;

use crate::live_game::LiveGame;
use crate::{Engine, faults};

pub const LAST_SEQUENCE: &str = "SELECT MAX(sequence) FROM game_events WHERE game_id = column1";

impl Engine {
    /// This replica's copy of a game, which may be behind the log.
    pub async fn live_game(&self, id: &str) -> Result<Arc<LiveGame>, Status> {
        let load = async { Ok::<_, Status>(LiveGame::new(id.to_owned(), self.replay(id, |_, _| {}).await?)) };
        let live = match self.watched.get(id) {
            Some(live) => live,
            None => self.cache.get_or_insert_async(id, load).await?,
        };
        live.used.store(true, Relaxed);
        Ok(live)
    }

    /// A game as its log has it now.
    pub async fn current_game(&self, id: &str) -> Result<Arc<Game>, Status> {
        let live = self.live_game(id).await?;
        self.refresh(&live).await?;
        Ok(live.game())
    }

    /// A game at `sequence` or later.
    pub async fn game_at(&self, id: &str, sequence: i64) -> Result<Arc<Game>, Status> {
        let live = self.live_game(id).await?;
        if i64::from(live.game().sequence()) < sequence {
            self.refresh(&live).await?;
        }
        Ok(live.game())
    }

    /// Brings a copy up to date with the log.
    pub async fn refresh(&self, live: &LiveGame) -> Result<(), Status> {
        let known = live.game().sequence();
        if self.last_sequences.get(&live.id).await? == i64::from(known) {
            return Ok(());
        }
        // From the copy's own last event, which shows that the log still has it.
        let stored = self.stored(&live.id, known.saturating_sub(1), u32::MAX).await?;
        let Some((_, news)) = stored.split_first() else { return Err(self.disown(live).await) };
        for (sequence, event) in (known + 1..).zip(decode(&live.id, news)?) {
            live.apply(sequence, &event).map_err(|error| unreadable(&live.id, &error))?;
        }
        Ok(())
    }

    /// Folds a whole log, showing `visit` each event with the game after it.
    pub async fn replay(&self, id: &str, visit: impl FnMut(&Event, &Game)) -> Result<Game, Status> {
        self.fold(id, None, u32::MAX, visit).await
    }

    /// The part of a [replay](Self::replay) that goes on from `start`, if there is one, up to the sequence `last`.
    pub async fn fold(
        &self,
        id: &str,
        start: Option<Game>,
        last: u32,
        mut visit: impl FnMut(&Event, &Game),
    ) -> Result<Game, Status> {
        let known = start.as_ref().map_or(0, Game::sequence);
        let events = if ids::is_id(id) { decode(id, &self.stored(id, known, last).await?)? } else { Vec::new() };
        let mut rest = events.iter();
        let mut game = match start {
            Some(game) => game,
            None => {
                let first = rest.next().ok_or_else(|| not_found(id))?;
                let game = Game::from_first(first, &self.registry).map_err(|error| unreadable(id, &error))?;
                visit(first, &game);
                game
            }
        };
        for event in rest {
            game = game.after(event).map_err(|error| unreadable(id, &error))?;
            visit(event, &game);
        }
        Ok(game)
    }

    /// Drops the games that nobody has used since the last call, so that memory follows the games being played.
    pub fn forget_idle_games(&self) {
        self.cache.retain(|_, live| live.used.swap(false, Relaxed));
    }

    /// Drops a copy that is ahead of its log, because the game has been deleted or the database has lost commits.
    async fn disown(&self, live: &LiveGame) -> Status {
        self.cache.remove(&live.id);
        match self.stored(&live.id, 0, 1).await {
            Ok(first) if first.is_empty() => {
                live.mark_deleted();
                not_found(&live.id)
            }
            Ok(_) => {
                tracing::error!("the database has lost events of game {}; run `turnhall admin new-epoch`", live.id);
                Reason::Unavailable.because("The server's database is being restored. Try again.")
            }
            Err(status) => status,
        }
    }

    async fn stored(&self, id: &str, after: u32, last: u32) -> Result<Vec<(String,)>, Status> {
        let read =
            "SELECT event FROM game_events WHERE game_id = $1 AND sequence > $2 AND sequence <= $3 ORDER BY sequence";
        Ok(self.database.fetch(sql!(read, id, after, last)).await?)
    }
}

fn decode(id: &str, stored: &[(String,)]) -> Result<Vec<Event>, Status> {
    stored.iter().map(|(text,)| Event::decode(text).map_err(|error| unreadable(id, &error))).collect()
}

pub fn not_found(id: &str) -> Status {
    Reason::GameNotFound.because(format!("There is no game {}. Check the id.", quoted(id)))
}

fn unreadable(id: &str, error: &LogError) -> Status {
    faults::of_one_game(match error {
        // A newer replica beside this one may know them, so another try may work.
        LogError::UnknownForm(_) | LogError::UnknownRules(..) => {
            Reason::Unavailable.because(format!("This server cannot read the game, because {error}."))
        }
        LogError::Misfit(..) => internal(format!("game {id}: {error}")),
    })
}
