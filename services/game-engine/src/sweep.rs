//! Acts on deadlines. They follow from the log, so any replica's sweep can act on any game's.

use std::sync::Arc;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use tonic::Status;
use turnhall_domain::game::Game;
use turnhall_domain::time::Moment;
use turnhall_store::{StoreError, sql};

use crate::Engine;

const BATCH: usize = 128;
const CONCURRENT_GAMES: usize = 16;
/// How long a game that this replica cannot read stands aside for the others.
const SETBACK: Duration = Duration::from_secs(5);

/// A game that has been looked at, and when to look again.
struct Visit {
    id: String,
    sequence: i64,
    next_check: Moment,
    /// The game, if its bot is to be asked again.
    overdue_bot: Option<Arc<Game>>,
}

impl Engine {
    pub async fn sweep(self: Arc<Self>) -> Result<(), StoreError> {
        loop {
            let now = self.context.clock.now();
            let due =
                sql!("SELECT id, sequence FROM games WHERE check_at <= $1 ORDER BY check_at LIMIT $2", now, BATCH);
            let due: Vec<(String, i64)> = self.database.fetch(due).await?;
            let more = due.len() == BATCH;
            let visits = stream::iter(due).map(|(id, sequence)| self.visit(id, sequence, now));
            self.postpone(visits.buffer_unordered(CONCURRENT_GAMES).collect().await, now).await?;
            if !more {
                return Ok(());
            }
        }
    }

    async fn visit(&self, id: String, listed_sequence: i64, now: Moment) -> Visit {
        let game = match self.settle(&id).await {
            Ok(game) => game,
            Err(status) => {
                tracing::warn!("the sweep is leaving game {id} for later: {}", status.message());
                return Visit { id, sequence: listed_sequence, next_check: now + SETBACK, overdue_bot: None };
            }
        };
        let sequence = game.sequence().into();
        match self.bots.overdue_at(&game).unwrap_or(Moment::NEVER) {
            next_check if next_check > now => Visit { id, sequence, next_check, overdue_bot: None },
            _ => Visit { id, sequence, next_check: self.bots.overdue_after_asking(now), overdue_bot: Some(game) },
        }
    }

    async fn settle(&self, id: &str) -> Result<Arc<Game>, Status> {
        self.current_game(id).await
    }

    /// An append since the visit may have brought a deadline forward, and another replica may have been here first:
    /// in both cases the row is left alone, and so is the bot.
    async fn postpone(&self, mut visits: Vec<Visit>, now: Moment) -> Result<(), StoreError> {
        if visits.is_empty() {
            return Ok(());
        }
        // The order in which appends lock games.
        visits.sort_by(|a, b| a.id.cmp(&b.id));
        let mut transaction = self.database.begin().await?;
        let mut to_ask = Vec::new();
        for Visit { id, sequence, next_check, overdue_bot } in visits {
            let update = sql!(
                "UPDATE games SET check_at = $1 WHERE id = $2 AND sequence = $3 AND check_at <= $4",
                next_check,
                &id,
                sequence,
                now
            );
            if transaction.execute(update).await? == 1 {
                to_ask.extend(overdue_bot.map(|game| (id, game)));
            }
        }
        transaction.commit().await?;
        for (id, game) in to_ask {
            self.bots.ask(&id, &game, None);
        }
        Ok(())
    }
}
