//! The public port, from the socket up to the router: the TLS handshake, caps, timeouts, addresses and headers.

mod admission;
mod connection;
mod descriptors;
mod headers;
mod meter;
mod patience;
mod read_ahead;

use std::sync::Arc;

use axum::Router;
use axum::middleware::{from_fn_with_state, map_response_with_state};
use tokio::net::TcpListener;
use tower_http::timeout::RequestBodyDeadlineLayer;
use turnhall_runtime::listener;

pub use self::admission::Accepted;
use self::connection::Door;
pub use self::descriptors::room_for_connections;
use crate::dispatch::Dispatcher;

pub fn serve(port: TcpListener, routes: Router, dispatcher: Dispatcher) {
    let settings = dispatcher.settings();
    // Innermost first. The header layers are outermost, since refusals need their headers too.
    let router = routes
        .layer(RequestBodyDeadlineLayer::new(settings.client_timeout))
        .layer(from_fn_with_state(dispatcher.clone(), admission::admit))
        .layer(settings.origins.cors())
        .layer(map_response_with_state(settings.tls.is_some(), headers::secure));
    let lifecycle = dispatcher.lifecycle().clone();
    let door = Arc::new(Door::new(router, dispatcher));
    listener::accept(port, &lifecycle, move |socket, peer| door.clone().serve(socket, peer.ip()));
}
