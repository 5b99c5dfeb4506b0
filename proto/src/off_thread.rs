//! Keeps work that grows with its data, such as writing out a long game, off the threads that serve moves.

use std::sync::LazyLock;

use tokio::sync::Semaphore;

/// Half of the cores, so that such work can never take them all.
static THREADS: LazyLock<Semaphore> =
    LazyLock::new(|| Semaphore::new(std::thread::available_parallelism().map_or(1, |cores| cores.get().div_ceil(2))));

/// Runs `work` on another thread if it `is_heavy`, first come first served. A panic in it is the caller's, either way.
pub async fn off_thread<T: Send + 'static>(is_heavy: bool, work: impl FnOnce() -> T + Send + 'static) -> T {
    if !is_heavy {
        return work();
    }
    // Boxed, so that light work does not carry the space for it.
    Box::pin(async {
        let thread = THREADS.acquire().await;
        // The permit goes with the work, which runs on if its caller gives up.
        match tokio::task::spawn_blocking(move || (work(), thread).0).await.map_err(|end| end.try_into_panic()) {
            Ok(done) => done,
            Err(Ok(panic)) => std::panic::resume_unwind(panic),
            Err(Err(_runtime_is_ending)) => std::future::pending().await,
        }
    })
    .await
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn only_heavy_work_leaves_the_callers_thread() {
        let thread = || std::thread::current().id();
        assert_eq!(off_thread(false, thread).await, thread());
        assert_ne!(off_thread(true, thread).await, thread());
    }
}
