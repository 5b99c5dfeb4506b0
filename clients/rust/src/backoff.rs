//! When to try again, and when to give up.

use std::time::Duration;

use tokio::time::Instant;

use crate::{Error, Result};

const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

pub struct Backoff {
    started: Instant,
    limit: Duration,
    pause: Duration,
    /// Whether an earlier try broke off, and so may have taken effect.
    pub met_outage: bool,
}

impl Backoff {
    pub fn new(limit: Duration) -> Self {
        Self { started: Instant::now(), limit, pause: FIRST_PAUSE, met_outage: false }
    }

    /// Waits for the next try. Hands the error back if trying again cannot help, or would begin past the limit.
    pub async fn after(&mut self, error: Error) -> Result<()> {
        // The jitter keeps clients that failed together from returning together.
        let jittered = self.pause.mul_f64(0.5 + fastrand::f64() / 2.0);
        let pause = error.retry_delay().unwrap_or_default().saturating_add(jittered);
        let may_pass = error.is_outage() || error.retry_delay().is_some();
        if !may_pass || self.started.elapsed().saturating_add(pause) > self.limit {
            return Err(error);
        }
        self.met_outage |= error.is_outage();
        self.pause = LONGEST_PAUSE.min(self.pause * 2);
        tokio::time::sleep(pause).await;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use tonic::{Code, Status};
    use tonic_types::{ErrorDetails, StatusExt};

    use super::*;

    const LIMIT: Duration = Duration::from_secs(30);

    /// The pauses that are made before giving up on an error that keeps coming.
    async fn pauses(code: Code, retry_delay: Option<Duration>) -> Vec<Duration> {
        let mut details = ErrorDetails::with_error_info("ANY", "turnhall", []);
        if retry_delay.is_some() {
            details.set_retry_info(retry_delay);
        }
        let error = Error::from_status(Status::with_error_details(code, "", details));
        let (mut backoff, mut pauses, mut last) = (Backoff::new(LIMIT), Vec::new(), Instant::now());
        while backoff.after(error.clone()).await.is_ok() {
            pauses.push(std::mem::replace(&mut last, Instant::now()).elapsed());
        }
        pauses
    }

    #[tokio::test(start_paused = true)]
    async fn an_outage_is_retried_ever_more_slowly_until_the_limit() {
        let pauses = pauses(Code::DeadlineExceeded, None).await;
        assert!(pauses[0] < pauses[2] && pauses[2] < pauses[4]);
        assert!((LIMIT - LONGEST_PAUSE..LIMIT + FIRST_PAUSE).contains(&pauses.iter().sum::<Duration>()));
    }

    #[tokio::test(start_paused = true)]
    async fn the_servers_delay_is_honoured_and_a_refusal_is_final() {
        let delay = Duration::from_secs(12);
        let slowed = pauses(Code::ResourceExhausted, Some(delay)).await;
        assert!(slowed.len() == 2 && slowed.iter().all(|pause| *pause >= delay));
        assert!(pauses(Code::InvalidArgument, None).await.is_empty());
    }
}
