//! Detects gateways of 0.1.0 during a rolling upgrade.
//!
//! Such a gateway's clients may be watching a game on an engine of 0.1.0. That engine learns of this engine's moves only
//! by polling `games.sequence`. The release after 0.2.0 does not run beside 0.1.0, and can delete this file.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::Mutex;
use turnhall_domain::time::Moment;

/// How long a sign of an old gateway counts. Not every read shows one, since new gateways' pulses overwrite it.
const MEMORY: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct OldGateways {
    may_run: AtomicBool,
    last_sign: Mutex<Option<Moment>>,
}

impl OldGateways {
    /// The earliest time in `pulses`. An old gateway sends no name, and the time of its row counts as 0.
    pub const OLDEST_PULSE: &str = "(SELECT MIN(CASE WHEN gateway = '' THEN 0 ELSE pulse_time END) FROM pulses)";

    /// `reported` is `game_engine.pulse_time`. While every gateway is new, it is never later than `oldest_pulse`. An old
    /// gateway makes it later: a new engine writes the nameless row, and an old engine advances only `reported`.
    pub fn note(&self, oldest_pulse: Option<Moment>, reported: Moment, now: Moment) {
        let mut last_sign = self.last_sign.lock();
        if oldest_pulse.is_some_and(|oldest| oldest < reported) {
            *last_sign = Some(now);
        }
        // Each new gateway has a row, so with no rows any gateway that runs is old.
        self.may_run.store(oldest_pulse.is_none() || last_sign.is_some_and(|sign| now < sign + MEMORY), Relaxed);
    }

    pub fn may_run(&self) -> bool {
        self.may_run.load(Relaxed)
    }
}
