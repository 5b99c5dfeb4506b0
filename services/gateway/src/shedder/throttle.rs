//! Limits the bandwidth of large requests. Unlimited, a few of them keep every core busy copying, and delay moves.

use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::{Instant, sleep_until};

/// A request up to this size is never held back.
pub const SMALL_REQUEST: usize = 64 << 10;
/// Bytes a second for each core. A request is counted twice: as it is read, and as it is sent to its service.
pub const BYTES_A_CORE: f64 = 32e6;
/// How much unused time can be made up later. Timers are too coarse to pace each chunk of a request exactly.
const CREDIT: Duration = Duration::from_millis(2);

pub struct Throttle {
    bytes_a_second: f64,
    /// When the bytes let through so far will have been paid for at the allowed rate.
    free_at: Mutex<Instant>,
}

impl Throttle {
    pub fn new(cores: usize) -> Self {
        Self { bytes_a_second: BYTES_A_CORE * cores as f64, free_at: Mutex::new(Instant::now()) }
    }

    /// Waits until `bytes` more may pass, first come, first served. `size` is the request's size so far.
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
