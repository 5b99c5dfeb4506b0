//! Many calls at once on one WebSocket.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use futures_util::{SinkExt, StreamExt};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tokio::net::TcpStream;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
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
    replies: Option<UnboundedSender<Frame<B>>>,
}

#[derive(Deserialize)]
struct Frame<B> {
    id: String,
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
    frames: UnboundedReceiver<Frame<B>>,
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

    /// Sends a frame with these members, and an id.
    pub fn send(&self, members: std::fmt::Arguments) -> Replies<B> {
        let (id, (replies, frames)) = (self.calls.fetch_add(1, Relaxed), unbounded_channel());
        // If the socket has gone, the replies say so.
        let _ = self.orders.send(Order { id, frame: format!(r#"{{"id":"{id}",{members}}}"#), replies: Some(replies) });
        Replies { id, frames, orders: self.orders.clone(), has_ended: false }
    }
}

impl<B> Replies<B> {
    pub async fn next(&mut self) -> Result<Option<B>> {
        if self.has_ended {
            return Ok(None);
        }
        let frame = self.frames.recv().await.ok_or_else(|| Failure::connection("the WebSocket has closed"))?;
        self.has_ended = frame.end;
        frame.error.map_or(Ok(frame.body), |Refusal { reason, message }| Err(Failure { reason, message }))
    }
}

impl<B> Drop for Replies<B> {
    fn drop(&mut self) {
        if !self.has_ended {
            let frame = format!(r#"{{"id":"{}","cancel":true}}"#, self.id);
            let _ = self.orders.send(Order { id: self.id, frame, replies: None });
        }
    }
}

async fn carry<B: DeserializeOwned>(
    mut socket: WebSocketStream<MaybeTlsStream<TcpStream>>,
    mut orders: UnboundedReceiver<Order<B>>,
) -> Option<()> {
    let mut open = HashMap::new();
    loop {
        tokio::select! {
            biased;
            order = orders.recv() => {
                let Order { id, frame, replies } = order?;
                match replies {
                    Some(replies) => open.insert(id, replies),
                    None => open.remove(&id),
                };
                socket.feed(Message::text(frame)).await.ok()?;
                if orders.is_empty() {
                    socket.flush().await.ok()?;
                }
            }
            received = socket.next() => {
                let Message::Text(text) = received?.ok()? else { continue };
                let frame: Frame<B> = serde_json::from_str(&text).ok()?;
                let (id, is_last) = (frame.id.parse().ok()?, frame.end);
                open.get(&id).map(|replies| replies.send(frame));
                if is_last {
                    open.remove(&id);
                }
            }
        }
    }
}
