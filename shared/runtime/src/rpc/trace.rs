//! A span at each end of a call, and the `traceparent` header between them.

use http::HeaderValue;
use opentelemetry::trace::SpanKind;
use tonic::Status;

use super::method::Method;
use super::{Channel, Request, Response, outcome};
use crate::telemetry::{Span, TraceContext};

const TRACEPARENT: http::HeaderName = http::HeaderName::from_static("traceparent");

/// The span of an incoming call, which continues the caller's trace.
pub fn accept(request: &Request, method: Method) -> Span {
    let parent = request.headers().get(TRACEPARENT).and_then(|value| TraceContext::parse(value.to_str().ok()?));
    if parent.is_none() && method.is_poll() {
        return Span::unrecorded(method.full_name(), None);
    }
    Span::begin(method.full_name(), SpanKind::Server, parent)
}

/// Makes an outgoing call a child of the current span.
pub async fn forward(mut request: Request, next: Channel) -> Result<Response, Status> {
    let Some(current) = TraceContext::current() else { return next.send(request).await };
    let mut span = Span::child(|| Method::of(&request).full_name(), SpanKind::Client);
    if let Ok(value) = HeaderValue::try_from(span.as_ref().map_or(current, Span::context).to_string()) {
        request.headers_mut().insert(TRACEPARENT, value);
    }
    let reply = next.send(request).await;
    if let Some(span) = &mut span {
        describe(span, outcome::code_of(&reply));
    }
    reply
}

/// Gives a call's span the attributes that OpenTelemetry's conventions ask for. None holds anything that a user wrote.
pub fn describe(span: &mut Span, code: tonic::Code) {
    if !span.is_recorded() {
        return;
    }
    let (service, method) = span.name().split_once('/').unwrap_or_default();
    span.set("rpc.system", || "grpc");
    span.set("rpc.service", || service);
    span.set("rpc.method", || method);
    span.set("rpc.grpc.status_code", || code as i64);
    if outcome::is_failure(code) {
        span.fail(outcome::code_name(code));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rpc::outbound;

    #[tokio::test]
    async fn with_no_exporter_a_callers_context_is_passed_on_and_any_other_call_gets_a_trace_of_its_own() {
        let echo = outbound(Channel::new(async |request: Request| {
            let traceparent = &request.headers()[TRACEPARENT];
            Ok(http::Response::builder().header(TRACEPARENT, traceparent).body(Default::default()).unwrap())
        }));
        let passed_on = async |sent: &str| {
            let request = http::Request::builder().header(TRACEPARENT, sent).body(Default::default()).unwrap();
            let reply = accept(&request, Method::of(&request)).around(echo.send(Request::default())).await.unwrap();
            reply.headers()[TRACEPARENT].to_str().unwrap().to_owned()
        };
        let sent = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";
        assert_eq!(passed_on(sent).await, sent);
        let fresh = [passed_on("").await, passed_on("nonsense").await].map(|text| TraceContext::parse(&text).unwrap());
        assert_ne!(fresh[0], fresh[1]);
    }
}
