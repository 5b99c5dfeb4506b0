//! Notices a client that has gone idle, and one that has stopped reading.

use std::cell::Cell;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use axum::body::Body;
use bytes::Bytes;
use http_body::{Frame, SizeHint};
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::{Instant, sleep, sleep_until};

tokio::task_local! {
    /// Since when this task's reply has been waiting for room to send more. hyper does not say, but it asks a body for
    /// its next frame only when there is room.
    static UNREAD_SINCE: Cell<Option<Instant>>;
}

/// The calls of one connection. Only a whole request counts, so neither a trickle of bytes nor pings keep it open.
pub struct Activity {
    /// How many calls are open, and when the connection will count as idle if none is.
    calls: Mutex<(usize, Instant)>,
    between_calls: Duration,
    begun: Notify,
}

/// A call that is being answered.
pub struct OpenCall(Arc<Activity>);

pub struct Reply {
    body: Body,
    _call: OpenCall,
}

impl Activity {
    pub fn new(before_first_call: Duration, between_calls: Duration) -> Arc<Self> {
        let calls = Mutex::new((0, Instant::now() + before_first_call));
        Arc::new(Self { calls, between_calls, begun: Notify::new() })
    }

    pub fn begin(self: &Arc<Self>) -> OpenCall {
        self.calls.lock().0 += 1;
        self.begun.notify_one();
        OpenCall(self.clone())
    }

    pub async fn first_call(&self) {
        self.begun.notified().await;
    }

    /// Resolves once the connection has gone too long without an open call.
    pub async fn idle(&self) {
        loop {
            let (open, deadline) = *self.calls.lock();
            match open {
                0 if deadline <= Instant::now() => return,
                0 => sleep_until(deadline.min(Instant::now() + self.between_calls)).await,
                _ => sleep(self.between_calls).await,
            }
        }
    }
}

impl OpenCall {
    pub fn until_sent(self, body: Body) -> Reply {
        mark_unread(true);
        Reply { body, _call: self }
    }
}

impl Drop for OpenCall {
    fn drop(&mut self) {
        mark_unread(false);
        let mut calls = self.0.calls.lock();
        *calls = (calls.0 - 1, Instant::now() + self.0.between_calls);
    }
}

impl http_body::Body for Reply {
    type Data = Bytes;
    type Error = axum::Error;

    fn poll_frame(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Option<Result<Frame<Bytes>, axum::Error>>> {
        let frame = Pin::new(&mut self.body).poll_frame(context);
        mark_unread(frame.is_ready());
        frame
    }

    fn is_end_stream(&self) -> bool {
        self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}

fn mark_unread(unread: bool) {
    let _ = UNREAD_SINCE.try_with(|since| since.set(unread.then(Instant::now)));
}

/// Drops a task whose client has read nothing of a reply for this long. A task is an HTTP/1 connection, or one HTTP/2
/// stream.
#[derive(Clone, Copy)]
pub struct UnlessUnread(pub Duration);

impl UnlessUnread {
    pub async fn run(self, task: impl Future<Output = ()>) {
        let (mut task, mut timer) = (pin!(task), pin!(sleep(self.0)));
        let watched = std::future::poll_fn(|context| {
            if task.as_mut().poll(context).is_ready() {
                return Poll::Ready(());
            }
            let Some(since) = UNREAD_SINCE.try_with(Cell::get).ok().flatten() else { return Poll::Pending };
            timer.as_mut().reset(since + self.0);
            ready!(timer.as_mut().poll(context));
            tracing::debug!("gave up on a client that does not read");
            Poll::Ready(())
        });
        UNREAD_SINCE.scope(Cell::new(None), watched).await;
    }
}

impl<F: Future<Output = ()> + Send + 'static> hyper::rt::Executor<F> for UnlessUnread {
    fn execute(&self, stream: F) {
        tokio::spawn(self.run(stream));
    }
}

#[cfg(test)]
mod tests {
    use std::convert::Infallible;

    use futures_util::{StreamExt, stream};
    use http_body_util::BodyExt;

    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    #[tokio::test(start_paused = true)]
    async fn a_connection_is_idle_soon_without_a_call_and_never_during_one() {
        let start = Instant::now();
        Activity::new(10 * SECOND, 60 * SECOND).idle().await;
        assert_eq!(start.elapsed(), 10 * SECOND);

        let (activity, start) = (Activity::new(10 * SECOND, 60 * SECOND), Instant::now());
        let call = activity.begin();
        tokio::join!(activity.idle(), async move {
            sleep(1000 * SECOND).await;
            drop(call);
        });
        assert_eq!(start.elapsed(), 1060 * SECOND);
    }

    #[tokio::test(start_paused = true)]
    async fn a_reply_may_be_slow_to_come_but_not_to_be_read() {
        let (activity, start) = (Activity::new(SECOND, SECOND), Instant::now());
        let read_one_frame = async {
            let slow = stream::once(sleep(1000 * SECOND)).map(|()| Ok::<_, Infallible>("late"));
            let mut reply = activity.begin().until_sent(Body::from_stream(slow));
            reply.frame().await;
            std::future::pending().await
        };
        UnlessUnread(60 * SECOND).run(read_one_frame).await;
        assert_eq!(start.elapsed(), 1060 * SECOND);
    }
}
