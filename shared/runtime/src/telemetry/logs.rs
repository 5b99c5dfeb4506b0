//! The log, on standard error. A line that is written during a call names the call and its trace.

use std::fmt;
use std::io::IsTerminal;

use serde_json::{Map, Value};
use tracing::field::{Field, Visit};
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::field::RecordFields;
use tracing_subscriber::filter::{EnvFilter, FilterExt, LevelFilter, Targets};
use tracing_subscriber::fmt::format::{DefaultFields, Writer};
use tracing_subscriber::fmt::time::{FormatTime, SystemTime};
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields};
use tracing_subscriber::prelude::*;
use tracing_subscriber::registry::LookupSpan;

use super::TraceContext;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Text,
    /// One object on each line.
    Json,
}

/// Starts logging, filtered by `RUST_LOG`. Does nothing if the program has a subscriber already.
///
/// Without that variable, it shows the `debug` lines of the targets in `verbose` too.
pub fn start(format: Format, verbose: &[&str]) {
    // The Redis client warns at every retry of what the store logs once.
    let usual =
        verbose.iter().fold("warn,turnhall=info,redis=off".to_owned(), |usual, it| format!("{usual},{it}=debug"));
    let filter = EnvFilter::try_from_default_env().unwrap_or_else(|_| EnvFilter::new(usual));
    // sqlx warns of a URL parameter that it does not know, or a bad line of `.pgpass`, by quoting it, password and all.
    let discreet = Targets::new().with_default(Level::TRACE).with_target("sqlx_postgres::options", LevelFilter::OFF);
    let lines = tracing_subscriber::fmt::layer().with_writer(std::io::stderr);
    let lines = match format {
        Format::Text => lines.with_ansi(std::io::stderr().is_terminal()).with_target(false).fmt_fields(Text).boxed(),
        Format::Json => lines.event_format(Json).boxed(),
    };
    let started = tracing_subscriber::registry().with(lines.with_filter(filter.and(discreet))).try_init();
    if started.is_ok() && format == Format::Json {
        std::panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
    }
}

struct Text;

impl<'writer> FormatFields<'writer> for Text {
    fn format_fields<R: RecordFields>(&self, mut writer: Writer<'writer>, fields: R) -> fmt::Result {
        DefaultFields::new().format_fields(writer.by_ref(), fields)?;
        let Some((context, name)) = TraceContext::current_with_name() else { return Ok(()) };
        write!(writer, " span={name} trace_id={}", context.trace_id)
    }
}

struct Json;

impl<S: Subscriber + for<'a> LookupSpan<'a>, N: for<'a> FormatFields<'a> + 'static> FormatEvent<S, N> for Json {
    fn format_event(&self, _: &FmtContext<'_, S, N>, mut writer: Writer<'_>, event: &Event<'_>) -> fmt::Result {
        let (mut line, mut time) = (Object::default(), String::new());
        SystemTime.format_time(&mut Writer::new(&mut time))?;
        line.set("time", time);
        line.set("level", event.metadata().level().as_str());
        line.set("target", event.metadata().target());
        event.record(&mut line);
        if let Some((context, name)) = TraceContext::current_with_name() {
            line.set("span", name);
            line.set("trace_id", context.trace_id.to_string());
            line.set("span_id", context.span_id.to_string());
        }
        writeln!(writer, "{}", Value::Object(line.0))
    }
}

#[derive(Default)]
struct Object(Map<String, Value>);

impl Object {
    fn set(&mut self, name: &str, value: impl Into<Value>) {
        // A library that uses the `log` crate says in these fields where its line came from.
        if name == "log.target" || !name.starts_with("log.") {
            self.0.insert(name.trim_start_matches("log.").to_owned(), value.into());
        }
    }
}

impl Visit for Object {
    fn record_debug(&mut self, field: &Field, value: &dyn fmt::Debug) {
        self.set(field.name(), format!("{value:?}"));
    }

    fn record_str(&mut self, field: &Field, value: &str) {
        self.set(field.name(), value);
    }
}
