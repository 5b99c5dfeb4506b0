//! Turnhall's gateway: gRPC, gRPC-Web, REST and WebSocket on one port.
//!
//! Nothing here knows an RPC by name but the table in `routing`. Each transport turns what it receives into a call to
//! `dispatch`, and the reply back into its own form.
//!
//! This crate is internal to Turnhall.

mod api;
mod body;
mod dispatch;
mod edge;
mod error;
mod framing;
mod grpc;
mod guard;
mod holder;
mod json;
mod openapi;
mod protobuf;
mod pulse;
mod rates;
mod reflection;
mod rest;
mod routing;
mod settings;
#[cfg(test)]
mod testing;
mod websocket;

use axum::Router;
use axum::extract::{Request, State};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use bytes::Bytes;
use http::Method;
use http::header::CONTENT_TYPE;
use tokio::net::TcpListener;
use turnhall_runtime::auth::Verifier;
use turnhall_runtime::error::quoted;
use turnhall_runtime::{Context, Reason, health};
use turnhall_store::live::Redis;

use crate::api::Api;
pub use crate::api::ApiError;
use crate::dispatch::Dispatcher;
pub use crate::edge::{Origins, Proxies, Tls, TlsError};
use crate::guard::Guard;
pub use crate::guard::Revocations;
pub use crate::pulse::keep_pulse;
pub use crate::rates::RateLimits;
pub use crate::settings::{Most, Settings};

const WELCOME: &str = "\
This is Turnhall, a server for turn-based board games.

  POST /v1/guests       sign in as a guest
  GET  /v1/game-types   see what can be played
  GET  /openapi.json    the whole REST API
  GET  /v1/ws           the same API, with its streams, over a WebSocket

This port also speaks gRPC, with reflection, and gRPC-Web.
";

/// What the gateway is made from.
pub struct Parts {
    pub settings: Settings,
    pub verifier: Verifier,
    /// Empty until it is told to [follow](Revocations::follow) accounts.
    pub revocations: Revocations,
    /// Without it, this replica counts its rate limits alone.
    pub redis: Option<Redis>,
}

/// Starts serving the public port. Fails only if the routing table and the contracts disagree.
pub fn serve(port: TcpListener, context: &Context, parts: Parts) -> Result<(), ApiError> {
    let Parts { mut settings, verifier, revocations, redis } = parts;
    websocket::keep_frames_out_of_logs();
    settings.connections.in_all = edge::room_for_connections(settings.connections.in_all);
    let guard = Guard::new(&settings, context.clock.clone(), revocations, redis.is_some());
    if let Some(redis) = redis {
        rates::keep_reconciled(guard.counters.clone(), redis, &context.lifecycle);
    }
    let dispatcher = Dispatcher::new(Api::load()?, context, verifier, guard, settings);
    edge::serve(port, routes(context, dispatcher.api())?.with_state(dispatcher.clone()), dispatcher);
    Ok(())
}

/// Everything that the public port answers.
fn routes(context: &Context, api: &Api) -> Result<Router<Dispatcher>, ApiError> {
    let description = Bytes::from(openapi::document(api).to_string());
    let router = rest::routes(api)?
        .route("/", get(WELCOME))
        .route("/openapi.json", get(([(CONTENT_TYPE, json::MEDIA_TYPE)], description)))
        .route("/v1/ws", get(websocket::upgrade))
        .merge(health::routes(&context.lifecycle, api.service_names()).with_state(()))
        .merge(reflection::routes()?)
        .method_not_allowed_fallback(wrong_http_method)
        .fallback(grpc_or_not_found);
    Ok(router)
}

/// gRPC is known by its content type, so that an unknown RPC is refused in gRPC's own way.
async fn grpc_or_not_found(State(dispatcher): State<Dispatcher>, request: Request) -> Response {
    if grpc::is_grpc(request.headers()) {
        return grpc::serve(dispatcher, request).await.into_response();
    }
    let path = quoted(request.uri().path());
    error::response(&Reason::UnknownMethod.because(format!("There is no route {path}. `/openapi.json` lists them.")))
}

async fn wrong_http_method(method: Method) -> Response {
    let method = quoted(method.as_str());
    let message = format!("This route does not take {method}. The `Allow` header lists what it takes.");
    error::response(&Reason::WrongHttpMethod.because(message))
}
