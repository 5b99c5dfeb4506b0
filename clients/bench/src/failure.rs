use std::fmt::Display;
use std::pin::Pin;
use std::time::Duration;

use tokio::time::{Instant, Sleep, sleep};

pub type Result<T> = std::result::Result<T, Failure>;

/// Why a call, or a game, went wrong.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message} ({reason})")]
pub struct Failure {
    /// What failures are counted by.
    pub reason: String,
    pub message: String,
}

impl Failure {
    pub fn new(reason: &str, message: impl Display) -> Self {
        Self { reason: reason.to_owned(), message: message.to_string() }
    }

    pub fn connection(cause: impl Display) -> Self {
        Self::new("UNAVAILABLE", format!("The connection failed: {cause}"))
    }

    /// The server answered, but not as its protocol says.
    pub fn unexpected(what: impl Display) -> Self {
        Self::new("UNEXPECTED_REPLY", what)
    }
}

impl From<turnhall_sdk::Error> for Failure {
    fn from(error: turnhall_sdk::Error) -> Self {
        Self::new(error.reason(), error.message())
    }
}

const PATIENCE: Duration = Duration::from_secs(30);
/// A cap on connections is refused in the same way, and never passes.
const OVERLOAD_PATIENCE: Duration = Duration::from_secs(5);
const RETRY_PAUSE: Duration = Duration::from_millis(100);

/// Fails work that a silent server would never let end.
pub async fn patiently<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    Watchdog::new().guard(work).await
}

/// For the calls that prepare or check a run. They come quickly from one address, so a busy server sheds them first.
pub async fn despite_overload<T, F: Future<Output = Result<T>>>(work: impl Fn() -> F) -> Result<T> {
    let end = Instant::now() + OVERLOAD_PATIENCE;
    loop {
        match patiently(work()).await {
            Err(failure) if failure.reason == "OVERLOADED" && Instant::now() < end => sleep(RETRY_PAUSE).await,
            outcome => return outcome,
        }
    }
}

/// A time limit for one piece of work after another. Postponing a timer is cheaper than setting a new one.
pub struct Watchdog(Pin<Box<Sleep>>);

impl Watchdog {
    pub fn new() -> Self {
        Self(Box::pin(sleep(PATIENCE)))
    }

    pub async fn guard<T>(&mut self, work: impl Future<Output = Result<T>>) -> Result<T> {
        self.0.as_mut().reset(Instant::now() + PATIENCE);
        tokio::select! {
            biased;
            outcome = work => outcome,
            () = &mut self.0 => Err(Failure::new("NO_ANSWER", format!("Nothing came for {PATIENCE:?}."))),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn only_overload_is_tried_again_and_not_for_ever() {
        for (reason, refusals, succeeds) in
            [("OVERLOADED", 3, true), ("OVERLOADED", 99, false), ("RATE_LIMITED", 1, false)]
        {
            let tries = Cell::new(0);
            let work =
                async || if tries.replace(tries.get() + 1) < refusals { Err(Failure::new(reason, "")) } else { Ok(()) };
            assert_eq!(despite_overload(work).await.is_ok(), succeeds);
        }
    }

    #[tokio::test(start_paused = true)]
    async fn each_piece_of_work_has_the_whole_time_limit_and_no_more() {
        let mut watchdog = Watchdog::new();
        for (seconds, is_in_time) in [(29, true), (29, true), (31, false), (29, true)] {
            let work = async {
                sleep(Duration::from_secs(seconds)).await;
                Ok(())
            };
            assert_eq!(watchdog.guard(work).await.is_ok(), is_in_time);
        }
    }
}
