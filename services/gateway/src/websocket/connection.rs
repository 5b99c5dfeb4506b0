//! One socket's life: reading, writing, pings and closing.

use std::error::Error;
use std::task::Poll;
use std::time::Duration;

use axum::extract::ws::{CloseFrame, Message, close_code};
use bytes::Bytes;
use futures_util::future::OptionFuture;
use futures_util::{FutureExt, Sink, SinkExt, Stream, StreamExt, poll};
use http::HeaderValue;
use tokio::sync::mpsc;
use tokio::time::{Instant, interval_at, sleep, timeout};
use tokio_tungstenite::tungstenite;
use turnhall_runtime::WhenWoken;

use super::calls::{Calls, Outgoing};
use crate::dispatch::Dispatcher;
use crate::holder::Holder;

pub const QUEUED_FRAMES: usize = 32;
pub const PING_INTERVAL: Duration = Duration::from_secs(15);
/// Two pings have gone unanswered by then.
pub const LONGEST_SILENCE: Duration = Duration::from_secs(40);
pub const LONGEST_WRITE: Duration = Duration::from_secs(20);
/// A client that has had this many frames in a row answered at once is flooding, and is not read for [`REST`]. Its frames
/// then come in large batches, which take far fewer system calls to refuse.
pub const FLOOD: usize = 4;
pub const REST: Duration = Duration::from_millis(20);
const LONGEST_GOODBYE: Duration = Duration::from_secs(1);

pub async fn serve(
    dispatcher: Dispatcher,
    address: Holder,
    authorization: Option<HeaderValue>,
    mut sink: impl Sink<Message> + Unpin,
    mut source: impl Stream<Item = Result<Message, axum::Error>> + Unpin,
) {
    let (outgoing, queue) = mpsc::channel(QUEUED_FRAMES);
    let (farewell, delivered) =
        tokio::join!(biased; read(dispatcher, address, authorization, &mut source, outgoing), write(queue, &mut sink));
    let goodbye = async {
        match farewell {
            Some(farewell) => sink.send(Message::Close(Some(farewell))).await.ok()?,
            None => sink.close().await.ok()?,
        }
        // Hanging up on unread data would reset the connection, and could lose the last frames.
        while source.next().await?.is_ok() {}
        Some(())
    };
    if delivered.is_some() {
        let _ = timeout(LONGEST_GOODBYE, goodbye).await;
    }
}

/// Runs the client's calls. Returns why the server closes the connection, unless it was the client that went.
async fn read(
    dispatcher: Dispatcher,
    address: Holder,
    authorization: Option<HeaderValue>,
    source: &mut (impl Stream<Item = Result<Message, axum::Error>> + Unpin),
    outgoing: Outgoing,
) -> Option<CloseFrame> {
    let lifecycle = dispatcher.lifecycle().clone();
    let mut no_first_frame = Some(Box::pin(sleep(dispatcher.settings().client_timeout)));
    let mut writer_gone = WhenWoken::new(outgoing.closed());
    let mut calls = Calls::new(dispatcher, address, authorization, outgoing.clone());
    let (mut last_heard, mut rest) = (Instant::now(), None);
    let mut pings = interval_at(last_heard + PING_INTERVAL, PING_INTERVAL);
    loop {
        no_first_frame.take_if(|_| calls.has_heard_a_frame());
        tokio::select! {
            () = &mut writer_gone => return None,
            () = lifecycle.stopping(), if calls.is_empty() => {
                return Some(close(close_code::AWAY, "The server is shutting down. Connect again."));
            }
            // A browser answers pings by itself, even on a socket that its page never uses.
            Some(()) = OptionFuture::from(no_first_frame.as_mut()) => {
                return Some(close(close_code::POLICY, "No frame was sent."));
            }
            () = calls.run_until_one_ends() => {}
            _ = pings.tick() => match last_heard.elapsed() {
                silence if silence < LONGEST_SILENCE => calls.send(Message::Ping(Bytes::new())).await?,
                _ => return Some(close(close_code::POLICY, "Pings went unanswered.")),
            },
            Some(()) = OptionFuture::from(rest.as_mut()) => rest = None,
            received = source.next(), if rest.is_none() => {
                last_heard = Instant::now();
                match take_frames(received, source, &mut calls).await {
                    Ok(must_rest) => rest = must_rest.then(|| Box::pin(sleep(REST))),
                    Err(farewell) => return farewell,
                }
            }
        }
    }
}

/// Acts on a frame. While frames are answered at once, as in a flood, it goes straight on to those that have arrived too,
/// which makes a refusal cheaper. Returns whether it has caught up with a flood. An error is the connection's end.
async fn take_frames(
    first: Option<Result<Message, axum::Error>>,
    source: &mut (impl Stream<Item = Result<Message, axum::Error>> + Unpin),
    calls: &mut Calls,
) -> Result<bool, Option<CloseFrame>> {
    let mut received = first;
    for taken in 1..=QUEUED_FRAMES {
        let answer = match received.ok_or(None)? {
            Ok(Message::Text(text)) => calls.accept(&text.into()),
            Ok(Message::Binary(bytes)) => calls.accept(&bytes),
            Ok(Message::Ping(_) | Message::Pong(_)) => None,
            Ok(Message::Close(_)) => return Err(None),
            Err(error) => return Err(Some(unreadable(&error))),
        };
        let Some(answer) = answer else { break };
        calls.send(answer).await.ok_or(None)?;
        match (taken < QUEUED_FRAMES).then(|| source.next().now_or_never()) {
            Some(Some(next)) => received = next,
            Some(None) => return Ok(taken >= FLOOD),
            None => break,
        }
    }
    Ok(false)
}

/// Writes until the queue ends. Gives up on a client that has stopped reading.
async fn write(mut queue: mpsc::Receiver<Box<Message>>, sink: &mut (impl Sink<Message> + Unpin)) -> Option<()> {
    while let Some(frame) = queue.recv().await {
        in_time(sink.feed(*frame)).await?.ok()?;
        if queue.is_empty() {
            in_time(sink.flush()).await?.ok()?;
        }
    }
    Some(())
}

/// Most writes are done at once, and need no timer.
async fn in_time<T>(mut write: impl Future<Output = T> + Unpin) -> Option<T> {
    match poll!(&mut write) {
        Poll::Ready(outcome) => Some(outcome),
        Poll::Pending => Box::pin(timeout(LONGEST_WRITE, write)).await.ok(),
    }
}

fn unreadable(error: &axum::Error) -> CloseFrame {
    match error.source().and_then(|source| source.downcast_ref()) {
        Some(tungstenite::Error::Capacity(_)) => close(close_code::SIZE, "The frame is too large."),
        Some(tungstenite::Error::Utf8(_)) => close(close_code::INVALID, "The text is not UTF-8."),
        Some(tungstenite::Error::Io(error)) if error.kind() == std::io::ErrorKind::OutOfMemory => {
            close(close_code::AGAIN, "The server has no room for a message this large now. Connect again later.")
        }
        _ => close(close_code::PROTOCOL, "The frame breaks the WebSocket protocol."),
    }
}

fn close(code: u16, reason: &'static str) -> CloseFrame {
    CloseFrame { code, reason: reason.into() }
}
