use std::net::SocketAddr;

use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async};

use super::{contract, soon};

/// A connection to `/v1/ws`.
pub struct Socket(pub WebSocketStream<MaybeTlsStream<TcpStream>>);

impl Socket {
    pub async fn connect(address: SocketAddr) -> Self {
        Self(connect_async(format!("ws://{address}/v1/ws")).await.unwrap().0)
    }

    pub async fn send(&mut self, frame: impl ToString) {
        self.0.send(Message::text(frame.to_string())).await.unwrap();
    }

    /// `body` goes into the frame as it is written, JSON or not.
    pub async fn start(&mut self, id: &str, name: &str, body: impl std::fmt::Display) {
        self.send(format!(r#"{{"id":"{id}","method":"{}","body":{body}}}"#, contract::full_name(name))).await;
    }

    /// Returns the server's answer.
    pub async fn set_token(&mut self, token: &str) -> Value {
        self.send(json!({"id": "token", "token": token})).await;
        self.receive().await
    }

    /// The next frame but for a stream's news of presence, which may come at any time.
    pub async fn receive(&mut self) -> Value {
        loop {
            let frame: Value = match self.next().await {
                Message::Text(text) => serde_json::from_str(&text).unwrap(),
                other => panic!("expected a JSON frame, and got {other:?}"),
            };
            if frame["end"] == true || frame["body"].get("presence").is_none() {
                return frame;
            }
        }
    }

    pub async fn close_code(&mut self) -> u16 {
        match self.next().await {
            Message::Close(Some(frame)) => frame.code.into(),
            other => panic!("expected the connection to close, and got {other:?}"),
        }
    }

    async fn next(&mut self) -> Message {
        let mut frames = (&mut self.0).map(Result::unwrap).filter(|frame| std::future::ready(!frame.is_ping()));
        soon("a frame", frames.next()).await.expect("an open connection")
    }
}
