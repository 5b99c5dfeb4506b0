//! REST: a route for each row of the routing table.

use std::sync::Arc;

use axum::Router;
use axum::extract::{FromRequestParts, RawPathParams, Request, State};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodFilter, on};
use http::header::CONTENT_TYPE;
use http::request::Parts;
use tonic::Status;
use turnhall_runtime::Reason;
use turnhall_runtime::rpc::Head;

use crate::api::{Api, ApiError, Rpc};
use crate::dispatch::{Call, Dispatcher};
use crate::encoding::Encoding;
use crate::{body, error, json};

pub fn routes(api: &Api) -> Result<Router<Dispatcher>, ApiError> {
    api.routed().try_fold(Router::new(), |router, (route, rpc)| {
        let verb = MethodFilter::try_from(route.verb.clone()).map_err(ApiError::new)?;
        let rpc = rpc.clone();
        let handler = async move |State(dispatcher): State<Dispatcher>, request: Request| {
            answer(dispatcher, rpc, request).await.unwrap_or_else(|status| error::response(&status))
        };
        Ok(router.route(route.path, on(verb, handler)))
    })
}

async fn answer(dispatcher: Dispatcher, rpc: Arc<Rpc>, request: Request) -> Result<Response, Status> {
    let (mut head, body) = request.into_parts();
    let (address, message) = body::read(&dispatcher, &head, body, rpc.request_limit()).await?;
    let encoding = Encoding::Json(parameters(&mut head).await?);
    let call = Call { rpc, address, head: Head::read(&head.headers), message, encoding };
    let reply = dispatcher.unary(&call, std::convert::identity).await?;
    Ok(([(CONTENT_TYPE, json::MEDIA_TYPE)], reply).into_response())
}

async fn parameters(head: &mut Parts) -> Result<Vec<(String, String)>, Status> {
    let path = RawPathParams::from_request_parts(head, &()).await;
    let path = path.map_err(|_| Reason::MalformedRequest.because("The path is not percent-encoded UTF-8."))?;
    let query = form_urlencoded::parse(head.uri.query().unwrap_or_default().as_bytes()).into_owned();
    Ok(path.iter().map(|(name, value)| (name.to_owned(), value.to_owned())).chain(query).collect())
}
