//! Spans, and the W3C trace context that ties them together across calls and through the bot queue.
//!
//! Every call has a trace id, for the log. Unless traces are exported that is all it has, and nothing is allocated.

use std::fmt;
use std::sync::OnceLock;

use opentelemetry::trace::{Span as _, SpanBuilder, SpanContext, SpanKind, Status, TraceContextExt, TraceState};
use opentelemetry::{Context, KeyValue, SpanId, TraceFlags, TraceId, Value};
use opentelemetry_sdk::trace::SdkTracer;

/// Set only if traces are exported.
pub(super) static TRACER: OnceLock<SdkTracer> = OnceLock::new();

tokio::task_local! {
    /// The span that the task is in, and its name.
    static CURRENT: (TraceContext, &'static str);
}

/// A place in a trace. It is written as a `traceparent`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TraceContext {
    pub(super) trace_id: TraceId,
    pub(super) span_id: SpanId,
    sampled: bool,
}

impl TraceContext {
    pub fn current() -> Option<Self> {
        Self::current_with_name().map(|(context, _)| context)
    }

    pub(super) fn current_with_name() -> Option<(Self, &'static str)> {
        CURRENT.try_with(|current| *current).ok()
    }

    pub fn parse(traceparent: &str) -> Option<Self> {
        let mut fields = traceparent.split('-');
        let mut hex = |digits: usize| {
            let is_hex = |field: &&str| field.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
            u128::from_str_radix(fields.next().filter(|field| field.len() == digits).filter(is_hex)?, 16).ok()
        };
        let (version, trace_id, span_id, flags) = (hex(2)?, hex(32)?, hex(16)? as u64, hex(2)?);
        // A later version may add fields.
        let is_valid = version != 0xff && trace_id != 0 && span_id != 0 && (version > 0 || fields.next().is_none());
        is_valid.then(|| Self { trace_id: trace_id.into(), span_id: span_id.into(), sampled: flags & 1 == 1 })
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
    context: TraceContext,
    name: &'static str,
    recording: Option<Box<opentelemetry_sdk::trace::Span>>,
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
        let ids = span.span_context();
        let context = TraceContext { trace_id: ids.trace_id(), span_id: ids.span_id(), sampled: ids.is_sampled() };
        Self { context, name, recording: span.is_recording().then(|| Box::new(span)) }
    }

    /// It stands in its parent's place, so that a trace stays whole across a process that exports nothing.
    pub(crate) fn unrecorded(name: &'static str, parent: Option<TraceContext>) -> Self {
        Self { context: parent.unwrap_or_else(TraceContext::unsampled_root), name, recording: None }
    }

    pub(crate) fn context(&self) -> TraceContext {
        self.context
    }

    pub(crate) fn name(&self) -> &'static str {
        self.name
    }

    pub(crate) fn is_recorded(&self) -> bool {
        self.recording.is_some()
    }

    /// Sets an attribute. `value` is called only if the span is being recorded.
    pub fn set<V: Into<Value>>(&mut self, key: &'static str, value: impl FnOnce() -> V) {
        if let Some(span) = &mut self.recording {
            span.set_attribute(KeyValue::new(key, value()));
        }
    }

    pub fn fail(&mut self, cause: impl fmt::Display) {
        if let Some(span) = &mut self.recording {
            span.set_status(Status::error(cause.to_string()));
        }
    }

    /// Runs `work` in this span, so that its calls and log lines belong to the trace. The debug log gets a line for it.
    pub fn around<F: Future>(&self, work: F) -> impl Future<Output = F::Output> + use<F> {
        if tracing::enabled!(tracing::Level::DEBUG) {
            self.within(|| tracing::debug!("called"));
        }
        CURRENT.scope((self.context, self.name), work)
    }

    pub fn within<T>(&self, work: impl FnOnce() -> T) -> T {
        CURRENT.sync_scope((self.context, self.name), work)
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
            SENT.replace("0af7", "+af7"),
            SENT.replace("0af7", "éf7"),
            SENT.replace(&SENT[3..35], &"0".repeat(32)),
            SENT.replace(&SENT[36..52], &"0".repeat(16)),
        ] {
            assert_eq!(read(&bad), None, "{bad}");
        }
    }
}
