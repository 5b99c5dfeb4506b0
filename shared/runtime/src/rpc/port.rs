//! The one way into a service.

use std::sync::Arc;

use bytes::Bytes;
use futures_util::future::BoxFuture;
use http::header::AUTHORIZATION;
use http::{HeaderMap, HeaderValue};
use parking_lot::RwLock;
use tokio::time::Instant;
use tonic::Status;
use turnhall_domain::time::Moment;

use super::{Answer, Format, Method, deadline, trace};
use crate::Reason;
use crate::auth::Caller;
use crate::telemetry::TraceContext;

/// What a caller says of a call, besides its request.
#[derive(Clone)]
pub struct Head {
    pub authorization: Option<HeaderValue>,
    pub deadline: Instant,
    pub trace: Option<TraceContext>,
}

impl Head {
    /// With the longest deadline that any call has, and no trace.
    pub fn new(authorization: Option<HeaderValue>) -> Self {
        Self { authorization, deadline: Instant::now() + deadline::LONGEST, trace: None }
    }

    /// No other header reaches a service.
    pub fn read(headers: &HeaderMap) -> Self {
        let authorization = headers.get(AUTHORIZATION).cloned();
        Self { authorization, deadline: deadline::asked_in(headers), trace: trace::parent_in(headers) }
    }
}

#[derive(Clone)]
pub struct Call {
    pub method: Method,
    pub head: Head,
    /// In protobuf.
    pub request: Bytes,
    /// Of the replies.
    pub format: Format,
    /// The player whose token this process has checked already. It never crosses a socket.
    pub caller: Option<Caller>,
    /// The client's address, where the service needs it.
    pub address: Option<String>,
    /// Calls with the same value prefer the same replica, for its cache.
    pub affinity: Option<u64>,
    /// When a move reached the gateway.
    pub arrival: Option<Moment>,
}

impl Call {
    pub fn new(method: Method, head: Head, request: Bytes, format: Format) -> Self {
        Self { method, head, request, format, caller: None, address: None, affinity: None, arrival: None }
    }
}

type Answering = BoxFuture<'static, Result<Answer, Status>>;

/// Something that answers calls. Cheap to clone.
#[derive(Clone)]
pub struct Port(Arc<dyn Fn(Call) -> Answering + Send + Sync>);

impl Port {
    pub fn new<F>(answer: impl Fn(Call) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<Answer, Status>> + Send + 'static,
    {
        Self(Arc::new(move |call| Box::pin(answer(call))))
    }

    /// Makes a call as part of the current trace.
    pub async fn call(&self, mut call: Call) -> Result<Answer, Status> {
        let outgoing = trace::Outgoing::begin(call.method);
        call.head.trace = outgoing.context;
        let answer = self.deliver(call).await;
        outgoing.end(answer.as_ref().map_or_else(Status::code, |_| tonic::Code::Ok));
        answer
    }

    /// Hands on a call that has come from elsewhere.
    pub(super) fn deliver(&self, call: Call) -> Answering {
        (self.0)(call)
    }
}

/// A place for a service that has yet to start, so that services in one process can be handed each other.
#[derive(Clone, Default)]
pub struct Slot(Arc<RwLock<Option<Port>>>);

impl Slot {
    /// Answers `STARTING_UP` while no service is plugged in.
    pub fn port(&self) -> Port {
        let service = self.0.clone();
        Port(Arc::new(move |call| match &*service.read() {
            Some(service) => service.deliver(call),
            None => Box::pin(async { Err(Reason::StartingUp.because("The service is still starting. Try again.")) }),
        }))
    }

    pub fn plug_in(&self, service: Port) {
        *self.0.write() = Some(service);
    }

    pub fn unplug(&self) {
        *self.0.write() = None;
    }
}
