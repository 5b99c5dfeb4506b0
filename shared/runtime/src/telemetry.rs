//! Logs and trace context.

use std::fmt::Display;
use std::io::IsTerminal;

use opentelemetry::trace::TracerProvider;
use opentelemetry_sdk::trace::SdkTracerProvider;
use tracing::Level;
use tracing_subscriber::filter::{EnvFilter, FilterExt, LevelFilter, Targets};
use tracing_subscriber::prelude::*;

/// Logs to standard error, filtered by `RUST_LOG`, and gives every call a trace context.
/// Does nothing if the program has a subscriber already.
pub fn init() {
    let filter = EnvFilter::try_from_default_env().unwrap_or_else(|_| EnvFilter::new("warn,turnhall=info"));
    // sqlx warns of a URL parameter that it does not know, or a bad line of `.pgpass`, by quoting it, password and all.
    let discreet = Targets::new().with_default(Level::TRACE).with_target("sqlx_postgres::options", LevelFilter::OFF);
    let logs = tracing_subscriber::fmt::layer()
        .with_writer(std::io::stderr)
        .with_ansi(std::io::stderr().is_terminal())
        .with_target(false)
        .with_filter(filter.and(discreet));
    let traces = tracing_opentelemetry::layer()
        .with_tracer(SdkTracerProvider::builder().build().tracer("turnhall"))
        .with_location(false)
        .with_threads(false)
        .with_tracked_inactivity(false)
        .with_filter(Targets::new().with_target("turnhall", Level::INFO));
    let _ = tracing_subscriber::registry().with(logs).with(traces).try_init();
}

/// Logs when something that is retried begins to fail and when it works again, rather than at every try.
pub struct Trouble {
    subject: &'static str,
    failing: bool,
}

impl Trouble {
    pub fn new(subject: &'static str) -> Self {
        Self { subject, failing: false }
    }

    /// Notes how one try went.
    pub fn note<T, E: Display>(&mut self, outcome: Result<T, E>) -> Option<T> {
        match (&outcome, self.failing) {
            (Err(error), false) => tracing::warn!("{} is failing, and will be tried again: {error}", self.subject),
            (Ok(_), true) => tracing::info!("{} works again", self.subject),
            _ => {}
        }
        self.failing = outcome.is_err();
        outcome.ok()
    }
}
