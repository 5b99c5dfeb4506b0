//! A connection's bounds, on a paused clock and with channels for a socket.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use axum::extract::ws::{Message, close_code};
use futures_util::{sink, stream};
use serde_json::{Value, json};
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio::time::Instant;
use turnhall_runtime::rpc::{Answer, Port};

use super::calls::MOST_CALLS;
use super::connection::{self, FLOOD, LONGEST_SILENCE, LONGEST_WRITE, PING_INTERVAL, QUEUED_FRAMES, REST};
use crate::dispatch::Dispatcher;
use crate::testing::{address, dispatcher, dispatcher_of, nothing_for};

/// Streams open and stay quiet, and other calls are never answered.
fn silent() -> Dispatcher {
    dispatcher(|call| call.method.contract().streams.then(|| nothing_for(&call)))
}

struct Peer {
    sent: mpsc::UnboundedSender<Message>,
    received: mpsc::Receiver<Message>,
    server: JoinHandle<()>,
}

impl Peer {
    fn connect(dispatcher: &Dispatcher) -> Self {
        let (sent, mut source) = mpsc::unbounded_channel();
        let (sink, received) = mpsc::channel(1);
        let source = stream::poll_fn(move |context| source.poll_recv(context).map(|message| message.map(Ok)));
        let sink = sink::unfold(sink, async |sink, message| sink.send(message).await.map(|()| sink.clone()));
        let server = tokio::spawn(connection::serve(dispatcher.clone(), address(), None, Box::pin(sink), source));
        Self { sent, received, server }
    }

    fn send(&self, frame: Value) {
        self.sent.send(Message::text(frame.to_string())).unwrap();
    }

    fn call(&self, id: impl ToString, method: &str) {
        self.send(json!({"id": id.to_string(), "method": format!("turnhall.v1.{method}")}));
    }

    /// The next frame's id, and its error's reason or else nothing.
    async fn answer(&mut self) -> (String, String) {
        let frame: Value = serde_json::from_slice(&self.received.recv().await.unwrap().into_data()).unwrap();
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        (text(&frame["id"]), text(&frame["error"]["reason"]))
    }

