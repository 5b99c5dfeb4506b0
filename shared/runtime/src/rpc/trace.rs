//! A span at each end of a call, and the `traceparent` header between them.

use http::{HeaderMap, HeaderValue};
use opentelemetry::trace::SpanKind;
use tonic::{Code, Status};

use super::method::Method;
use super::{Channel, Request, Response, deadline, outcome};
use crate::telemetry::{Span, TraceContext};

const TRACEPARENT: http::HeaderName = http::HeaderName::from_static("traceparent");

pub fn parent_in(headers: &HeaderMap) -> Option<TraceContext> {
    TraceContext::parse(headers.get(TRACEPARENT)?.to_str().ok()?)
}

/// The span of an incoming call, which continues the caller's trace.
pub fn accept(method: Method, parent: Option<TraceContext>) -> Span {
    if parent.is_none() && method.contract().is_poll {
        return Span::unrecorded(method.full_name(), None);
    }
    Span::begin(method.full_name(), SpanKind::Server, parent)
}

/// An outgoing call, as a child of the current span.
pub struct Outgoing {
    span: Option<Span>,
    /// The parent for the other end's span.
    pub context: Option<TraceContext>,
}

impl Outgoing {
    pub fn begin(method: Method) -> Self {
        let mut span = Span::child(|| method.full_name(), SpanKind::Client);
        if let (Some(span), Some(service)) = (&mut span, method.service()) {
            // The convention allows the name of a group of servers. The replica is chosen later.
            span.set("server.address", || service.name());
        }
        Self { context: span.as_ref().map(Span::context).or_else(TraceContext::current), span }
    }

    pub fn end(self, code: Code) {
        if let Some(mut span) = self.span {
            describe(&mut span, code, code != Code::Ok);
        }
    }
}

/// Sends a gRPC request with the current trace and deadline.
pub async fn forward(mut request: Request, next: Channel) -> Result<Response, Status> {
    let outgoing = Outgoing::begin(Method::of(&request));
    let traceparent = outgoing.context.and_then(|context| HeaderValue::try_from(context.to_string()).ok());
    request.headers_mut().extend(traceparent.map(|value| (TRACEPARENT, value)));
    let reply = deadline::forward(request, &next).await;
    outgoing.end(outcome::code_of(&reply));
    reply
}

/// Gives a call's span the attributes of OpenTelemetry's stable RPC conventions. None holds anything that a user wrote.
///
/// For a client any code but `OK` is an error, and for a server only its own faults are.
pub fn describe(span: &mut Span, code: Code, is_error: bool) {
    if !span.is_recorded() {
        return;
    }
    let (method, code) = (span.name(), outcome::code_name(code));
    span.set("rpc.system.name", || "grpc");
    span.set("rpc.method", || if method.contains('/') { method } else { "_OTHER" });
    span.set("rpc.status_code", || code);
    if is_error {
        span.set("error.type", || code);
        span.fail(code);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn with_no_exporter_a_callers_context_is_passed_on_and_any_other_call_gets_a_trace_of_its_own() {
        let echo = Channel::new(async |request: Request| {
            let traceparent = &request.headers()[TRACEPARENT];
            Ok(http::Response::builder().header(TRACEPARENT, traceparent).body(Default::default()).unwrap())
        });
        let passed_on = async |sent: &str| {
            let span = accept(Method::named(""), TraceContext::parse(sent));
            let reply = span.around(forward(Request::default(), echo.clone())).await.unwrap();
            reply.headers()[TRACEPARENT].to_str().unwrap().to_owned()
        };
        let sent = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";
        assert_eq!(passed_on(sent).await, sent);
        let fresh = [passed_on("").await, passed_on("nonsense").await].map(|text| TraceContext::parse(&text).unwrap());
        assert_ne!(fresh[0], fresh[1]);
    }
}
