use std::time::{Duration, Instant};

/// Far longer than anything should take: it tells a hang from a slow machine, and measures nothing.
const PATIENCE: Duration = Duration::from_secs(60);

/// Waits until `probe` gives a value. Panics, naming `what` was awaited, if it never does.
pub async fn eventually<T>(what: &str, mut probe: impl AsyncFnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = probe().await {
            return value;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}
