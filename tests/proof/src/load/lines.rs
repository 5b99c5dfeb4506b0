//! The connections of a flood. They read no more of an answer than they must, and never retry.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bytes::Bytes;
use futures_util::{SinkExt, StreamExt};
use h2::client::{ResponseFuture, SendRequest};
use tokio::net::TcpStream;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{WebSocketStream, client_async_with_config};
use tonic::Status;
use tonic_types::StatusExt;

use super::calls::Call;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Transport {
    Websocket,
    Grpc,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Served,
    /// As `OVERLOADED`, with a time to wait.
    Refused,
    Failed(String),
}

/// One player's connection. It makes its next call for each number that it is handed, and answers with the number.
pub struct Line {
    pub token: String,
    pub calls: Vec<Call>,
    pub numbers: UnboundedReceiver<usize>,
    pub answers: UnboundedSender<(usize, Answer)>,
    /// Counts the calls that have been handed to a transport that had room for them.
    pub sent: Arc<AtomicUsize>,
}

impl Line {
    pub async fn open(self, transport: Transport, gateway: SocketAddr) {
        let socket = TcpStream::connect(gateway).await.unwrap();
        socket.set_nodelay(true).unwrap();
        match transport {
            Transport::Websocket => drop(tokio::spawn(self.over_websocket(websocket(socket).await))),
            Transport::Grpc => drop(tokio::spawn(self.over_grpc(http2(socket, 1 << 20).await.unwrap(), gateway))),
        }
    }

    async fn over_websocket(mut self, mut socket: WebSocketStream<TcpStream>) -> Option<()> {
        socket.send(Message::text(format!(r#"{{"id":"token","token":"{}"}}"#, self.token))).await.ok()?;
        let (mut sink, mut source) = socket.split();
        let write = async {
            let (mut calls, mut numbers) = (self.calls.iter().cycle(), Vec::new());
            while self.numbers.recv_many(&mut numbers, 256).await > 0 {
                for (&number, call) in numbers.iter().zip(&mut calls) {
                    sink.feed(Message::text(call.as_websocket_frame(number))).await.ok()?;
                }
                sink.flush().await.ok()?;
                self.sent.fetch_add(numbers.drain(..).len(), Relaxed);
            }
            Some(())
        };
        let read = async {
            loop {
                let Message::Text(frame) = source.next().await?.ok()? else { continue };
                let (id, rest) = frame.strip_prefix(r#"{"id":""#)?.split_once('"')?;
                let answer = match rest.starts_with(r#","body""#) {
                    true => Answer::Served,
                    false if rest.contains(r#""OVERLOADED""#) && rest.contains("retryDelay") => Answer::Refused,
                    false => Answer::Failed(rest.to_owned()),
                };
                if let Ok(number) = id.parse() {
                    self.answers.send((number, answer)).ok()?;
                }
            }
        };
        tokio::select! { end = write => end, end = read => end }
    }

    async fn over_grpc(mut self, mut connection: SendRequest<Bytes>, gateway: SocketAddr) -> Option<()> {
        for call in self.calls.iter().cycle() {
            let (number, answers) = (self.numbers.recv().await?, self.answers.clone());
            connection = connection.ready().await.ok()?;
            let response = start_grpc(&mut connection, gateway, call, Some(&self.token)).ok()?;
            self.sent.fetch_add(1, Relaxed);
            tokio::spawn(async move {
                answers.send((number, grpc_reply(response).await.map_or_else(refusal, |_| Answer::Served)))
            });
        }
        None
    }
}

pub async fn websocket(socket: TcpStream) -> WebSocketStream<TcpStream> {
    let url = format!("ws://{}/v1/ws", socket.peer_addr().unwrap());
    client_async_with_config(url, socket, Some(WebSocketConfig::default().read_buffer_size(8192))).await.unwrap().0
}

/// A connection that takes `window` bytes of each reply before it must be read.
pub async fn http2(socket: TcpStream, window: u32) -> Result<SendRequest<Bytes>, h2::Error> {
    let (client, connection) = h2::client::Builder::new().initial_window_size(window).handshake(socket).await?;
    tokio::spawn(connection);
    client.ready().await
}

pub fn start_grpc(
    connection: &mut SendRequest<Bytes>,
    gateway: SocketAddr,
    call: &Call,
    token: Option<&str>,
) -> Result<ResponseFuture, h2::Error> {
    let head =
        http::Request::post(format!("http://{gateway}/{}", call.method)).header("content-type", "application/grpc");
    let head = token.iter().fold(head, |head, token| head.header("authorization", format!("Bearer {token}")));
    let (response, mut body) = connection.send_request(head.body(()).unwrap(), false)?;
    body.send_data(call.framed.clone(), true).map(|()| response)
}

/// With its frame's prefix.
pub async fn grpc_reply(response: ResponseFuture) -> Result<Vec<u8>, Status> {
    let ((head, mut body), mut reply) = (response.await.map_err(broken)?.into_parts(), Vec::new());
    while let Some(data) = body.data().await.transpose().map_err(broken)? {
        body.flow_control().release_capacity(data.len()).map_err(broken)?;
        reply.extend_from_slice(&data);
    }
    let status = Status::from_header_map(&body.trailers().await.map_err(broken)?.unwrap_or(head.headers));
    let status = status.unwrap_or_else(|| broken("a reply with no status"));
    if status.code() == tonic::Code::Ok { Ok(reply) } else { Err(status) }
}

fn refusal(status: Status) -> Answer {
    let details = status.get_error_details();
    match details.error_info() {
        Some(info) if info.reason == "OVERLOADED" && details.retry_info().is_some() => Answer::Refused,
        _ => Answer::Failed(status.message().to_owned()),
    }
}

pub fn broken(cause: impl ToString) -> Status {
    Status::unknown(cause.to_string())
}
