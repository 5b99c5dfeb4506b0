//! Acts on deadlines. They follow from the log, so any replica's sweep can act on any game's.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use turnhall_domain::game::Game;
use turnhall_domain::time::Moment;
use turnhall_domain::{clocks, decide};
use turnhall_store::{Database, StoreError, row, sql};

use super::{Bots, Referee};
use crate::effects::{earliest, latest_check};
use crate::error::{Error, contained};
use crate::log::CachedGame;

const BATCH: usize = 128;
const CONCURRENT_GAMES: usize = 16;
/// How long the sweep postpones a game that it cannot judge now, so that the others get their turn.
const SETBACK: Duration = Duration::from_secs(2);
/// In a cluster, the replica that has a game in memory gets this long to act on it before others fold its log.
const HEAD_START: Duration = Duration::from_millis(250);

/// A game that has been looked at, and when to look again.
struct Visit {
    id: String,
    sequence: i64,
    next_check: Moment,
    /// The game, if its bot is to be asked again.
    overdue_bot: Option<Arc<Game>>,
}

pub struct Sweep {
    pub database: Database,
    pub referee: Arc<Referee>,
    pub bots: Arc<Bots>,
}

impl Sweep {
    pub async fn run(self: Arc<Self>) -> Result<(), StoreError> {
        let Referee { log, pulse, clock, .. } = &*self.referee;
        // A manual clock would never reach the end of a head start.
        let head_start = if self.database.is_shared() && !clock.is_manual() { HEAD_START } else { Duration::ZERO };
        loop {
            pulse.refresh().await?;
            // Go no further than the pulse, since an outage or a move after that may still be unreported.
            let now = clock.now().min(pulse.uptime().known_until);
            let due = "SELECT id, sequence, check_at FROM games WHERE check_at <= $1 ORDER BY check_at LIMIT $2";
            let mut due: Vec<(String, i64, i64)> = self.database.fetch(sql!(due, now, BATCH)).await?;
            let is_full = due.len() == BATCH;
            due.retain(|(id, _, check_at)| Moment(*check_at) + head_start <= clock.now() || log.held(id).is_some());
            if due.is_empty() {
                return Ok(());
            }
            let visits = stream::iter(due).map(|(id, sequence, _)| self.visit(id, sequence, now));
            self.postpone(visits.buffer_unordered(CONCURRENT_GAMES).collect().await, now).await?;
            if !is_full {
                return Ok(());
            }
        }
    }

    async fn visit(&self, id: String, listed_sequence: i64, now: Moment) -> Visit {
        let judged = async {
            let cached = self.referee.log.cached(&id).await?;
            self.judge_absence(&cached, self.referee.settled(&cached).await?).await
        };
        // A fault in one game's rules must not stop the deadlines of the others.
        let (game, absence) = match contained(judged).await {
            Ok(judged) => judged,
            Err(error) => {
                tracing::warn!("the sweep is leaving game {id} for later: {error}");
                return Visit { id, sequence: listed_sequence, next_check: now + SETBACK, overdue_bot: None };
            }
        };
        let overdue_at = |asked| self.bots.terms.overdue_at(&game, asked);
        let bot_is_overdue = overdue_at(game.last_event_time()).is_some_and(|overdue| overdue <= now);
        let bot = overdue_at(if bot_is_overdue { now } else { game.last_event_time() });
        // A plain move relies on this bound, and so leaves `check_at` alone.
        let next_check = earliest([Some(latest_check(&game, now, &self.bots.terms)), bot, absence]);
        Visit { id, sequence: game.sequence().into(), next_check, overdue_bot: bot_is_overdue.then_some(game) }
    }

    /// Forfeits a mover whose away timeout has ended. Returns the game, and the earliest that the next one can end.
    async fn judge_absence(
        &self,
        cached: &Arc<CachedGame>,
        mut game: Arc<Game>,
    ) -> Result<(Arc<Game>, Option<Moment>), Error> {
        let referee = &self.referee;
        let (now, uptime) = (referee.clock.now(), referee.pulse.uptime());
        if clocks::next_absence(&game, |_| now, &uptime).is_none() {
            return Ok((game, None));
        }
        // Nobody forfeits while presence cannot be read.
        let Ok(attendance) = referee.presence.attendance(cached).await else { return Ok((game, Some(now + SETBACK))) };
        // A present player counts as last seen now, and not at their lease's end, since they may leave at once.
        let attendance = Arc::new(attendance);
        let last_seen = move |player: &str| attendance.held_from(player, now);
        if clocks::next_absence(&game, &last_seen, &uptime).is_some_and(|(deadline, _)| deadline <= now) {
            let (last_seen, uptime) = (last_seen.clone(), uptime.clone());
            let forfeit = move |game: &Game, _| decide::absence(game, &last_seen, &uptime, now);
            game = referee.rule_on(cached, None, "", forfeit).await?.game;
        }
        let next = clocks::next_absence(&game, last_seen, &uptime).map(|(deadline, _)| deadline);
        Ok((game, next))
    }

    /// Stores each game's next `check_at`, and asks overdue bots again. Skips a game that another replica has already
    /// postponed, or whose row an append has changed, since that may have brought a deadline forward.
    async fn postpone(&self, mut visits: Vec<Visit>, now: Moment) -> Result<(), StoreError> {
        let mut transaction = self.database.begin().await?;
        // Locked in the order in which appends lock games.
        let still_due = sql!("SELECT id, sequence FROM games WHERE check_at <= $1 AND id IN", now);
        let still_due = still_due.list(visits.iter().map(|visit| &visit.id)).then("ORDER BY id");
        let sequences: HashMap<String, i64> = transaction.fetch_locking(still_due).await?.into_iter().collect();
        visits.retain(|visit| sequences.get(&visit.id).is_some_and(|&sequence| sequence <= visit.sequence));
        let Some(checks) = self.database.rows(visits.iter().map(|it| row![&it.id, it.next_check])) else {
            return Ok(());
        };
        transaction
            .execute(sql!("UPDATE games SET check_at = column2 FROM").and(checks).then("WHERE id = column1"))
            .await?;
        transaction.commit().await?;

        let asked = self.referee.clock.now();
        for job in visits.iter().filter_map(|it| self.bots.terms.job(&it.id, it.overdue_bot.as_ref()?, asked)) {
            self.referee.metrics.bot_turns_requeued.increment((!job.bot_only).into());
            self.bots.ask(&job);
        }
        Ok(())
    }
}
