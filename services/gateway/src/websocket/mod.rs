//! `/v1/ws`: any RPC as JSON frames, many at once.

mod calls;
mod connection;
mod echo;
mod frames;
#[cfg(test)]
mod tests;

use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{Extension, State};
use axum::response::Response;
use futures_util::StreamExt;
use http::HeaderMap;
use http::header::AUTHORIZATION;
use turnhall_runtime::Reason;

pub use self::echo::Echo;
use crate::body::HARD_CAP;
use crate::client::Client;
use crate::dispatch::Dispatcher;
use crate::edge::Accepted;
use crate::error;

/// The default of 128 KiB would cost over a gigabyte at 10,000 connections.
const READ_BUFFER: usize = 512;
/// It is allocated only as a burst of frames fills it.
const WRITE_BUFFER: usize = 16 * 1024;
const CONTROL_HEADER: usize = 6;

/// tungstenite writes out every frame at the `log` crate's trace level, and frames hold tokens and passwords.
pub fn keep_frames_out_of_logs() {
    log::set_max_level(log::max_level().min(log::LevelFilter::Debug));
}

pub async fn upgrade(
    State(dispatcher): State<Dispatcher>,
    Extension(client): Extension<Client>,
    Extension(Accepted { meter, .. }): Extension<Accepted>,
    headers: HeaderMap,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Response {
    if let Err(status) = dispatcher.settings().origins.check(&headers) {
        return error::response(&status);
    }
    let upgrade = match upgrade {
        Ok(upgrade) => upgrade,
        Err(rejection) => {
            let message = format!("Open this route with a WebSocket client. {}.", rejection.body_text());
            return error::response(&Reason::MalformedRequest.because(message));
        }
    };
    let authorization = headers.get(AUTHORIZATION).cloned();
    upgrade
        .read_buffer_size(READ_BUFFER)
        .write_buffer_size(WRITE_BUFFER)
        .max_frame_size(HARD_CAP)
        .max_message_size(HARD_CAP)
        .on_upgrade(async move |socket: WebSocket| {
            let (sink, source) = socket.split();
            meter.start(dispatcher.guard().socket_bytes.empty_share([client.address.clone()]));
            let source = source.inspect(move |message| meter.finish(message.as_ref().map_or(0, bytes_finished)));
            dispatcher.lifecycle().clone().spawn(async move {
                connection::serve(dispatcher, client.address.clone(), authorization, sink, source).await;
                drop(client);
            });
        })
}

/// How many buffered bytes a message frees. A ping or a pong may come between the fragments of another message, so it
/// frees only its own.
fn bytes_finished(message: &Message) -> usize {
    match message {
        Message::Ping(payload) | Message::Pong(payload) => CONTROL_HEADER + payload.len(),
        _ => usize::MAX,
    }
}
