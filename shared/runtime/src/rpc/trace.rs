//! W3C trace context, carried across every call and through the bot queue.

use std::collections::HashMap;

use http::HeaderValue;
use opentelemetry::propagation::TextMapPropagator;
use opentelemetry::trace::TraceContextExt;
use opentelemetry_sdk::propagation::TraceContextPropagator;
use tonic::Status;
use tracing::{Instrument, Span, field};
use tracing_opentelemetry::OpenTelemetrySpanExt;

use super::{Channel, Request, Response};

const TRACEPARENT: &str = "traceparent";

/// Runs an incoming call in a span that continues the caller's trace.
pub async fn accept(request: Request, next: Channel) -> Result<Response, Status> {
    let traceparent = request.headers().get(TRACEPARENT).and_then(|value| value.to_str().ok());
    let span = resume(request.uri().path().trim_start_matches('/'), traceparent.unwrap_or_default());
    async move { next.send(request).await }.instrument(span).await
}

/// Makes an outgoing call a child of the current span.
pub async fn forward(mut request: Request, next: Channel) -> Result<Response, Status> {
    if let Some(value) = current().and_then(|text| HeaderValue::try_from(text).ok()) {
        request.headers_mut().insert(TRACEPARENT, value);
    }
    next.send(request).await
}

/// The current span as a `traceparent`.
pub fn current() -> Option<String> {
    let mut carrier = HashMap::new();
    TraceContextPropagator::new().inject_context(&Span::current().context(), &mut carrier);
    carrier.remove(TRACEPARENT)
}

/// A span that continues the trace that `traceparent` names, or else starts one. The debug log gets a line for it.
pub fn resume(name: &str, traceparent: &str) -> Span {
    let span = tracing::info_span!(parent: None, "call", otel.name = name, trace_id = field::Empty);
    let carrier = HashMap::from([(TRACEPARENT.to_owned(), traceparent.to_owned())]);
    let parent = TraceContextPropagator::new().extract_with_context(&opentelemetry::Context::new(), &carrier);
    // This fails only where nothing collects spans.
    if span.set_parent(parent).is_ok() {
        span.record("trace_id", field::display(span.context().span().span_context().trace_id()));
    }
    span.in_scope(|| tracing::debug!("called"));
    span
}

#[cfg(test)]
mod tests {
    use tower::Layer;

    use super::*;
    use crate::rpc::{around, outbound};

    #[tokio::test]
    async fn a_nested_call_stays_in_the_callers_trace() {
        crate::telemetry::init();
        let echo = outbound(Channel::new(async |request: Request| {
            let traceparent = &request.headers()[TRACEPARENT];
            Ok(http::Response::builder().header(TRACEPARENT, traceparent).body(Default::default()).unwrap())
        }));
        let middle = around(accept).layer(Channel::new(move |_| echo.send(Request::default())));

        let sent = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";
        let request = http::Request::builder().header(TRACEPARENT, sent).body(Default::default()).unwrap();
        let reply = middle.send(request).await.unwrap();
        let seen = reply.headers()[TRACEPARENT].to_str().unwrap();
        assert_eq!(seen[..36], sent[..36], "the same trace");
        assert_ne!(seen[36..], sent[36..], "a span of its own");
    }
}
