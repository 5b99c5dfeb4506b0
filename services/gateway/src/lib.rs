//! Turnhall's gateway: gRPC, gRPC-Web, REST and WebSocket on one port.
//!
//! Nothing here knows an RPC by name but the table in `routing`. Each transport turns what it receives into a call to
//! `dispatch`, and the reply back into its own form.
//!
//! This crate is internal to Turnhall.

mod api;
mod body;
mod dispatch;
mod error;
mod framing;
mod grpc;
mod json;
mod openapi;
mod protobuf;
mod pulse;
mod reflection;
mod rest;
mod routing;
#[cfg(test)]
mod testing;
mod websocket;

use std::time::Duration;

use axum::Router;
use axum::extract::{Request, State};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use bytes::Bytes;
use http::header::{CONTENT_TYPE, RETRY_AFTER};
use http::{HeaderName, Method};
use tonic::Status;
use tower_http::cors::{AllowHeaders, AllowMethods, Any, CorsLayer};
use turnhall_runtime::auth::Verifier;
use turnhall_runtime::error::quoted;
use turnhall_runtime::{Context, Reason, health};

use crate::api::Api;
pub use crate::api::ApiError;
use crate::dispatch::Dispatcher;
pub use crate::pulse::keep_pulse;

const WELCOME: &str = "\
This is Turnhall, a server for turn-based board games.

  POST /v1/guests       sign in as a guest
  GET  /v1/game-types   see what can be played
  GET  /openapi.json    the whole REST API
  GET  /v1/ws           the same API, with its streams, over a WebSocket

This port also speaks gRPC, with reflection, and gRPC-Web.
";
const PREFLIGHT_LIFETIME: Duration = Duration::from_secs(7200);

/// Everything that the public port answers. Fails only if the routing table and the contracts disagree.
pub fn routes(context: &Context, verifier: Verifier) -> Result<Router, ApiError> {
    let api = Api::load()?;
    let description = Bytes::from(openapi::document(&api).to_string());
    let router = rest::routes(&api)?
        .route("/", get(WELCOME))
        .route("/openapi.json", get(([(CONTENT_TYPE, json::MEDIA_TYPE)], description)))
        .route("/v1/ws", get(websocket::upgrade))
        .merge(health::routes(&context.lifecycle, api.service_names()).with_state(()))
        .merge(reflection::routes()?)
        .method_not_allowed_fallback(wrong_http_method)
        .fallback(grpc_or_not_found)
        .layer(cors());
    Ok(router.with_state(Dispatcher::new(api, context, verifier)))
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

/// Any origin may call: a token is not a cookie, so a page can only send one that it was given.
fn cors() -> CorsLayer {
    let exposed: [HeaderName; 4] =
        [Status::GRPC_STATUS, Status::GRPC_MESSAGE, Status::GRPC_STATUS_DETAILS, RETRY_AFTER];
    CorsLayer::new()
        .allow_origin(Any)
        .allow_methods(AllowMethods::mirror_request())
        // A wildcard would not cover `authorization`.
        .allow_headers(AllowHeaders::mirror_request())
        .expose_headers(exposed)
        .max_age(PREFLIGHT_LIFETIME)
}
