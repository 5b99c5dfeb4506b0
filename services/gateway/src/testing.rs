//! A dispatcher whose services are one function.

use std::convert::Infallible;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use http_body::Frame;
use http_body_util::StreamBody;
use turnhall_runtime::auth::Verifier;
use turnhall_runtime::rpc::{Channel, Peers, Request, Response};
use turnhall_runtime::{Clock, Context, Lifecycle};

use crate::api::Api;
use crate::dispatch::Dispatcher;
use crate::framing::frame;
use crate::guard::Guard;
use crate::holder::Holder;
use crate::settings::{Most, Settings};

pub fn address() -> Holder {
    Holder::address([192, 0, 2, 1].into())
}

pub fn dispatcher(answer: impl Fn(Request) -> Response + Send + Sync + 'static) -> Dispatcher {
    dispatcher_of(Channel::new(move |request| std::future::ready(Ok(answer(request)))), "default")
}

pub fn dispatcher_of(services: Channel, rate_limits: &str) -> Dispatcher {
    let peers = Peers::new(None, |_| services.clone());
    let context = Context { clock: Clock::manual(), lifecycle: Lifecycle::default(), peers };
    let settings = Settings {
        rate_limits: rate_limits.parse().unwrap(),
        trusted_proxies: Default::default(),
        origins: "any".parse().unwrap(),
        tls: None,
        connections: Most::new(1000, 1000),
        streams: Most::new(100_000, 1000),
        handshake_timeout: Duration::from_secs(10),
        client_timeout: Duration::from_secs(60),
    };
    let guard = Guard::new(&settings, context.clock.clone(), Default::default(), false);
    Dispatcher::new(Api::load().unwrap(), &context, Verifier::new(&[], context.clock.clone()), guard, settings)
}

/// A response that sends these messages and succeeds.
pub fn reply(messages: impl IntoIterator<Item = Vec<u8>, IntoIter: Send + 'static>) -> Response {
    let trailers = http::HeaderMap::from_iter([(tonic::Status::GRPC_STATUS, 0.into())]);
    let frames = messages.into_iter().map(|message| Frame::data(frame(&message))).chain([Frame::trailers(trailers)]);
    Response::new(tonic::body::Body::new(StreamBody::new(stream::iter(frames).map(Ok::<_, Infallible>))))
}

/// A response that stays open and sends nothing.
pub fn silence() -> Response {
    Response::new(tonic::body::Body::new(StreamBody::new(stream::pending::<Result<Frame<bytes::Bytes>, Infallible>>())))
}
