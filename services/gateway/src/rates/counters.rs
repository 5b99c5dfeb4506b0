//! The counters, by the generic cell rate algorithm: a call adds its share of the period to a debt that time pays off,
//! and is refused if the debt would exceed the period. Times and debts are in microseconds.

use std::collections::HashMap;
use std::time::Duration;

use parking_lot::Mutex;
use quick_cache::unsync::Cache;
use tonic::Status;
use turnhall_runtime::{Clock, error};

use super::rules::{Rate, RateLimits, Rule};
use crate::holder::Holder;

/// Beyond this the least used counters are evicted, so a busy client's is kept.
pub(super) const MOST_COUNTERS: usize = 200_000;
pub(super) const MOST_UNSHARED: usize = 50_000;
const PURGE_PAUSE: i64 = 60_000_000;

pub type Key = (Rule, Holder);

pub struct Counters {
    limits: RateLimits,
    clock: Clock,
    state: Mutex<State>,
}

struct State {
    /// When each debt is paid off.
    paid_off: Cache<Key, i64>,
    next_purge: i64,
    /// What has been spent since the last reconciliation. `None` without Redis.
    unshared: Option<HashMap<Key, i64>>,
}

/// What this replica knows of one counter.
pub(super) struct Report {
    pub key: Key,
    pub spent: i64,
    pub debt: i64,
}

impl Counters {
    pub fn new(limits: RateLimits, clock: Clock, shared: bool) -> Self {
        // Debts are relative, and a clock that is corrected backwards must not lock anybody out.
        let clock = if clock.is_manual() { clock } else { Clock::system() };
        let state = State { paid_off: Cache::new(MOST_COUNTERS), next_purge: 0, unshared: shared.then(HashMap::new) };
        Self { limits, clock, state: Mutex::new(state) }
    }

    /// Counts one call on every counter, or refuses it and counts it on none.
    pub fn take(&self, keys: &[Key]) -> Result<(), Status> {
        if self.limits.is_off() {
            return Ok(());
        }
        let (mut state, now) = (self.state.lock(), self.now());
        self.judge(&mut state, keys, now)?;
        self.spend(&mut state, keys, 1, now);
        Ok(())
    }

    /// The first half of [`Self::take`], for a call whose outcome decides whether it counts.
    pub fn check(&self, keys: &[Key]) -> Result<(), Status> {
        self.judge(&mut self.state.lock(), keys, self.now())
    }

    /// The second half of [`Self::take`].
    pub fn count(&self, keys: &[Key]) {
        self.count_many(keys, 1);
    }

    /// Counts a call as this many, even if that is more than was left.
    pub fn count_many(&self, keys: &[Key], units: u32) {
        self.spend(&mut self.state.lock(), keys, units, self.now());
    }

    fn judge(&self, state: &mut State, keys: &[Key], now: i64) -> Result<(), Status> {
        let waits = self.rated(keys).map(|(key, rate)| {
            let allowance = cost(rate) * i64::from(rate.count - 1);
            (state.debt(key, now) - allowance, key, rate)
        });
        let Some((wait, key, rate)) = waits.filter(|(wait, ..)| *wait > 0).max_by_key(|(wait, ..)| *wait) else {
            return Ok(());
        };
        // Queue the counter for reconciliation, so that the next check includes what other replicas have let through.
        state.note(key, 0);
        let (name, holder) = (key.0.name(), key.1.noun());
        // Rounded up to the clock's own step, so that a retry on time is let in.
        let wait = Duration::from_millis(wait.unsigned_abs().div_ceil(1000));
        Err(error::rate_limited(format!("This {holder} is over the `{name}` limit of {rate}."), name, wait))
    }

    fn spend(&self, state: &mut State, keys: &[Key], units: u32, now: i64) {
        if state.next_purge <= now {
            state.paid_off.retain(|_, &paid_off| paid_off > now);
            state.next_purge = now + PURGE_PAUSE;
        }
        for (key, rate) in self.rated(keys) {
            let spent = cost(rate) * i64::from(units);
            let debt = state.debt(key, now) + spent;
            state.paid_off.insert(key.clone(), now + debt);
            state.note(key, spent);
        }
    }

    fn rated<'a>(&self, keys: &'a [Key]) -> impl Iterator<Item = (&'a Key, Rate)> {
        keys.iter().filter_map(|key| Some((key, self.limits.rate(key.0)?)))
    }

    /// The counters used since the last call of this.
    pub(super) fn take_unshared(&self) -> HashMap<Key, i64> {
        self.state.lock().unshared.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Returns the time, and a report of each counter's debt then. Spending that is still unshared is left for the
    /// next.
    pub(super) fn report(&self, spending: impl Iterator<Item = (Key, i64)>) -> (i64, Vec<Report>) {
        let (state, now) = (self.state.lock(), self.now());
        let report = |(key, spent)| Report { debt: (state.debt(&key, now) - state.unshared(&key)).max(0), key, spent };
        (now, spending.map(report).collect())
    }

    /// Raises the local debts to what all replicas together owed at `time`.
    pub(super) fn learn(&self, time: i64, debts: impl Iterator<Item = (Key, i64)>) {
        let mut state = self.state.lock();
        for (key, shared) in debts {
            let debt = state.debt(&key, time).max(shared.saturating_add(state.unshared(&key)));
            state.paid_off.insert(key, time.saturating_add(debt));
        }
    }

    fn now(&self) -> i64 {
        self.clock.now().0.saturating_mul(1000)
    }

    #[cfg(test)]
    pub(super) fn len(&self) -> usize {
        self.state.lock().paid_off.len()
    }
}

impl State {
    fn debt(&self, key: &Key, now: i64) -> i64 {
        self.paid_off.get(key).map_or(0, |paid_off| (paid_off - now).max(0))
    }

    fn unshared(&self, key: &Key) -> i64 {
        self.unshared.as_ref().and_then(|unshared| unshared.get(key).copied()).unwrap_or(0)
    }

    fn note(&mut self, key: &Key, spent: i64) {
        if let Some(unshared) = &mut self.unshared
            && (unshared.len() < MOST_UNSHARED || unshared.contains_key(key))
        {
            *unshared.entry(key.clone()).or_default() += spent;
        }
    }
}

fn cost(rate: Rate) -> i64 {
    // A period is at most a day.
    rate.period.as_micros() as i64 / i64::from(rate.count)
}
