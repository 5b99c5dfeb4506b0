//! Spans, and the W3C trace context that ties them together across calls and through the bot queue.
//!
//! Every call has a trace id, for the log. Unless traces are exported that is all it has.
//!
//! This uses OpenTelemetry's API directly. Through `tracing-opentelemetry` a span costs several times as much, even when
//! nothing is exported.

use std::fmt;
use std::sync::OnceLock;

use opentelemetry::propagation::{Extractor, TextMapPropagator};
use opentelemetry::trace::{FutureExt, SpanBuilder, SpanContext, SpanKind, Status, TraceContextExt, TraceState};
use opentelemetry::{Context, KeyValue, SpanId, TraceFlags, TraceId, Value};
use opentelemetry_sdk::propagation::TraceContextPropagator;
use opentelemetry_sdk::trace::SdkTracer;

/// Set only if traces are exported.
pub(super) static TRACER: OnceLock<SdkTracer> = OnceLock::new();

/// A place in a trace. It is written as a `traceparent`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TraceContext {
    pub(super) trace_id: TraceId,
    pub(super) span_id: SpanId,
    sampled: bool,
}

/// A span's name, kept in its context for the log.
struct Name(&'static str);

struct Traceparent<'a>(&'a str);

impl Extractor for Traceparent<'_> {
    fn get(&self, key: &str) -> Option<&str> {
        (key == "traceparent").then_some(self.0)
    }

    fn keys(&self) -> Vec<&str> {
        vec!["traceparent"]
    }
}

impl TraceContext {
    pub fn current() -> Option<Self> {
        Self::current_with_name().map(|(context, _)| context)
    }

    pub(super) fn current_with_name() -> Option<(Self, &'static str)> {
        Context::map_current(|context| context.get().map(|Name(name)| (Self::of(context), *name)))
    }

    pub fn parse(traceparent: &str) -> Option<Self> {
        // The propagator would take a field of any length, or with a sign.
        let lengths = traceparent.split('-').take(4).filter(|field| !field.starts_with('+')).map(str::len);
        let extract = || TraceContextPropagator::new().extract_with_context(&Context::new(), &Traceparent(traceparent));
        lengths.eq([2, 32, 16, 2]).then(extract).filter(Context::has_active_span).as_ref().map(Self::of)
    }

    fn of(context: &Context) -> Self {
        let span = context.span();
        let ids = span.span_context();
        Self { trace_id: ids.trace_id(), span_id: ids.span_id(), sampled: ids.is_sampled() }
    }

    fn unsampled_root() -> Self {
        Self { trace_id: fastrand::u128(1..).into(), span_id: fastrand::u64(1..).into(), sampled: false }
    }

    fn as_parent(self) -> Context {
        let flags = TraceFlags::default().with_sampled(self.sampled);
        let parent = SpanContext::new(self.trace_id, self.span_id, flags, false, TraceState::NONE);
        Context::new().with_remote_span_context(parent)
    }
}

impl fmt::Display for TraceContext {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "00-{}-{}-{:02x}", self.trace_id, self.span_id, u8::from(self.sampled))
    }
}

/// A piece of work in a trace, which ends when it is dropped.
pub struct Span {
    context: Context,
    name: &'static str,
}

impl Span {
    /// A job from a queue. It continues the trace that `traceparent` names, or else starts one.
    pub fn job(name: &'static str, traceparent: &str) -> Self {
        Self::begin(name, SpanKind::Consumer, TraceContext::parse(traceparent))
    }

    /// A part of the current span, if that is being recorded.
    pub fn step(name: &'static str) -> Option<Self> {
        Self::child(|| name, SpanKind::Internal)
    }

    pub(crate) fn child(name: impl FnOnce() -> &'static str, kind: SpanKind) -> Option<Self> {
        let parent = TRACER.get().and_then(|_| TraceContext::current()).filter(|parent| parent.sampled)?;
        Some(Self::begin(name(), kind, Some(parent)))
    }

    pub(crate) fn begin(name: &'static str, kind: SpanKind, parent: Option<TraceContext>) -> Self {
        let Some(tracer) = TRACER.get() else { return Self::unrecorded(name, parent) };
        let parent = parent.map_or_else(Context::new, TraceContext::as_parent);
        let span = SpanBuilder::from_name(name).with_kind(kind).start_with_context(tracer, &parent);
        Self { context: parent.with_span(span).with_value(Name(name)), name }
    }

    /// A span that is not exported. It keeps its parent's ids, so that a trace stays whole across such a process.
    pub(crate) fn unrecorded(name: &'static str, parent: Option<TraceContext>) -> Self {
        Self { context: parent.unwrap_or_else(TraceContext::unsampled_root).as_parent().with_value(Name(name)), name }
    }

    pub(crate) fn context(&self) -> TraceContext {
        TraceContext::of(&self.context)
    }

    pub(crate) fn name(&self) -> &'static str {
        self.name
    }

    pub(crate) fn is_recorded(&self) -> bool {
        self.context.span().is_recording()
    }

    /// Sets an attribute. `value` is called only if the span is being recorded.
    pub fn set<V: Into<Value>>(&mut self, key: &'static str, value: impl FnOnce() -> V) {
        if self.is_recorded() {
            self.context.span().set_attribute(KeyValue::new(key, value()));
        }
    }

    pub fn fail(&mut self, cause: impl fmt::Display) {
        if self.is_recorded() {
            self.context.span().set_status(Status::error(cause.to_string()));
        }
    }

    /// Runs `work` in this span, so that its calls and log lines belong to the trace. The debug log gets a line for it.
    pub fn around<F: Future>(&self, work: F) -> impl Future<Output = F::Output> + use<F> {
        if tracing::enabled!(tracing::Level::DEBUG) {
            self.within(|| tracing::debug!("called"));
        }
        work.with_context(self.context.clone())
    }

    pub fn within<T>(&self, work: impl FnOnce() -> T) -> T {
        let _attached = self.context.clone().attach();
        work()
    }
}

impl Drop for Span {
    fn drop(&mut self) {
        if self.is_recorded() {
            self.context.span().end();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SENT: &str = "00-0af7651916cd43dd8448eb211c80319c-00ad6b7169203331-01";

    #[test]
    fn a_traceparent_is_read_as_the_standard_says() {
        let read = |text: &str| TraceContext::parse(text).map(|context| context.to_string());
        assert_eq!(read(SENT).unwrap(), SENT);
        assert_eq!(read(&SENT.replace("-01", "-02")).unwrap(), SENT.replace("-01", "-00"));
        assert_eq!(read(&format!("cc{}-more", &SENT[2..])).unwrap(), SENT);
        for bad in [
            String::new(),
            SENT.to_uppercase(),
            format!("{SENT}-more"),
            format!("ff{}", &SENT[2..]),
            SENT[..52].to_owned(),
            "00-1-1-01".to_owned(),
            SENT.replace("0af7", "+af7"),
            SENT.replace("0af7", "éf7"),
            SENT.replace(&SENT[3..35], &"0".repeat(32)),
            SENT.replace(&SENT[36..52], &"0".repeat(16)),
        ] {
            assert_eq!(read(&bad), None, "{bad}");
        }
    }
}
