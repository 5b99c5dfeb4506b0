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
const LONGEST: Duration = Duration::from_secs(10);

tokio::task_local! {
    static DEADLINE: Instant;
}

/// Ends an incoming call at its deadline, which the calls that it makes then inherit.
pub async fn enforce(request: Request, next: Channel) -> Result<Response, Status> {
    let deadline = deadline_of(request.headers());
    let reply = DEADLINE.scope(deadline, async move { next.send(request).await });
    timeout_at(deadline, reply).await.unwrap_or_else(|_| Err(deadline_exceeded()))
}

/// Gives an outgoing call the time that the current call has left.
pub async fn forward(mut request: Request, next: Channel) -> Result<Response, Status> {
    let own = deadline_of(request.headers());
    let deadline = DEADLINE.try_with(|inherited| own.min(*inherited)).unwrap_or(own);
    // Rounded up, so that this side's timer is the first to fire.
    let left = deadline.saturating_duration_since(Instant::now()).as_millis() + 2;
    if let Ok(value) = HeaderValue::try_from(format!("{left}m")) {
        request.headers_mut().insert(HEADER, value);
    }
    timeout_at(deadline, next.send(request)).await.unwrap_or_else(|_| Err(deadline_exceeded()))
}

fn deadline_of(headers: &HeaderMap) -> Instant {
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
    use tower::Layer;

    use super::*;
    use crate::Reason;
    use crate::rpc::around;

    fn request(timeout: &str) -> Request {
        http::Request::builder().header(HEADER, timeout).body(Default::default()).unwrap()
    }

    #[tokio::test(start_paused = true)]
    async fn a_call_ends_at_its_deadline() {
        let silent = around(enforce).layer(Channel::new(|_| std::future::pending()));
        for (timeout, expected) in [("250m", 250), ("2S", 2000), ("99999999H", 10_000), ("soon", 10_000)] {
            let start = Instant::now();
            let status = silent.send(request(timeout)).await.unwrap_err();
            assert_eq!((Reason::of(&status), start.elapsed().as_millis()), (Some(Reason::DeadlineExceeded), expected));
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_nested_call_gets_the_time_that_is_left() {
        let echo = around(forward).layer(Channel::new(async |request: Request| {
            Ok(http::Response::builder().header(HEADER, &request.headers()[HEADER]).body(Default::default()).unwrap())
        }));
        let middle = around(enforce).layer(Channel::new(move |_| {
            let echo = echo.clone();
            async move {
                tokio::time::sleep(Duration::from_millis(300)).await;
                echo.send(Request::default()).await
            }
        }));
        assert_eq!(middle.send(request("1S")).await.unwrap().headers()[HEADER], "702m");
    }
}