    async fn close_code(&mut self) -> u16 {
        loop {
            if let Message::Close(frame) = self.received.recv().await.unwrap() {
                return frame.unwrap().code;
            }
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_peer_lives_as_long_as_it_answers_pings() {
    let mut peer = Peer::connect(&silent());
    peer.send(json!({"id": "1", "cancel": true}));
    for _ in 0..10 {
        assert!(matches!(peer.received.recv().await, Some(Message::Ping(_))));
        peer.sent.send(Message::Pong(Default::default())).unwrap();
    }
    let last_pong = Instant::now();
    assert_eq!(peer.close_code().await, close_code::POLICY);
    assert!((LONGEST_SILENCE..LONGEST_SILENCE + PING_INTERVAL).contains(&last_pong.elapsed()));
}

#[tokio::test(start_paused = true)]
async fn a_peer_that_only_ever_answers_pings_is_closed() {
    let (dispatcher, start) = (silent(), Instant::now());
    let mut peer = Peer::connect(&dispatcher);
    while let Some(Message::Ping(_)) = peer.received.recv().await {
        peer.sent.send(Message::Pong(Default::default())).unwrap();
    }
    assert_eq!(start.elapsed(), dispatcher.settings().client_timeout);
}

#[tokio::test(start_paused = true)]
async fn a_peer_that_stops_reading_is_buffered_for_within_bounds_and_then_closed() {
    let produced = Arc::new(AtomicUsize::new(0));
    let counter = produced.clone();
    let peer = Peer::connect(&dispatcher(move |_| {
        let counter = counter.clone();
        Some(Answer::Stream(Box::pin(stream::repeat_with(move || Ok((counter.fetch_add(1, Relaxed), "{}".into()).1)))))
    }));
    let start = Instant::now();
    peer.call(1, "GameService/WatchGame");
    peer.server.await.unwrap();
    assert_eq!(start.elapsed(), LONGEST_WRITE);
    assert!((QUEUED_FRAMES..2 * QUEUED_FRAMES).contains(&produced.load(Relaxed)));
}

#[tokio::test(start_paused = true)]
async fn calls_are_bounded_and_cancelling_one_makes_room() {
    let mut peer = Peer::connect(&dispatcher(|call| Some(nothing_for(&call))));
    (0..=MOST_CALLS).for_each(|id| peer.call(id, "GameService/WatchGame"));
    assert_eq!(peer.answer().await, (MOST_CALLS.to_string(), "OVERLOADED".into()));
    peer.send(json!({"id": "0", "cancel": true}));
    peer.call("room", "GameService/GetGame");
    assert_eq!(peer.answer().await, ("room".into(), String::new()));
    peer.call(1, "GameService/GetGame");
    assert_eq!(peer.answer().await, ("1".into(), "MALFORMED_REQUEST".into()), "an id that is in use");
}

#[tokio::test(start_paused = true)]
async fn a_flood_of_refused_frames_earns_a_rest_and_a_few_do_not() {
    for (refused, wait) in [(FLOOD - 1, Duration::ZERO), (FLOOD, REST)] {
        let (mut peer, start) = (Peer::connect(&dispatcher(|call| Some(nothing_for(&call)))), Instant::now());
        (0..refused).for_each(|id| peer.call(id, "GameService/Nothing"));
        for id in 0..refused {
            assert_eq!(peer.answer().await, (id.to_string(), "UNKNOWN_METHOD".into()));
        }
        assert_eq!(start.elapsed(), Duration::ZERO);
        peer.call("next", "GameService/GetGame");
        assert_eq!(peer.answer().await, ("next".into(), String::new()));
        assert_eq!(start.elapsed(), wait);
    }
}

#[tokio::test(start_paused = true)]
async fn after_a_refused_token_only_signing_in_works() {
    for token in [json!("forged"), json!(""), json!("a\nb"), json!(null), json!(7)] {
        let mut peer = Peer::connect(&dispatcher(|call| Some(nothing_for(&call))));
        peer.send(json!({"id": "1", "token": token}));
        assert_ne!(peer.answer().await.1, "");
        peer.call(2, "GameService/ListGames");
        assert_eq!(peer.answer().await.1, "TOKEN_INVALID");
        peer.call(3, "AccountService/RefreshSession");
        assert_eq!(peer.answer().await.1, "");
    }
}

#[tokio::test(start_paused = true)]
async fn shutdown_ends_streams_waits_for_calls_and_then_closes() {
    let dispatcher = silent();
    let mut peer = Peer::connect(&dispatcher);
    peer.call("stream", "GameService/WatchGame");
    peer.call("slow", "GameService/GetGame");
    tokio::time::sleep(Duration::from_secs(1)).await;
    dispatcher.lifecycle().shut_down(Duration::ZERO).await;
    assert_eq!(peer.answer().await, ("stream".into(), "SHUTTING_DOWN".into()));
    peer.call("late", "GameService/GetGame");
    assert_eq!(peer.answer().await, ("late".into(), "SHUTTING_DOWN".into()));
    assert_eq!(peer.answer().await, ("slow".into(), "DEADLINE_EXCEEDED".into()));
    assert_eq!(peer.close_code().await, close_code::AWAY);
}

#[tokio::test(start_paused = true)]
async fn a_call_runs_to_its_end_while_its_peer_reads_nothing() {
    struct Held(Arc<AtomicUsize>);
    impl Drop for Held {
        fn drop(&mut self) {
            self.0.fetch_add(1, Relaxed);
        }
    }
    let released = Arc::new(AtomicUsize::new(0));
    let counter = released.clone();
    let services = Port::new(move |_| {
        let held = Held(counter.clone());
        async move {
            let _held = held;
            std::future::pending().await
        }
    });
    let peer = Peer::connect(&dispatcher_of(services, "default"));
    peer.call("slow", "GameService/GetGame");
    tokio::time::sleep(Duration::from_secs(1)).await;
    (0..2 * QUEUED_FRAMES).for_each(|id| peer.call(id, "Unknown"));
    // Past the call's deadline, and short of the connection's.
    tokio::time::sleep(LONGEST_WRITE - Duration::from_secs(5)).await;
    assert_eq!((released.load(Relaxed), peer.server.is_finished()), (1, false));
}
