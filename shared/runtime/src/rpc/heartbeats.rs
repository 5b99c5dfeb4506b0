use std::time::Duration;

use futures_util::{Stream, StreamExt, stream};
use tonic::Status;

const PAUSE: Duration = Duration::from_secs(10);

/// Wraps each update in a reply, and puts `heartbeat` in each silence, so that a client can tell quiet from dead.
pub fn with_heartbeats<U: Clone + Send, R>(
    updates: impl Stream<Item = Result<U, Status>> + Send,
    heartbeat: U,
    reply: impl Fn(U) -> R + Send,
) -> impl Stream<Item = Result<R, Status>> + Send {
    let paced = stream::unfold((Box::pin(updates), heartbeat), |(mut updates, heartbeat)| async move {
        let update = tokio::time::timeout(PAUSE, updates.next()).await.unwrap_or_else(|_| Some(Ok(heartbeat.clone())));
        Some((update?, (updates, heartbeat)))
    });
    paced.map(move |update| update.map(&reply))
}
