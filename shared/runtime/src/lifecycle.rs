use std::collections::BTreeMap;
use std::fmt::Display;
use std::panic::AssertUnwindSafe;
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::select;
use futures_util::{FutureExt, Stream, StreamExt};
use tokio::sync::watch;
use tokio_util::sync::{CancellationToken, WaitForCancellationFutureOwned};
use tokio_util::task::TaskTracker;
use tonic::Status;

use crate::WhenWoken;
use crate::error::shutting_down;
use crate::failure_log::FailureLog;

/// A server's life: whether it is ready, its background tasks, and how they end.
///
/// Shutdown has two steps. While *stopping*, streams end and work in flight finishes; then helpers are dropped.
#[derive(Clone, Default)]
pub struct Lifecycle {
    stopping: CancellationToken,
    stopped: CancellationToken,
    work: TaskTracker,
    helpers: TaskTracker,
    obstacles: Arc<watch::Sender<BTreeMap<String, String>>>,
    warnings: Arc<parking_lot::Mutex<BTreeMap<&'static str, String>>>,
}

impl Lifecycle {
    /// A server that is not ready until it has [started](Self::started).
    pub fn starting() -> Self {
        let lifecycle = Self::default();
        lifecycle.obstacles.send_modify(|obstacles| _ = obstacles.insert("start".to_owned(), "starting".to_owned()));
        lifecycle
    }

    /// A child lifecycle. It ends with this one, or sooner if it is [aborted](Self::abort).
    pub fn part(&self) -> Self {
        Self { stopping: self.stopping.child_token(), stopped: self.stopped.child_token(), ..self.clone() }
    }

    pub fn started(&self) {
        self.set_obstacle("start", None);
    }

    /// Runs work that shutdown waits for. It must watch [`Self::stopping`], or be short.
    pub fn spawn(&self, work: impl Future<Output = ()> + Send + 'static) {
        // Boxed, or the wrapper would reserve space for three copies of the future, in every connection's task.
        self.work.spawn(select(self.until_stopped(), Box::pin(work)).map(drop));
    }

    /// Runs a helper that serves the work in flight, and is dropped after it.
    pub fn spawn_helper(&self, helper: impl Future<Output = ()> + Send + 'static) {
        self.helpers.spawn(select(self.until_stopped(), Box::pin(helper)).map(drop));
    }

    fn until_stopped(&self) -> WhenWoken<WaitForCancellationFutureOwned> {
        WhenWoken::new(self.stopped.clone().cancelled_owned())
    }

    /// Runs a chore now and then again after each pause, as a helper. A run of failures is logged once.
    pub fn repeat<S, F, E>(
        &self,
        name: &'static str,
        pause: Duration,
        state: S,
        chore: impl Fn(S) -> F + Send + 'static,
    ) where
        S: Clone + Send + 'static,
        F: Future<Output = Result<(), E>> + Send,
        E: Display,
    {
        self.spawn_helper(async move {
            let mut failures = FailureLog::new(name);
            loop {
                // Catch a panic, or the chore would stop for good while the server stayed ready.
                match AssertUnwindSafe(chore(state.clone())).catch_unwind().await {
                    Ok(outcome) => failures.note(outcome),
                    Err(_) => failures.note(Err::<(), _>("it panicked")),
                };
                tokio::time::sleep(pause).await;
            }
        });
    }

    /// Resolves once shutdown has begun.
    pub async fn stopping(&self) {
        self.stopping.cancelled().await;
    }

    pub fn is_stopping(&self) -> bool {
        self.stopping.is_cancelled()
    }

    /// Ends a reply stream with a resumable error when shutdown begins.
    pub fn until_stopping<T: Send + 'static>(
        &self,
        stream: impl Stream<Item = Result<T, Status>> + Send + 'static,
    ) -> Pin<Box<dyn Stream<Item = Result<T, Status>> + Send>> {
        let mut stream = Box::pin(stream.take_until(WhenWoken::new(self.stopping.clone().cancelled_owned())));
        let mut farewell = Some(self.stopping.clone());
        Box::pin(futures_util::stream::poll_fn(move |context| {
            stream.poll_next_unpin(context).map(|item| {
                item.or_else(|| farewell.take().filter(CancellationToken::is_cancelled).map(|_| Err(shutting_down())))
            })
        }))
    }

    /// Sets or clears the reason why `subject` keeps this server from being ready.
    pub fn set_obstacle(&self, subject: &str, obstacle: Option<String>) {
        self.obstacles.send_if_modified(|obstacles| match obstacle {
            Some(obstacle) if obstacles.get(subject) == Some(&obstacle) => false,
            Some(obstacle) => {
                tracing::info!("not ready: {obstacle}");
                obstacles.insert(subject.to_owned(), obstacle);
                true
            }
            None => obstacles.remove(subject).is_some(),
        });
    }

    /// What keeps this server from being ready. Empty when it is.
    pub fn obstacles(&self) -> Vec<String> {
        self.obstacles.borrow().values().cloned().collect()
    }

    /// Sets or clears a warning about `subject`, which does not affect readiness.
    pub fn set_warning(&self, subject: &'static str, warning: Option<String>) {
        match warning {
            Some(warning) => self.warnings.lock().insert(subject, warning),
            None => self.warnings.lock().remove(subject),
        };
    }

    /// A line for each.
    pub fn warnings(&self) -> String {
        self.warnings.lock().values().map(|warning| format!("warning: {warning}\n")).collect()
    }

    /// Wakes its holder whenever an obstacle comes or goes.
    pub(crate) fn watch_obstacles(&self) -> watch::Receiver<BTreeMap<String, String>> {
        self.obstacles.subscribe()
    }

    /// Drops every task, without waiting.
    pub fn abort(&self) {
        self.stopping.cancel();
        self.stopped.cancel();
    }

    /// Stops being ready, lets work in flight finish for at most `grace`, and then drops what is left.
    pub async fn shut_down(&self, grace: Duration) {
        self.set_obstacle("shutdown", Some("shutting down".to_owned()));
        self.stopping.cancel();
        self.work.close();
        if tokio::time::timeout(grace, self.work.wait()).await.is_err() {
            tracing::warn!("{} connections or tasks outlasted the grace period, and were dropped", self.work.len());
        }
        self.stopped.cancel();
        self.helpers.close();
        self.work.wait().await;
        self.helpers.wait().await;
    }
}

#[cfg(test)]
mod tests {
    use std::convert::Infallible;
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_chore_that_panics_is_run_again() {
        let (lifecycle, runs) = (Lifecycle::default(), Arc::new(AtomicUsize::new(0)));
        lifecycle.repeat("a chore", Duration::from_secs(1), runs.clone(), async |runs: Arc<AtomicUsize>| {
            let earlier_runs = runs.fetch_add(1, Relaxed);
            assert!(earlier_runs > 0, "a fault in the chore");
            Ok::<_, Infallible>(())
        });
        tokio::time::sleep(Duration::from_millis(2500)).await;
        assert_eq!(runs.load(Relaxed), 3);
    }
}
