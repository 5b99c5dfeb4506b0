use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::time::{Duration, Instant, SystemTime};

use parking_lot::Mutex;
use turnhall_domain::time::Moment;

/// A busy server may be this late without that counting as an outage. A longer delay is on no player's clock.
pub const TOLERATED_DELAY: Duration = Duration::from_millis(300);
/// A jump of the wall clock that lasts this long is accepted as a correction.
const LASTING_STEP: Duration = Duration::from_secs(15);
const MICROS_IN_A_MILLI: i64 = 1000;

/// The server's one source of time. Clones share it.
#[derive(Clone, Debug)]
pub struct Clock {
    /// Absent on a manual clock. Monotonic, so that a step of the system's clock charges no player.
    started: Option<Instant>,
    /// The time at `started`, in microseconds since 1970.
    offset: Arc<AtomicI64>,
    wall: Arc<Mutex<Wall>>,
}

/// Whether the wall clock that this clock follows agrees with it.
#[derive(Clone, Copy, Debug, Default)]
enum Wall {
    #[default]
    Unread,
    Agrees,
    SteppedAt(Instant),
}

impl Clock {
    /// A clock that follows real time.
    pub fn system() -> Self {
        let offset = micros(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default());
        Self { started: Some(Instant::now()), offset: Arc::new(AtomicI64::new(offset)), wall: Arc::default() }
    }

    /// A clock for tests, which stands still until it is [advanced](Self::advance).
    pub fn manual() -> Self {
        let now = Self::system().now().0 * MICROS_IN_A_MILLI;
        Self { started: None, offset: Arc::new(AtomicI64::new(now)), wall: Arc::default() }
    }

    /// Moves the clock forward.
    pub fn advance(&self, by: Duration) {
        self.offset.fetch_add(micros(by), Relaxed);
    }

    #[doc(hidden)]
    pub fn now(&self) -> Moment {
        let elapsed = self.started.map_or(0, |started| micros(started.elapsed()));
        Moment(self.offset.load(Relaxed).saturating_add(elapsed) / MICROS_IN_A_MILLI)
    }

    #[doc(hidden)]
    pub fn is_manual(&self) -> bool {
        self.started.is_none()
    }

    /// Sets a system clock by another, which said `told` at some instant between `asked` and now. A manual clock is
    /// left alone.
    #[doc(hidden)]
    pub fn follow(&self, told: Moment, asked: Instant) {
        if let Some(offset) = self.offset_for(told, asked, Instant::now()) {
            self.offset.store(offset, Relaxed);
        }
    }

    /// The same for a wall clock, which may be stepped by mistake. A step is followed only once it has lasted.
    #[doc(hidden)]
    pub fn follow_wall_clock(&self, told: Moment, asked: Instant, answered: Instant) {
        let Some(offset) = self.offset_for(told, asked, answered) else { return };
        let mut wall = self.wall.lock();
        let step = Duration::from_micros(offset.abs_diff(self.offset.load(Relaxed)));
        match *wall {
            Wall::Agrees if step > TOLERATED_DELAY => {
                tracing::warn!("the database's clock has stepped by {step:?}; it is followed if that lasts");
                *wall = Wall::SteppedAt(answered);
            }
            Wall::SteppedAt(at) if step > TOLERATED_DELAY && answered.duration_since(at) < LASTING_STEP => {}
            _ => {
                self.offset.store(offset, Relaxed);
                *wall = Wall::Agrees;
            }
        }
    }

    fn offset_for(&self, told: Moment, asked: Instant, answered: Instant) -> Option<i64> {
        let started = self.started?;
        let [asked, answered] = [asked, answered].map(|instant| micros(instant.saturating_duration_since(started)));
        Some(corrected(self.offset.load(Relaxed), told, asked, answered))
    }
}

/// The offset nearest to the current one that is consistent with `told`. So a slow answer never makes the clock worse,
/// and each quick one brings it to within its round trip.
fn corrected(offset: i64, told: Moment, asked: i64, answered: i64) -> i64 {
    // `told` may have been rounded or cut to a millisecond.
    let told = told.0.saturating_mul(MICROS_IN_A_MILLI);
    let earliest = told.saturating_sub(MICROS_IN_A_MILLI / 2).saturating_sub(answered);
    let latest = told.saturating_add(MICROS_IN_A_MILLI).saturating_sub(asked);
    offset.max(earliest).min(latest)
}

fn micros(duration: Duration) -> i64 {
    duration.as_micros().try_into().unwrap_or(i64::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quick_answer_mends_a_small_error_and_a_slow_one_adds_none() {
        // The true offset is one second, so 200 ms after the start the database says 1200.
        for (offset, asked, answered, expected) in [
            (1_005_000, 199_900, 200_100, 1_001_100),
            (995_000, 199_900, 200_100, 999_400),
            (1_000_000, 199_900, 900_000, 1_000_000),
            (1_000_000, 0, 200_100, 1_000_000),
        ] {
            assert_eq!(corrected(offset, Moment(1200), asked, answered), expected);
        }
    }

    #[test]
    fn a_wall_clock_is_followed_at_first_sight_and_through_a_step_only_if_that_lasts() {
        const DAY: i64 = 86_400;
        for step in [DAY, -DAY, 2] {
            let clock = Clock::system();
            // The second of each reading, what the wall clock is off by, and what this one then is.
            for (second, error, followed) in
                [(0, 0, 0), (1, step, 0), (5, step, 0), (6, 0, 0), (7, step, 0), (21, step, 0), (22, step, step)]
            {
                let at = clock.started.unwrap() + Duration::from_secs(second);
                clock.follow_wall_clock(Moment((9 * DAY + second as i64 + error) * 1000), at, at);
                let seconds = (clock.offset.load(Relaxed) + 500_000) / 1_000_000;
                assert_eq!(seconds, 9 * DAY + followed, "a step of {step} s, at second {second}");
            }
        }
    }

    #[test]
    fn a_clock_that_is_five_milliseconds_ahead_is_set_back() {
        let clock = Clock::system();
        let (told, asked) = (clock.now(), Instant::now());
        let right = clock.offset.load(Relaxed);
        clock.advance(Duration::from_millis(5));
        clock.follow(told, asked);
        assert!(clock.offset.load(Relaxed) <= right + MICROS_IN_A_MILLI);
    }
}
