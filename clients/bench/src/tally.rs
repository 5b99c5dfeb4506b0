//! What a run has counted and timed.

use std::collections::BTreeMap;
use std::time::Duration;

use hdrhistogram::Histogram;
use parking_lot::Mutex;
use tokio::time::Instant;

use crate::Failure;
use crate::report::{Errors, Figures, Percentiles, Wait};

const SIGNIFICANT_FIGURES: u8 = 3;

pub struct Tally(Mutex<Counts>);

struct Counts {
    since: Instant,
    games: u64,
    /// In microseconds.
    waits: BTreeMap<Wait, Histogram<u64>>,
    errors: BTreeMap<String, Errors>,
}

impl Tally {
    pub fn new() -> Self {
        Self(Mutex::new(Counts { since: Instant::now(), games: 0, waits: BTreeMap::new(), errors: BTreeMap::new() }))
    }

    /// Forgets all but the errors.
    pub fn restart(&self) {
        let counts = &mut *self.0.lock();
        (counts.since, counts.games, counts.waits) = (Instant::now(), 0, BTreeMap::new());
    }

    pub fn time(&self, wait: Wait, taken: Duration) {
        let waits = &mut self.0.lock().waits;
        if !waits.contains_key(&wait) {
            waits.extend(Histogram::new(SIGNIFICANT_FIGURES).ok().map(|histogram| (wait, histogram)));
        }
        // It grows to fit, so it takes any wait that a run can have.
        waits.get_mut(&wait).map(|histogram| histogram.record(taken.as_micros() as u64));
    }

    pub fn count_game(&self) {
        self.0.lock().games += 1;
    }

    pub fn count_error(&self, Failure { reason, message }: Failure) {
        self.0.lock().errors.entry(reason).or_insert(Errors { count: 0, first: message }).count += 1;
    }

    pub fn figures(&self) -> Figures {
        let counts = self.0.lock();
        let (seconds, moves) = (counts.since.elapsed(), counts.waits.get(&Wait::Opponent).map_or(0, Histogram::len));
        Figures {
            seconds: seconds.as_secs_f64(),
            moves,
            moves_per_second: moves as f64 / seconds.as_secs_f64(),
            games: counts.games,
            latency_ms: counts.waits.iter().map(|(&wait, histogram)| (wait, percentiles(histogram))).collect(),
            errors: counts.errors.clone(),
        }
    }
}

fn percentiles(histogram: &Histogram<u64>) -> Percentiles {
    let [p50, p90, p99, max] = [0.5, 0.9, 0.99, 1.0].map(|share| histogram.value_at_quantile(share) as f64 / 1000.0);
    Percentiles { count: histogram.len(), p50, p90, p99, max }
}
