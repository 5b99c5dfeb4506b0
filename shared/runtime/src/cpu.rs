//! Measures how much CPU a thread gets. When searches for people's bots get too little, the server slows heavy callers
//! and bot-only games.

use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::Notify;

/// For work that moves should not wait for. It keeps about a tenth of a core that another thread wants: with much less,
/// it would miss its deadlines.
pub const BACKGROUND_NICENESS: i32 = 10;

/// A search is short of CPU if it gets less than [`ENOUGH`] of a core over one such window.
const WINDOW: Duration = Duration::from_millis(50);
const ENOUGH: f64 = 0.7;
/// Long enough to last from one of a bot's turns to the next.
const MEMORY: Duration = Duration::from_secs(2);

/// Global, since all services in a process share its cores.
static LAST_SHORTAGE: Mutex<Option<Instant>> = Mutex::new(None);
static FOUND: Notify = Notify::const_new();

pub fn is_short() -> bool {
    LAST_SHORTAGE.lock().is_some_and(|time| time.elapsed() < MEMORY)
}

pub fn note_shortage() {
    *LAST_SHORTAGE.lock() = Some(Instant::now());
}

/// Resolves when a search in this process is next short of CPU.
pub async fn own_shortage() {
    FOUND.notified().await;
}

/// Tracks the share of a core that one continuously busy thread gets.
#[derive(Default)]
pub struct Share {
    /// When the window began, and the thread's CPU time then.
    window: Option<(Instant, Duration)>,
}

impl Share {
    /// Call it often, and always on the same thread.
    pub fn watch(&mut self) {
        if self.was_short(Instant::now(), thread_time) {
            note_shortage();
            FOUND.notify_waiters();
        }
    }

    fn was_short(&mut self, now: Instant, used: impl FnOnce() -> Option<Duration>) -> bool {
        if self.window.is_some_and(|(start, _)| now - start < WINDOW) {
            return false;
        }
        let Some(used) = used() else { return false };
        let ended = self.window.replace((now, used));
        ended.is_some_and(|(start, before)| used.saturating_sub(before) < (now - start).mul_f64(ENOUGH))
    }
}

/// Runs `work` on a thread of its own and waits for it, since a thread may not raise its priority again.
pub fn at_lower_priority<T: Send>(by: i32, work: impl FnOnce() -> T + Send) -> T {
    let lowered = || {
        lower_priority(by);
        work()
    };
    std::thread::scope(|scope| scope.spawn(lowered).join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// The CPU time that this thread has used, where the system tells it.
pub fn thread_time() -> Option<Duration> {
    #[cfg(unix)]
    return rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime).try_into().ok();
    #[cfg(not(unix))]
    None
}

/// Makes this thread, and those that it starts, give way to others. It cannot be undone.
#[cfg(target_os = "linux")]
pub fn lower_priority(niceness: i32) {
    if let Err(error) = rustix::process::nice(niceness) {
        tracing::warn!("a thread keeps its usual priority, and may slow moves down: {error}");
    }
}

/// Does nothing, since on other systems the niceness applies to the whole process.
#[cfg(not(target_os = "linux"))]
pub fn lower_priority(_niceness: i32) {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_window_with_too_little_of_a_core_is_a_shortage() {
        let (mut share, start, ms) = (Share::default(), Instant::now(), Duration::from_millis);
        let mut at = |time, used| share.was_short(start + ms(time), || Some(ms(used)));
        assert_eq!(
            [at(0, 500), at(49, 501), at(50, 540), at(100, 570), at(150, 620)],
            [false, false, false, true, false]
        );
    }
}
