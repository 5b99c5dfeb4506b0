//! Signs that the services are saturated, on which the lanes narrow.

use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;

/// How long a strain takes to fade.
pub const RELIEF: Duration = Duration::from_secs(4);
/// The share of slow moves is a moving average of about so many, so that one alone is no strain.
const RECENT_MOVES: f64 = 16.0;
const MOST_SLOW_MOVES: f64 = 0.1;
const SLOW_MOVE: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Strain(Mutex<Option<Instant>>);

impl Strain {
    pub fn note(&self) {
        *self.0.lock() = Some(Instant::now());
    }

    /// 1 when it has just been noted, falling evenly to 0.
    pub fn level(&self) -> f64 {
        self.0.lock().map_or(0.0, |noted| RELIEF.saturating_sub(noted.elapsed()).div_duration_f64(RELIEF))
    }
}

/// What the lanes of one gateway know together.
#[derive(Default)]
pub struct Traffic {
    pub slow_moves: Strain,
    slow_share: Mutex<f64>,
    refusals: Strain,
}

impl Traffic {
    pub fn note_move(&self, took: Duration) {
        let (is_slow, mut share) = (took > SLOW_MOVE, self.slow_share.lock());
        *share += (f64::from(is_slow) - *share) / RECENT_MOVES;
        if is_slow && *share > MOST_SLOW_MOVES {
            self.slow_moves.note();
        }
    }

    pub fn note_refusal(&self) {
        self.refusals.note();
    }

    /// A flood that slows the moves is not one lane's trouble alone.
    pub fn is_jammed(&self) -> bool {
        self.slow_moves.level() > 0.0 && self.refusals.level() > 0.0
    }
}
