use std::task::{Poll, ready};
use std::time::Duration;

use futures_util::{Stream, StreamExt, stream};
use tokio::time::{Instant, sleep};
use tonic::Status;

const PAUSE: Duration = Duration::from_secs(10);

/// Wraps each update in a reply, and sends `heartbeat` while idle, so that a client can tell a quiet stream from a dead
/// one.
pub fn with_heartbeats<U: Clone + Send, R>(
    updates: impl Stream<Item = Result<U, Status>> + Send,
    heartbeat: U,
    reply: impl Fn(U) -> R + Send,
) -> impl Stream<Item = Result<R, Status>> + Send {
    // One timer for the stream's life, since resetting a timer is cheaper than making another.
    let (mut updates, mut silence) = (Box::pin(updates), Box::pin(sleep(PAUSE)));
    stream::poll_fn(move |context| {
        let update = match updates.poll_next_unpin(context) {
            Poll::Ready(update) => update,
            Poll::Pending => {
                ready!(silence.as_mut().poll(context));
                Some(Ok(heartbeat.clone()))
            }
        };
        silence.as_mut().reset(Instant::now() + PAUSE);
        Poll::Ready(update.map(|update| update.map(&reply)))
    })
}
