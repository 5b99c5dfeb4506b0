//! A call over a WebSocket of its own, with its JSON turned into protobuf for the history.

use bytes::Bytes;
use futures_util::{SinkExt, StreamExt, stream};
use prost::Message as _;
use prost_reflect::DynamicMessage;
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};

use super::grpc::Replies;
use crate::history::{NO_ANSWER, describe};

/// In place of a reason, when a frame does not fit the contract.
const UNREADABLE: &str = "UNREADABLE";

struct Socket(WebSocketStream<MaybeTlsStream<TcpStream>>);

pub fn url(gateway: &str) -> String {
    format!("{}/v1/ws", gateway.replacen("http", "ws", 1))
}

pub async fn open(gateway: &str, method: &str, token: Option<&str>, request: Bytes) -> Result<Replies, String> {
    let contract = describe(method).ok_or(UNREADABLE)?;
    let body = DynamicMessage::decode(contract.input(), request).or(Err(UNREADABLE))?;
    // The default buffer is cleared for every read, which costs more than the call.
    let config = WebSocketConfig::default().read_buffer_size(4096);
    let mut socket = Socket(connect_async_with_config(url(gateway), Some(config), true).await.or(Err(NO_ANSWER))?.0);
    if let Some(token) = token {
        socket.send(json!({"id": "token", "token": token})).await?;
        socket.receive().await?;
    }
    socket.send(json!({"id": "call", "method": format!("turnhall.v1.{method}"), "body": body})).await?;

    let replies = stream::try_unfold((Some(socket), contract), |(socket, contract)| async move {
        let Some(mut socket) = socket else { return Ok(None) };
        let frame = socket.receive().await?;
        let Some(body) = frame.get("body") else { return Ok(None) };
        let reply = DynamicMessage::deserialize(contract.output(), body).or(Err(UNREADABLE))?;
        Ok(Some((reply.encode_to_vec().into(), ((frame["end"] != true).then_some(socket), contract))))
    });
    Ok(replies.boxed())
}

impl Socket {
    async fn send(&mut self, frame: Value) -> Result<(), String> {
        self.0.send(Message::text(frame.to_string())).await.or(Err(NO_ANSWER.to_owned()))
    }

    async fn receive(&mut self) -> Result<Value, String> {
        while let Some(Ok(message)) = self.0.next().await {
            if let Message::Text(text) = message {
                let frame: Value = serde_json::from_str(&text).or(Err(UNREADABLE))?;
                return match frame["error"]["reason"].as_str() {
                    Some(reason) => Err(reason.to_owned()),
                    None => Ok(frame),
                };
            }
        }
        Err(NO_ANSWER.to_owned())
    }
}
