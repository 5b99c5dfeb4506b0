use std::time::{Duration, Instant};

/// Far longer than anything should take: it tells a hang from a slow machine, and measures nothing.
const PATIENCE: Duration = Duration::from_secs(60);
const PAUSE: Duration = Duration::from_millis(20);

/// Paces a loop that waits. Unlike a call of [`eventually`], such a loop can be sent to another thread.
pub(crate) struct Waiting {
    what: String,
    start: Instant,
}

impl Waiting {
    pub fn begin(what: impl ToString) -> Self {
        Self { what: what.to_string(), start: Instant::now() }
    }

    /// Panics, naming what was awaited, once that has taken too long.
    pub async fn pause(&self) {
        assert!(self.start.elapsed() < PATIENCE, "gave up waiting for {}", self.what);
        tokio::time::sleep(PAUSE).await;
    }
}

/// Waits until `probe` gives a value. Panics, naming `what` was awaited, if it never does.
pub async fn eventually<T>(what: &str, mut probe: impl AsyncFnMut() -> Option<T>) -> T {
    let waiting = Waiting::begin(what);
    loop {
        if let Some(value) = probe().await {
            return value;
        }
        waiting.pause().await;
    }
}

/// Blocks the thread until a server is as the test needs it.
pub(crate) fn block_until(what: &str, mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        // Each look starts a program, so a long wait looks less often.
        std::thread::sleep((start.elapsed() / 4).clamp(PAUSE, PAUSE * 10));
    }
}

/// Waits until `condition` holds. See [`eventually`].
pub async fn until(what: &str, mut condition: impl AsyncFnMut() -> bool) {
    eventually(what, async || condition().await.then_some(())).await;
}
