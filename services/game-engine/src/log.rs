//! Reading games from their logs.

use std::sync::Arc;

use tonic::Status;
use turnhall_domain::game::{Event, Game, LogError};
use turnhall_runtime::error::{internal, quoted};
use turnhall_runtime::{Reason, ids};
use turnhall_store::sql;

use crate::Engine;
use crate::live_game::LiveGame;

impl Engine {
    /// This replica's copy of a game, which may be behind the log.
    pub async fn live_game(&self, id: &str) -> Result<Arc<LiveGame>, Status> {
        if let Some(live) = self.watched.get(id) {
            return Ok(live);
        }
        self.cache
            .get_or_insert_async(id, async { Ok(LiveGame::new(id.to_owned(), self.replay(id, |_, _| {}).await?)) })
            .await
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
        for (sequence, event) in (known + 1..).zip(self.events_after(&live.id, known).await?) {
            live.apply(sequence, &event).map_err(|error| unreadable(&live.id, &error))?;
        }
        Ok(())
    }

    /// Folds a whole log, showing `visit` each event with the game after it.
    pub async fn replay(&self, id: &str, mut visit: impl FnMut(&Event, &Game)) -> Result<Game, Status> {
        let events = if ids::is_id(id) { self.events_after(id, 0).await? } else { Vec::new() };
        let (first, rest) = events.split_first().ok_or_else(|| not_found(id))?;
        let mut game = Game::from_first(first, &self.registry).map_err(|error| unreadable(id, &error))?;
        visit(first, &game);
        for event in rest {
            game = game.after(event).map_err(|error| unreadable(id, &error))?;
            visit(event, &game);
        }
        Ok(game)
    }

    async fn events_after(&self, id: &str, sequence: u32) -> Result<Vec<Event>, Status> {
        let read =
            sql!("SELECT event FROM game_events WHERE game_id = $1 AND sequence > $2 ORDER BY sequence", id, sequence);
        let rows: Vec<(String,)> = self.database.fetch(read).await?;
        rows.iter().map(|(text,)| Event::decode(text).map_err(|error| unreadable(id, &error))).collect()
    }
}

fn not_found(id: &str) -> Status {
    Reason::GameNotFound.because(format!("There is no game {}. Check the id.", quoted(id)))
}

fn unreadable(id: &str, error: &LogError) -> Status {
    match error {
        // A newer replica beside this one may know them, so another try may work.
        LogError::UnknownForm(_) | LogError::UnknownRules(..) => {
            Reason::Unavailable.because(format!("This server cannot read the game, because {error}."))
        }
        LogError::Misfit(..) => internal(format!("game {id}: {error}")),
    }
}
