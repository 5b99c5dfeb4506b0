//! What the engine measures.

use std::sync::Arc;
use std::time::Duration;

use futures_util::TryFutureExt;
use metrics::{Counter, Histogram, counter, gauge, histogram};
use turnhall_domain::game::{EventKind, Phase, Step};
use turnhall_runtime::Lifecycle;
use turnhall_runtime::telemetry::prometheus::poll;
use turnhall_store::{Database, StoreError, sql};

use crate::effects::state_name;

const UNFINISHED: [Phase; 3] = [Phase::Waiting, Phase::Active, Phase::Paused];

pub struct Metrics {
    games_created: Counter,
    games_finished: Counter,
    moves: Counter,
    pub commit: Histogram,
    pub delivery: Histogram,
    bot_think_time: Duration,
    bot_turn: Histogram,
    bot_deadlines_missed: Counter,
    pub bot_turns_requeued: Counter,
}

impl Metrics {
    pub fn register(bot_think_time: Duration) -> Arc<Self> {
        Arc::new(Self {
            bot_think_time,
            games_created: counter!(description: "Games created or imported", "turnhall_games_created_total"),
            games_finished: counter!(description: "Games that have ended", "turnhall_games_finished_total"),
            moves: counter!(description: "Moves committed", "turnhall_moves_total"),
            commit: histogram!(
                description: "From a decided event to its place on disk",
                "turnhall_commit_duration_seconds"
            ),
            delivery: histogram!(
                description: "From a move's arrival at an engine to a watcher's stream",
                "turnhall_delivery_duration_seconds"
            ),
            bot_turn: histogram!(
                description: "From the event that a bot answers to the commit of its answer",
                "turnhall_bot_turn_duration_seconds"
            ),
            bot_deadlines_missed: counter!(
                description: "Bots' answers that took longer than the thinking time",
                "turnhall_bot_deadlines_missed_total"
            ),
            bot_turns_requeued: counter!(
                description: "Bot turns that were overdue, and were asked for again",
                "turnhall_bot_turns_requeued_total"
            ),
        })
    }

    pub fn count(&self, Step { event, .. }: &Step) {
        match event.kind {
            EventKind::Created(_) => self.games_created.increment(1),
            EventKind::Moved { .. } => self.moves.increment(1),
            _ => {}
        }
        if event.result.is_some() {
            self.games_finished.increment(1);
        }
    }

    pub fn count_bot_turn(&self, taken: Duration) {
        self.bot_turn.record(taken);
        self.bot_deadlines_missed.increment((taken > self.bot_think_time).into());
    }
}

/// These gauges cover the whole cluster, so every replica reports the same values.
pub fn keep_gauges<F>(lifecycle: &Lifecycle, database: Database, bot_backlog: impl Fn() -> F + Send + Sync + 'static)
where
    F: Future<Output = Result<[usize; 2], StoreError>> + Send,
{
    let states = UNFINISHED.map(state_name);
    let games = states.map(|state| gauge!(description: "Unfinished games", "turnhall_games", "state" => state));
    poll(lifecycle, games, database, count_games);
    let backlogs = [
        gauge!(description: "Bot turns in people's games that are waiting or being searched", "turnhall_bot_backlog"),
        gauge!(description: "Turns of bot-only games that are waiting or being searched", "turnhall_bot_only_backlog"),
    ];
    poll(lifecycle, backlogs, (), move |()| bot_backlog().map_ok(|turns| turns.map(|count| count as f64)));
}

async fn count_games(database: Database) -> Result<[f64; UNFINISHED.len()], StoreError> {
    let states = UNFINISHED.map(state_name);
    let count = sql!("SELECT state, COUNT(*) FROM games WHERE state IN").list(states).then("GROUP BY state");
    let rows: Vec<(String, i64)> = database.fetch(count).await?;
    Ok(states.map(|state| rows.iter().find(|row| row.0 == state).map_or(0.0, |row| row.1 as f64)))
}
