use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::time::{Duration, Instant, SystemTime};

use turnhall_domain::time::{Moment, millis};

/// A clock this close to the database's is left alone, so that it does not jitter.
const TOLERANCE: Duration = Duration::from_millis(25);

/// The server's one source of time. Clones share it.
#[derive(Clone, Debug)]
pub struct Clock {
    /// Absent on a manual clock. Monotonic, so that a step of the system's clock charges no player.
    started: Option<Instant>,
    offset: Arc<AtomicI64>,
}

impl Clock {
    /// A clock that follows real time.
    pub fn system() -> Self {
        Self { started: Some(Instant::now()), offset: Arc::new(AtomicI64::new(system_time().0)) }
    }

    /// A clock for tests, which stands still until it is [advanced](Self::advance).
    pub fn manual() -> Self {
        Self { started: None, ..Self::system() }
    }

    /// Moves the clock forward.
    pub fn advance(&self, by: Duration) {
        self.offset.fetch_add(millis(by), Relaxed);
    }

    #[doc(hidden)]
    pub fn now(&self) -> Moment {
        Moment(self.offset.load(Relaxed)) + self.started.map_or(Duration::ZERO, |started| started.elapsed())
    }

    #[doc(hidden)]
    pub fn is_manual(&self) -> bool {
        self.started.is_none()
    }

    /// Sets a system clock by the database's, which said `told` during a round trip that has just ended. A manual clock
    /// is left alone.
    #[doc(hidden)]
    pub fn follow(&self, told: Moment, round_trip: Duration) {
        let Some(started) = self.started else { return };
        let uncertainty = round_trip / 2;
        let (theirs, ours) = (told + uncertainty, self.now());
        if theirs.since(ours).max(ours.since(theirs)) > TOLERANCE + uncertainty {
            self.offset.store((theirs - started.elapsed()).0, Relaxed);
        }
    }
}

fn system_time() -> Moment {
    Moment(0) + SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}
