//! Acts on deadlines. They follow from the log, so any replica's sweep can act on any game's.

use std::sync::Arc;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use tonic::Status;
use turnhall_domain::game::Game;
use turnhall_domain::time::Moment;
use turnhall_store::{StoreError, sql};

use crate::Engine;
use crate::bots::Bots;
use crate::faults::contained;
use crate::live_game::LiveGame;
use crate::referee::Via;

const BATCH: usize = 128;
const CONCURRENT_GAMES: usize = 16;
/// How long a game that cannot be judged just now stands aside for the others.
const SETBACK: Duration = Duration::from_secs(2);

/// A game that has been looked at, and when to look again.
struct Visit {
    id: String,
    sequence: i64,
    next_check: Moment,
    /// The game, if its bot is to be asked again.
    overdue_bot: Option<Arc<Game>>,
}

/// The earliest that anything can be due after a game's last event, had the mover gone at that moment.
pub fn first_check(game: &Game, bots: &Bots) -> Moment {
    let absence = game.absence_deadline(|_| game.last_event_time(), &Default::default());
    earliest([game.next_deadline(), bots.overdue_at(game), absence])
}

fn earliest(moments: [Option<Moment>; 3]) -> Moment {
    moments.into_iter().flatten().min().unwrap_or(Moment::NEVER)
}

impl Engine {
    pub async fn sweep(self: Arc<Self>) -> Result<(), StoreError> {
        loop {
            self.pulse.refresh().await?;
            // What comes after the last pulse may yet turn out to be an outage.
            let now = self.context.clock.now().min(self.pulse.uptime().known_until);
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
        let judged = async {
            let live = self.live_game(&id).await?;
            self.judge_absence(&live, self.settled(&live, Via::Service).await?).await
        };
        // A fault in one game's rules must not stop the deadlines of the others.
        let (game, absence) = match contained(judged).await {
            Ok(judged) => judged,
            Err(status) => {
                tracing::warn!("the sweep is leaving game {id} for later: {}", status.message());
                return Visit { id, sequence: listed_sequence, next_check: now + SETBACK, overdue_bot: None };
            }
        };
        let bot_is_overdue = self.bots.overdue_at(&game).is_some_and(|overdue| overdue <= now);
        let bot = if bot_is_overdue { Some(self.bots.overdue_after_asking(now)) } else { self.bots.overdue_at(&game) };
        let next_check = earliest([game.next_deadline(), bot, absence]);
        Visit { id, sequence: game.sequence().into(), next_check, overdue_bot: bot_is_overdue.then_some(game) }
    }

    /// Forfeits a mover whose hold has ended. Returns the game, and the earliest that the next hold can end.
    async fn judge_absence(
        &self,
        live: &Arc<LiveGame>,
        mut game: Arc<Game>,
    ) -> Result<(Arc<Game>, Option<Moment>), Status> {
        let (now, uptime) = (self.context.clock.now(), self.pulse.uptime());
        if game.absence_deadline(|_| now, &uptime).is_none() {
            return Ok((game, None));
        }
        // While nobody can tell who is there, nobody forfeits.
        let Ok(attendance) = self.presence.attendance(live).await else { return Ok((game, Some(now + SETBACK))) };
        // Someone who is here may leave at once, however long their lease.
        let last_seen = |player: &str| attendance.held_from(player, now);
        if game.absence_deadline(last_seen, &uptime).is_some_and(|deadline| deadline <= now) {
            game = self.referee(live, Via::Service, |game, _| game.absence(last_seen, &uptime, now)).await?.game;
        }
        let next = game.absence_deadline(last_seen, &uptime);
        Ok((game, next))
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
            self.metrics.bot_turns_requeued.increment(1);
            self.bots.ask(&id, &game, self.context.clock.now(), None);
        }
        Ok(())
    }
}
