//! Each caller's *load*: what its calls of the last second cost. A call costs 1, and 1 more for each KiB in and out.

use std::collections::HashMap;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;

use crate::holder::Holder;

pub const WINDOW: Duration = Duration::from_secs(1);
/// This share of an address's load is added to each of its players', since anyone can become many guests. It is small
/// enough that a classroom stays light.
const SHARE_OF_ADDRESS: f64 = 1.0 / 64.0;

#[derive(Clone)]
pub struct Caller {
    /// The player, or without a token the address.
    pub holder: Holder,
    /// The player's address. `None` without a token, or when rate limits are off.
    pub address: Option<Holder>,
}

pub fn cost_of(bytes: usize) -> u64 {
    (bytes / 1024) as u64
}

pub struct Loads(Mutex<Windows>);

/// The current window and the previous one, so a caller who stops is soon forgotten.
struct Windows {
    start: Instant,
    current: HashMap<Holder, u64>,
    previous: HashMap<Holder, u64>,
}

impl Default for Loads {
    fn default() -> Self {
        Self(Mutex::new(Windows { start: Instant::now(), current: HashMap::new(), previous: HashMap::new() }))
    }
}

impl Loads {
    /// Returns the caller's load with `cost` added.
    pub fn add(&self, caller: &Caller, cost: u64) -> f64 {
        self.0.lock().add(caller, cost)
    }

    /// Calls `judge` with the caller's load, and counts the call only if it is refused. Counting refusals keeps a
    /// flooding caller heavy, and so its queue short.
    pub fn judge<E>(&self, caller: &Caller, judge: impl FnOnce(f64) -> Result<(), E>) -> Result<(), E> {
        // Added first and taken back, since in a flood nearly all are refused.
        let mut windows = self.0.lock();
        judge(windows.add(caller, 1))?;
        for holder in std::iter::once(&caller.holder).chain(&caller.address) {
            windows.current.get_mut(holder).into_iter().for_each(|load| *load -= 1);
        }
        Ok(())
    }
}

impl Windows {
    fn add(&mut self, caller: &Caller, cost: u64) -> f64 {
        let share_of_previous = 1.0 - self.advance().div_duration_f64(WINDOW);
        let mut add = |holder: &Holder| {
            let previous = self.previous.get(holder).copied().unwrap_or(0);
            let current = self.current.entry(holder.clone()).or_default();
            *current += cost;
            *current as f64 + previous as f64 * share_of_previous
        };
        add(&caller.holder) + caller.address.as_ref().map_or(0.0, add) * SHARE_OF_ADDRESS
    }

    /// Returns how much of the current window has passed.
    fn advance(&mut self) -> Duration {
        let passed = self.start.elapsed();
        if passed < WINDOW {
            return passed;
        }
        self.previous = std::mem::take(&mut self.current);
        self.start += WINDOW;
        if passed < 2 * WINDOW {
            return passed - WINDOW;
        }
        (self.start, self.previous) = (Instant::now(), HashMap::new());
        Duration::ZERO
    }
}
