//! Metrics for Prometheus. Code anywhere records them through the `metrics` crate.
//!
//! Two rules. A label's values come from the code, and never from a request. And a busy path keeps its handle, since
//! the macros look the metric up each time.

use std::fmt::Display;
use std::sync::OnceLock;
use std::time::Duration;

use axum::Router;
use axum::routing::get;
use http::StatusCode;
use http::header::CONTENT_TYPE;
use metrics::{Gauge, gauge};
use metrics_exporter_prometheus::{BuildError, Matcher, PrometheusBuilder, PrometheusHandle};
use tokio::task::spawn_blocking;

use super::process;
use crate::Lifecycle;

const MEDIA_TYPE: &str = "text/plain; version=0.0.4; charset=utf-8";
/// A histogram keeps each sample until it is tidied.
const TIDY_PAUSE: Duration = Duration::from_secs(1);
const POLL_PAUSE: Duration = Duration::from_secs(5);

// Each objective is the edge of a bucket: 50 ms for a move, and 1 s for a bot.
const CALL_SECONDS: &[f64] = &[0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0];
const THINKING_SECONDS: &[f64] = &[0.001, 0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95, 1.0, 1.25, 1.5, 2.0, 5.0, 10.0];
const WAITING_SECONDS: &[f64] = &[0.01, 0.1, 0.5, 1.0, 2.5, 5.0, 10.0, 20.0, 30.0, 60.0, 120.0, 300.0];
const RATING_POINTS: &[f64] = &[0.0, 10.0, 25.0, 50.0, 100.0, 200.0, 300.0, 400.0, 600.0, 800.0, 1600.0];

static RECORDER: OnceLock<Result<PrometheusHandle, String>> = OnceLock::new();

/// Starts recording, and returns what the metrics port answers. Call it first: a handle made earlier records nothing.
pub fn start(roles: &[&'static str], lifecycle: &Lifecycle) -> Result<Router, String> {
    let recorder = RECORDER.get_or_init(|| install().map_err(|error| error.to_string())).clone()?;
    lifecycle.repeat("tidying the metrics", TIDY_PAUSE, recorder.clone(), |recorder| {
        spawn_blocking(move || recorder.run_upkeep())
    });
    let labels = [("roles", roles.join(",")), ("version", env!("CARGO_PKG_VERSION").to_owned())];
    gauge!(description: "What this process is. Always 1", "turnhall_info", &labels).set(1);

    let ready = |&role| gauge!(description: "Whether this process is ready", "turnhall_ready", "role" => role);
    let ready: Vec<_> = roles.iter().map(ready).collect();
    let tasks = gauge!(description: "Async tasks that are alive", "turnhall_tasks");
    let lifecycle = lifecycle.clone();
    let scrape = async move || {
        ready.iter().for_each(|role| role.set(u8::from(lifecycle.obstacles().is_empty())));
        tasks.set(tokio::runtime::Handle::current().metrics().num_alive_tasks() as f64);
        let page = spawn_blocking(move || recorder.render() + &process::render()).await;
        page.map(|page| ([(CONTENT_TYPE, MEDIA_TYPE)], page)).map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)
    };
    Ok(Router::new().route("/metrics", get(scrape)))
}

fn install() -> Result<PrometheusHandle, BuildError> {
    let named = |prefix: &str| Matcher::Prefix(prefix.to_owned());
    PrometheusBuilder::new()
        .set_buckets(CALL_SECONDS)?
        .set_buckets_for_metric(named("turnhall_bot_"), THINKING_SECONDS)?
        .set_buckets_for_metric(named("turnhall_search_"), THINKING_SECONDS)?
        .set_buckets_for_metric(named("turnhall_match_wait"), WAITING_SECONDS)?
        .set_buckets_for_metric(named("turnhall_match_rating"), RATING_POINTS)?
        .install_recorder()
}

/// Sets gauges every few seconds, if metrics are on. While `read` fails they are NaN, and not what they last were.
pub fn poll<const N: usize, S, F, E>(
    lifecycle: &Lifecycle,
    gauges: [Gauge; N],
    state: S,
    read: impl Fn(S) -> F + Send + 'static,
) where
    S: Clone + Send + 'static,
    F: Future<Output = Result<[f64; N], E>> + Send,
    E: Display,
{
    if RECORDER.get().is_none() {
        return;
    }
    lifecycle.spawn_helper(async move {
        loop {
            // Only at debug level, since a store that is down logs that itself.
            let values = read(state.clone()).await.map_err(|error| tracing::debug!("a gauge is unknown: {error}"));
            gauges.iter().zip(values.unwrap_or([f64::NAN; N])).for_each(|(gauge, value)| gauge.set(value));
            tokio::time::sleep(POLL_PAUSE).await;
        }
    });
}

/// Counts as one on a gauge for as long as it lives.
pub(crate) struct Counted(Gauge);

impl Counted {
    pub fn on(gauge: &Gauge) -> Self {
        gauge.increment(1);
        Self(gauge.clone())
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.decrement(1);
    }
}
