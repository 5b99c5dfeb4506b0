//! Many calls at once on one WebSocket.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use futures_util::{SinkExt, StreamExt};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::net::TcpStream;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::sync::oneshot;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};

use crate::{Failure, Result};

/// The default would take gigabytes at thousands of connections.
const BUFFER_SIZE: usize = 4096;

/// Every reply is read as a `B`.
pub struct Socket<B> {
    orders: UnboundedSender<Order<B>>,
    calls: AtomicU64,
}

/// A frame to send, and where its replies go. Without that, the call is forgotten.
struct Order<B> {
    id: u64,
    frame: String,
    recipient: Option<Recipient<B>>,
}

enum Recipient<B> {
    /// Far cheaper to make than a stream's channel.
    Unary(oneshot::Sender<Result<Option<B>>>),
    Stream(UnboundedSender<Reply<B>>),
}

struct Reply<B> {
    body: Result<Option<B>>,
    is_last: bool,
}

#[derive(Serialize)]
struct Sent<'a, M> {
    id: std::fmt::Arguments<'a>,
    #[serde(flatten)]
    members: M,
}

#[derive(Deserialize)]
struct Received<'a, B> {
    id: &'a str,
    body: Option<B>,
    error: Option<Refusal>,
    #[serde(default)]
    end: bool,
}

#[derive(Deserialize)]
struct Refusal {
    reason: String,
    message: String,
}

/// The replies to one call, which is cancelled if they are dropped before their end.
pub struct Replies<B> {
    id: u64,
    frames: UnboundedReceiver<Reply<B>>,
    orders: UnboundedSender<Order<B>>,
    has_ended: bool,
}

impl<B: DeserializeOwned + Send + 'static> Socket<B> {
    pub async fn connect(server: &str) -> Result<Self> {
        let (scheme, host) = match server.trim_end_matches('/').split_once("://") {
            None => ("ws", server),
            Some(("http", host)) => ("ws", host),
            Some(("https", host)) => ("wss", host),
            Some(_) => return Err(Failure::new("INVALID_ADDRESS", "Write HOST:PORT, or an http or https URL.")),
        };
        let config = WebSocketConfig::default().read_buffer_size(BUFFER_SIZE);
        let connected = connect_async_with_config(format!("{scheme}://{host}/v1/ws"), Some(config), true).await;
        let (orders, received) = unbounded_channel();
        tokio::spawn(carry(connected.map_err(Failure::connection)?.0, received));
        Ok(Self { orders, calls: AtomicU64::new(0) })
    }

    /// Sends a frame with these members, and waits for its one reply.
    pub async fn call(&self, members: impl Serialize) -> Result<Option<B>> {
        let (recipient, reply) = oneshot::channel();
        self.send(members, Recipient::Unary(recipient))?;
        reply.await.map_err(|_| closed())?
    }

    /// Sends a frame with these members, which opens a stream.
    pub fn open(&self, members: impl Serialize) -> Result<Replies<B>> {
        let (recipient, frames) = unbounded_channel();
        let id = self.send(members, Recipient::Stream(recipient))?;
        Ok(Replies { id, frames, orders: self.orders.clone(), has_ended: false })
    }

    fn send(&self, members: impl Serialize, recipient: Recipient<B>) -> Result<u64> {
        let id = self.calls.fetch_add(1, Relaxed);
        let frame = serde_json::to_string(&Sent { id: format_args!("{id}"), members }).map_err(Failure::unexpected)?;
        self.orders.send(Order { id, frame, recipient: Some(recipient) }).map(|()| id).map_err(|_| closed())
    }
}

fn closed() -> Failure {
    Failure::connection("the WebSocket has closed")
}

impl<B> Replies<B> {
    pub async fn next(&mut self) -> Result<Option<B>> {
        if self.has_ended {
            return Ok(None);
        }
        let reply = self.frames.recv().await.ok_or_else(closed)?;
        self.has_ended = reply.is_last;
        reply.body
    }
}

impl<B> Drop for Replies<B> {
    fn drop(&mut self) {
        if !self.has_ended {
            let frame = format!(r#"{{"id":"{}","cancel":true}}"#, self.id);
            let _ = self.orders.send(Order { id: self.id, frame, recipient: None });
        }
    }
}

async fn carry<B: DeserializeOwned>(
    mut socket: WebSocketStream<MaybeTlsStream<TcpStream>>,
    mut orders: UnboundedReceiver<Order<B>>,
) -> Option<()> {
    let mut open = BTreeMap::new();
    loop {
        tokio::select! {
            biased;
            order = orders.recv() => {
                let Order { id, frame, recipient } = order?;
                match recipient {
                    Some(recipient) => open.insert(id, recipient),
                    None => open.remove(&id),
                };
                socket.feed(Message::text(frame)).await.ok()?;
                if orders.is_empty() {
                    socket.flush().await.ok()?;
                }
            }
            received = socket.next() => {
                let Message::Text(text) = received?.ok()? else { continue };
                deliver(&mut open, serde_json::from_str(&text).ok()?)?;
            }
        }
    }
}

fn deliver<B>(open: &mut BTreeMap<u64, Recipient<B>>, Received { id, body, error, end }: Received<B>) -> Option<()> {
    let id = id.parse().ok()?;
    let body = error.map_or(Ok(body), |Refusal { reason, message }| Err(Failure { reason, message }));
    // A caller that has gone needs no reply.
    match open.remove(&id) {
        Some(Recipient::Unary(caller)) => _ = caller.send(body),
        Some(Recipient::Stream(caller)) => {
            let _ = caller.send(Reply { body, is_last: end });
            if !end {
                open.insert(id, Recipient::Stream(caller));
            }
        }
        None => {}
    }
    Some(())
}
