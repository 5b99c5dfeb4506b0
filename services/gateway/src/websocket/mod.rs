//! `/v1/ws`: any RPC as JSON frames, many at once.

mod calls;
mod connection;
mod frames;
#[cfg(test)]
mod tests;

use axum::extract::State;
use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::extract::ws::{WebSocket, WebSocketUpgrade};
use axum::response::Response;
use futures_util::StreamExt;
use http::HeaderMap;
use http::header::AUTHORIZATION;
use turnhall_runtime::Reason;

use crate::body::HARD_CAP;
use crate::dispatch::Dispatcher;
use crate::error;

/// The default of 128 KiB would cost over a gigabyte at 10,000 connections.
const BUFFER_SIZE: usize = 2048;

pub async fn upgrade(
    State(dispatcher): State<Dispatcher>,
    headers: HeaderMap,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Response {
    let upgrade = match upgrade {
        Ok(upgrade) => upgrade,
        Err(rejection) => {
            let message = format!("Open this route with a WebSocket client. {}.", rejection.body_text());
            return error::response(&Reason::MalformedRequest.because(message));
        }
    };
    let authorization = headers.get(AUTHORIZATION).cloned();
    upgrade
        .read_buffer_size(BUFFER_SIZE)
        .write_buffer_size(BUFFER_SIZE)
        .max_frame_size(HARD_CAP)
        .max_message_size(HARD_CAP)
        .on_upgrade(async move |socket: WebSocket| {
            let (sink, source) = socket.split();
            dispatcher.lifecycle().spawn(connection::serve(dispatcher.clone(), authorization, sink, source));
        })
}
