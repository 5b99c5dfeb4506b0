//! A WebSocket with a task of its own, as each of Turnhall's has in the load test.

use futures_util::{SinkExt, StreamExt};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::Instant;
use tokio_tungstenite::connect_async_with_config;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Bytes, Message};
use turnhall_bench::{Arrivals, Failure, Result};

/// Engine.IO's own, inside text frames.
const PING_AND_PONG: [&str; 2] = ["2", "3"];

pub struct Wire {
    outgoing: UnboundedSender<Message>,
    incoming: UnboundedReceiver<Bytes>,
}

impl Wire {
    pub async fn connect(url: String) -> Result<Self> {
        let config = WebSocketConfig::default().read_buffer_size(4096);
        let (mut socket, _) = connect_async_with_config(url, Some(config), true).await.map_err(Failure::connection)?;
        let ((outgoing, mut to_send), (received, incoming)) = (unbounded_channel(), unbounded_channel());
        tokio::spawn(async move {
            loop {
                tokio::select! {
                    biased;
                    message = to_send.recv() => socket.send(message?).await.ok()?,
                    message = socket.next() => match message?.ok()? {
                        Message::Text(text) if text == PING_AND_PONG[0] => socket.send(PING_AND_PONG[1].into()).await.ok()?,
                        message @ (Message::Text(_) | Message::Binary(_)) => received.send(message.into_data()).ok()?,
                        _ => {}
                    },
                }
            }
            #[expect(unreachable_code, reason = "it names the type that `?` returns")]
            Some(())
        });
        Ok(Self { outgoing, incoming })
    }

    /// If the socket has gone, the next read says so.
    pub fn send(&self, message: impl Into<Message>) {
        let _ = self.outgoing.send(message.into());
    }

    /// The rest of the next message that begins with `start`. Others are skipped.
    pub async fn receive(&mut self, start: &[u8]) -> Result<Bytes> {
        loop {
            let message = self.incoming.recv().await.ok_or_else(|| Failure::connection("the WebSocket has closed"))?;
            if message.starts_with(start) {
                return Ok(message.slice(start.len()..));
            }
        }
    }

    pub async fn closed(&mut self) {
        while self.incoming.recv().await.is_some() {}
    }
}

/// Waits for a message that both players get, and times each.
pub async fn both_receive(players: &mut [Wire; 2], mover: usize, start: &[u8]) -> Result<(Arrivals, Bytes)> {
    let timed = async |wire: &mut Wire| wire.receive(start).await.map(|message| (Instant::now(), message));
    let [first, second] = players;
    let (own, other) = if mover == 0 { (first, second) } else { (second, first) };
    let ((mover, _), (opponent, message)) = tokio::try_join!(timed(own), timed(other))?;
    Ok((Arrivals { mover, opponent }, message))
}
