//! gRPC, and gRPC-Web as a translation of it.

use std::convert::Infallible;

use bytes::Bytes;
use futures_util::{StreamExt, TryStreamExt, stream};
use http::HeaderMap;
use http::header::CONTENT_TYPE;
use http_body::Frame;
use http_body_util::StreamBody;
use tonic::Status;
use tonic::body::Body;
use tonic::metadata::GRPC_CONTENT_TYPE;
use tonic_web::GrpcWebLayer;
use tower::{Layer, ServiceExt, service_fn};
use turnhall_runtime::rpc::{Head, Replies, Request, Response};

use crate::body;
use crate::dispatch::{Call, Dispatcher};
use crate::framing::{self, ACCEPTED_ENCODINGS, PREFIX_LENGTH};

pub fn is_grpc(headers: &HeaderMap) -> bool {
    headers.get(CONTENT_TYPE).is_some_and(|media_type| media_type.as_bytes().starts_with(GRPC_CONTENT_TYPE.as_bytes()))
}

pub async fn serve(dispatcher: Dispatcher, request: axum::extract::Request) -> Response {
    let grpc = service_fn(move |request| answer(dispatcher.clone(), request));
    let Ok(response) = GrpcWebLayer::new().layer(grpc).oneshot(request).await;
    response
}

/// Answers with an error, in gRPC or gRPC-Web to match the request.
pub async fn refuse(request: axum::extract::Request, status: Status) -> Response {
    let grpc = service_fn(move |_: Request| std::future::ready(Ok::<Response, Infallible>(status.clone().into_http())));
    let Ok(response) = GrpcWebLayer::new().layer(grpc).oneshot(request).await;
    response
}

async fn answer(dispatcher: Dispatcher, request: Request) -> Result<Response, Infallible> {
    let is_encoded = request.headers().contains_key("grpc-encoding");
    let mut response = open(&dispatcher, request).await.map_or_else(Status::into_http, respond);
    if is_encoded {
        response.headers_mut().insert("grpc-accept-encoding", ACCEPTED_ENCODINGS);
    }
    Ok(response)
}

/// The replies, each in its frame.
async fn open(dispatcher: &Dispatcher, request: Request) -> Result<Replies<Bytes>, Status> {
    let (head, body) = request.into_parts();
    let rpc = dispatcher.api().find(head.uri.path().strip_prefix('/').unwrap_or_default())?;
    let (address, body) = body::read(dispatcher, &head, body, PREFIX_LENGTH + rpc.request_limit()).await?;
    let (message, encoding) = framing::unframe(&head.headers, body, rpc.request_limit())?;
    let call = Call { rpc: rpc.clone(), address, head: Head::read(&head.headers), message, encoding };
    let framed = |message: Bytes| framing::frame(&message);
    if rpc.streams() {
        return Ok(dispatcher.stream(&call).await?.map_ok(framed).boxed());
    }
    Ok(stream::iter([Ok(dispatcher.unary(&call, framed).await?)]).boxed())
}

fn respond(replies: Replies<Bytes>) -> Response {
    let frames = stream::unfold(Some(replies), async |replies| {
        let mut replies = replies?;
        Some(match replies.next().await {
            Some(Ok(message)) => (Ok(Frame::data(message)), Some(replies)),
            Some(Err(status)) => (trailers(&status), None),
            None => (trailers(&Status::ok("")), None),
        })
    });
    // gRPC-Web's translation may poll a body again after its end.
    let mut response = Response::new(Body::new(StreamBody::new(frames.fuse())));
    response.headers_mut().insert(CONTENT_TYPE, GRPC_CONTENT_TYPE);
    response
}

fn trailers(status: &Status) -> Result<Frame<Bytes>, Status> {
    let mut trailers = HeaderMap::new();
    status.add_header(&mut trailers)?;
    Ok(Frame::trailers(trailers))
}
