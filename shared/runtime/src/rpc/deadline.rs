//! `grpc-timeout`, which tonic neither enforces in process nor passes on.
//!
//! A deadline bounds the wait for a reply. For a stream it bounds the opening, and the caller decides when to hang up.

use std::time::Duration;

use http::{HeaderMap, HeaderValue};
use tokio::time::{Instant, timeout_at};
use tonic::Status;

use super::{Channel, Request, Response};
use crate::error::deadline_exceeded;

const HEADER: &str = "grpc-timeout";
/// The limit on every call, whatever its caller asks for.
pub const LONGEST: Duration = Duration::from_secs(10);

tokio::task_local! {
    static DEADLINE: Instant;
}

/// Ends an incoming call at its deadline, which the calls that it makes then inherit.
pub async fn enforce<T>(deadline: Instant, work: impl Future<Output = Result<T, Status>> + Unpin) -> Result<T, Status> {
    // Skip the timer if a caller in this process has one that fires no later.
    if DEADLINE.try_with(|inherited| *inherited <= deadline).unwrap_or(false) {
        return work.await;
    }
    timeout_at(deadline, DEADLINE.scope(deadline, work)).await.unwrap_or_else(|_| Err(deadline_exceeded()))
}

/// Gives an outgoing call the time that the current call has left.
pub async fn forward(mut request: Request, next: &Channel) -> Result<Response, Status> {
    let own = asked_in(request.headers());
    let deadline = DEADLINE.try_with(|inherited| own.min(*inherited)).unwrap_or(own);
    if let Ok(value) = HeaderValue::try_from(format!("{}m", millis_until(deadline))) {
        request.headers_mut().insert(HEADER, value);
    }
    timeout_at(deadline, next.send(request)).await.unwrap_or_else(|_| Err(deadline_exceeded()))
}

/// Rounded up, so that the caller's timer is the first to fire.
pub fn millis_until(deadline: Instant) -> u32 {
    (deadline.saturating_duration_since(Instant::now()).as_millis() + 2).try_into().unwrap_or(u32::MAX)
}

pub fn asked_in(headers: &HeaderMap) -> Instant {
    let asked = headers.get(HEADER).and_then(|value| parse(value.to_str().ok()?));
    Instant::now() + asked.map_or(LONGEST, |asked| asked.min(LONGEST))
}

fn parse(text: &str) -> Option<Duration> {
    let (amount, unit) = text.split_at_checked(text.len().checked_sub(1)?)?;
    let unit = match unit {
        "H" => Duration::from_secs(3600),
        "M" => Duration::from_secs(60),
        "S" => Duration::from_secs(1),
        "m" => Duration::from_millis(1),
        "u" => Duration::from_micros(1),
        "n" => Duration::from_nanos(1),
        _ => return None,
    };
    unit.checked_mul(amount.parse().ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Reason;

    fn asking_for(timeout: &'static str) -> Instant {
        asked_in(&HeaderMap::from_iter([(http::HeaderName::from_static(HEADER), HeaderValue::from_static(timeout))]))
    }

    #[tokio::test(start_paused = true)]
    async fn a_call_ends_at_its_deadline() {
        for (timeout, expected) in [("250m", 250), ("2S", 2000), ("99999999H", 10_000), ("soon", 10_000)] {
            let start = Instant::now();
            let status = enforce::<()>(asking_for(timeout), std::future::pending()).await.unwrap_err();
            assert_eq!((Reason::of(&status), start.elapsed().as_millis()), (Some(Reason::DeadlineExceeded), expected));
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_nested_call_gets_the_time_that_is_left() {
        let echo = Channel::new(async |request: Request| {
            Ok(http::Response::builder().header(HEADER, &request.headers()[HEADER]).body(Default::default()).unwrap())
        });
        let middle = Box::pin(async {
            tokio::time::sleep(Duration::from_millis(300)).await;
            forward(Request::default(), &echo).await
        });
        assert_eq!(enforce(asking_for("1S"), middle).await.unwrap().headers()[HEADER], "702m");
    }
}
