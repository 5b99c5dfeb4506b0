//! What matchmaking measures. No label names a pool, since any client can make a new one.

use std::time::Duration;

use metrics::{Histogram, gauge, histogram};
use turnhall_runtime::Lifecycle;
use turnhall_runtime::telemetry::prometheus::poll;
use turnhall_store::{Database, StoreError, sql};

use crate::index::Entry;

pub struct Metrics {
    wait_for_player: Histogram,
    wait_for_bot: Histogram,
    rating_gap: Histogram,
}

impl Metrics {
    pub fn register() -> Self {
        let [wait_for_player, wait_for_bot] = ["player", "bot"].map(|opponent| {
            histogram!(description: "How long paired tickets waited", "turnhall_match_wait_seconds", "opponent" => opponent)
        });
        let rating_gap = histogram!(description: "Rating points between paired players", "turnhall_match_rating_gap");
        Self { wait_for_player, wait_for_bot, rating_gap }
    }

    /// Counts one match.
    pub fn count(&self, tickets: &[Entry], has_bots: bool, waits: impl Iterator<Item = Duration>) {
        let wait = if has_bots { &self.wait_for_bot } else { &self.wait_for_player };
        waits.for_each(|waited| wait.record(waited));
        let ratings = tickets.iter().map(|entry| entry.rating);
        if let Some((lowest, highest)) = ratings.clone().min().zip(ratings.max()).filter(|_| tickets.len() > 1) {
            self.rating_gap.record(highest.abs_diff(lowest) as f64);
        }
    }
}

/// These gauges cover the whole cluster, so every replica reports the same values.
pub fn keep_gauges(lifecycle: &Lifecycle, database: Database) {
    let gauges = [
        gauge!(description: "Waiting tickets", "turnhall_tickets"),
        gauge!(description: "Pools with a waiting ticket", "turnhall_ticket_pools"),
    ];
    poll(lifecycle, gauges, database, async |database: Database| {
        let count = sql!("SELECT COUNT(*), COUNT(DISTINCT pool) FROM tickets WHERE state = 'waiting'");
        let counts: (i64, i64) = database.fetch_optional(count).await?.unwrap_or_default();
        Ok::<_, StoreError>([counts.0 as f64, counts.1 as f64])
    });
}
