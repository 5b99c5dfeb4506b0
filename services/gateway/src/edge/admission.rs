//! What every HTTP request passes before it is routed: who sent it, and whether they may.

use std::net::IpAddr;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Extension, Request, State};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;
use http_body_util::BodyExt;
use tonic::Status;

use super::meter::Meter;
use crate::client::Client;
use crate::dispatch::Dispatcher;
use crate::guard::Held;
use crate::holder::Holder;
use crate::{error, grpc};

/// These skip the caps and rate limits, so that a busy server is not taken for a dead one.
const PROBES: [&str; 3] = ["/healthz", "/readyz", "/grpc.health.v1.Health/Check"];

/// The connection that a request came on.
#[derive(Clone)]
pub struct Accepted {
    pub peer: IpAddr,
    /// Its place under the cap, or why it has none.
    pub place: Result<Arc<Held>, Status>,
    pub meter: Meter,
}

pub async fn admit(
    State(dispatcher): State<Dispatcher>,
    Extension(accepted): Extension<Accepted>,
    mut request: Request,
    next: Next,
) -> Response {
    if PROBES.contains(&request.uri().path()) {
        return next.run(request).await;
    }
    match judge(&dispatcher, accepted, &mut request) {
        Ok(None) => next.run(request).await,
        Ok(Some(stream)) => next.run(until_stopping(&dispatcher, request)).await.map(|body| {
            Body::new(body.map_frame(move |frame| {
                let _held = &stream;
                frame
            }))
        }),
        Err(status) if grpc::is_grpc(request.headers()) => grpc::refuse(request, status).await.into_response(),
        Err(status) => error::response(&status),
    }
}

/// Ends a streamed request at shutdown. Reflection answers for as long as its request lasts, which would delay that.
fn until_stopping(dispatcher: &Dispatcher, request: Request) -> Request {
    let lifecycle = dispatcher.lifecycle().clone();
    request.map(|body| Body::from_stream(body.into_data_stream().take_until(async move { lifecycle.stopping().await })))
}

/// Applies the address's limits. For reflection and health watches, which bypass the dispatcher, it also returns a
/// place under the cap on streams.
fn judge(dispatcher: &Dispatcher, accepted: Accepted, request: &mut Request) -> Result<Option<Held>, Status> {
    let (guard, place) = (dispatcher.guard(), accepted.place?);
    let address = Holder::address(dispatcher.settings().trusted_proxies.client(accepted.peer, request.headers()));
    guard.admit(&address)?;
    let stream = request.uri().path().starts_with("/grpc.").then(|| guard.streams.take([address.clone()]));
    request.extensions_mut().insert(Client { address, _place: place });
    stream.transpose()
}
