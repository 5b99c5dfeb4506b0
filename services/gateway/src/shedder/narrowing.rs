//! Narrows heavy callers' lanes while light callers' moves are slow, since all lanes share the cores and the database.

use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;

pub const SLOW_MOVE: Duration = Duration::from_millis(15);
pub const GREATEST_FACTOR: f64 = 16.0;
/// The lanes double in width in this time.
pub const WIDENING: Duration = Duration::from_secs(1);

/// The factor when it was last raised, and when that was.
pub struct Narrowing(Mutex<(f64, Instant)>);

impl Default for Narrowing {
    fn default() -> Self {
        Self(Mutex::new((1.0, Instant::now())))
    }
}

impl Narrowing {
    /// How many times narrower than usual the lanes are.
    pub fn factor(&self) -> f64 {
        widened(*self.0.lock())
    }

    /// Takes note of a move that has just been answered. One that took three times too long narrows the lanes threefold.
    pub fn note_move(&self, start: Instant) {
        let slowness = start.elapsed().div_duration_f64(SLOW_MOVE);
        if slowness > 1.0 {
            let mut last = self.0.lock();
            // An earlier move says nothing of the width that the lanes have now.
            if start >= last.1 {
                *last = ((widened(*last) * slowness).min(GREATEST_FACTOR), Instant::now());
            }
        }
    }
}

fn widened((factor, since): (f64, Instant)) -> f64 {
    (factor / since.elapsed().div_duration_f64(WIDENING).exp2()).max(1.0)
}
