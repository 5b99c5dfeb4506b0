//! Notices gateways of 0.1.0, as in a rolling upgrade. Their streams may come from an engine of 0.1.0, which learns of
//! this engine's moves only from `games.sequence`. The release after 0.2.0 no longer runs beside 0.1.0, and can drop this.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::Mutex;
use turnhall_domain::time::Moment;

/// A new gateway's next pulse hides an old one's, so not every read shows it.
const MEMORY: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct OldGateways {
    may_run: AtomicBool,
    last_sign: Mutex<Option<Moment>>,
}

impl OldGateways {
    /// The time of the oldest row in `pulses`. An old gateway's row has no name, and counts as 0.
    pub const OLDEST_PULSE: &str = "(SELECT MIN(CASE WHEN gateway = '' THEN 0 ELSE pulse_time END) FROM pulses)";

    /// New engines never advance `reported` past the oldest row. Old ones do, and write no row.
    pub fn note(&self, oldest_pulse: Option<Moment>, reported: Moment, now: Moment) {
        let mut last_sign = self.last_sign.lock();
        if oldest_pulse.is_some_and(|oldest| oldest < reported) {
            *last_sign = Some(now);
        }
        // Without any row, whichever gateways run are old.
        self.may_run.store(oldest_pulse.is_none() || last_sign.is_some_and(|sign| now < sign + MEMORY), Relaxed);
    }

    pub fn may_run(&self) -> bool {
        self.may_run.load(Relaxed)
    }
}
