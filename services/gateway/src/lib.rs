//! Turnhall's gateway: gRPC, gRPC-Web, REST and WebSocket on one port.
//!
//! Nothing here knows an RPC by name but the table in `routing`. Each transport turns what it receives into a call to
//! `dispatch`, and the reply back into its own form.
//!
//! This crate is internal to Turnhall.

mod api;
mod body;
mod client;
mod dispatch;
mod edge;
mod encoding;
mod error;
mod framing;
mod grpc;
mod guard;
mod holder;
mod json;
mod metrics;
mod openapi;
mod page;
mod protobuf;
mod pulse;
mod rates;
mod reflection;
mod request;
mod rest;
mod routing;
mod settings;
mod shedder;
mod switches;
#[cfg(test)]
mod testing;
mod websocket;

use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use bytes::Bytes;
use http::Method;
use http::header::CONTENT_TYPE;
use tokio::net::TcpListener;
use turnhall_domain::rules::quote;
use turnhall_runtime::auth::Verifier;
use turnhall_runtime::{Context, Reason, health};
use turnhall_store::live::Redis;

use crate::api::Api;
pub use crate::api::ApiError;
use crate::dispatch::Dispatcher;
pub use crate::dispatch::Services;
use crate::guard::Guard;
pub use crate::guard::Revocations;
use crate::page::Page;
pub use crate::page::PageFiles;
pub use crate::pulse::Pulse;
pub use crate::rates::RateLimits;
pub use crate::settings::{Most, Origins, Proxies, Settings, Tls, TlsError};
pub use crate::switches::Switch;
pub use crate::websocket::Echo;

/// What the gateway is made from.
pub struct Parts {
    pub settings: Settings,
    pub services: Services,
    pub verifier: Verifier,
    /// Empty until [`Revocations::follow`] is called.
    pub revocations: Revocations,
    /// Sends nothing until [`Pulse::keep`] is called.
    pub pulse: Pulse,
    /// Without it, this replica counts its rate limits alone.
    pub redis: Option<Redis>,
    /// Handed in, so that a new page does not rebuild this crate.
    pub page: PageFiles,
    /// The routes of the workbench, whose files are served only with them.
    pub workbench: Option<Router>,
}

/// Starts serving the public port. Fails only if the routing table and the contracts disagree.
pub fn serve(port: TcpListener, context: &Context, parts: Parts) -> Result<(), ApiError> {
    let Parts { mut settings, services, verifier, revocations, pulse, redis, page, workbench } = parts;
    websocket::keep_frames_out_of_logs();
    settings.connections.in_all = edge::room_for_connections(settings.connections.in_all);
    let guard = Guard::new(&settings, context.clock.clone(), revocations, redis.is_some());
    if let Some(redis) = redis {
        rates::keep_reconciled(guard.counters.clone(), redis, &context.lifecycle);
    }
    let dispatcher =
        Dispatcher::new(Api::load()?, services, context.lifecycle.clone(), verifier, guard, pulse, settings);
    metrics::keep(&dispatcher);
    edge::serve(port, routes(context, dispatcher.api(), page, workbench)?.with_state(dispatcher.clone()), dispatcher);
    Ok(())
}

/// Everything that the public port answers.
fn routes(
    context: &Context,
    api: &Api,
    page: PageFiles,
    workbench: Option<Router>,
) -> Result<Router<Dispatcher>, ApiError> {
    let page = Arc::new(Page::new(page, workbench.is_some()));
    let description = Bytes::from(openapi::document(api).to_string());
    let router = rest::routes(api)?
        .route("/openapi.json", get(([(CONTENT_TYPE, json::MEDIA_TYPE)], description)))
        .route("/v1/ws", get(websocket::upgrade))
        .merge(health::routes(&context.lifecycle, api.service_names()).with_state(()))
        .merge(reflection::routes()?)
        .merge(workbench.unwrap_or_default().with_state(()))
        .method_not_allowed_fallback(wrong_http_method)
        .fallback(move |State(dispatcher), request| unrouted(dispatcher, page, request));
    Ok(router)
}

/// gRPC is known by its content type, so that an unknown RPC is refused in gRPC's own way.
async fn unrouted(dispatcher: Dispatcher, page: Arc<Page>, request: Request) -> Response {
    if grpc::is_grpc(request.headers()) {
        return grpc::serve(dispatcher, request).await.into_response();
    }
    if let Some(file) = page.answer(&request) {
        return file;
    }
    let path = quote(request.uri().path());
    error::response(&Reason::UnknownMethod.because(format!("There is no route {path}. `/openapi.json` lists them.")))
}

async fn wrong_http_method(method: Method) -> Response {
    let method = quote(method.as_str());
    let message = format!("This route does not take {method}. The `Allow` header lists what it takes.");
    error::response(&Reason::WrongHttpMethod.because(message))
}
