//! Spreads large requests over time. Taken as fast as they come, a few at once keep every core copying, and moves wait.

use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::{Instant, sleep_until};

/// A request up to this size is never held back.
pub const SMALL_REQUEST: usize = 64 << 10;
/// In a second, for each core. A request passes twice: as it is read, and on the way to its service.
pub const BYTES_A_CORE: f64 = 32e6;
/// Time that went unused counts for this long, since timers are coarser than a request's parts.
const CREDIT: Duration = Duration::from_millis(2);

pub struct Throttle {
    bytes_a_second: f64,
    /// When all that has been let through has had its time.
    free_at: Mutex<Instant>,
}

impl Throttle {
    pub fn new(cores: usize) -> Self {
        Self { bytes_a_second: BYTES_A_CORE * cores as f64, free_at: Mutex::new(Instant::now()) }
    }

    /// Waits until it is the turn of `bytes` more of a request that has `size` so far. First come, first served.
    pub async fn pass(&self, bytes: usize, size: usize) {
        if size <= SMALL_REQUEST {
            return;
        }
        let (now, time) = (Instant::now(), Duration::from_secs_f64(bytes as f64 / self.bytes_a_second));
        let turn = {
            let mut free_at = self.free_at.lock();
            let turn = (*free_at).max(now - CREDIT);
            *free_at = turn + time;
            turn
        };
        if turn > now {
            // Boxed, so that a small request does not carry the space for it.
            Box::pin(sleep_until(turn)).await;
        }
    }
}
