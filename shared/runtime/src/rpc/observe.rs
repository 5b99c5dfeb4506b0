//! Counts, times and traces incoming calls.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use metrics::{Counter, Histogram, counter, histogram};
use tonic::Code;

use super::method::Method;
use super::outcome::{self, CODES};
use super::{Service, trace};
use crate::telemetry::{Span, TraceContext};

/// A timeout sooner than this was the caller's own choice. It is no failure of the server's, so it raises no alarm.
const SHORTEST_FAIR_DEADLINE: Duration = Duration::from_secs(1);

/// The series of one method. Each is made at its first use, since most codes never occur.
struct Meter {
    role: &'static str,
    method: &'static str,
    calls: [OnceLock<Counter>; CODES.len()],
    failures: Counter,
    duration: Histogram,
}

/// A call in flight. It is counted when it is dropped, so one that its caller abandons counts too.
pub struct Observation<'a> {
    meter: &'a Meter,
    pub span: Span,
    start: Instant,
    code: Code,
}

pub struct Meters {
    at_gateway: bool,
    by_method: Vec<OnceLock<Box<Meter>>>,
}

impl Meters {
    pub fn new(at_gateway: bool) -> Self {
        Self { at_gateway, by_method: (0..Method::COUNT).map(|_| OnceLock::new()).collect() }
    }

    pub fn begin(&self, method: Method, parent: Option<TraceContext>) -> Observation<'_> {
        let meter = self.by_method[method.index()].get_or_init(|| Meter::new(method, self.at_gateway));
        Observation { meter, span: trace::accept(method, parent), start: Instant::now(), code: Code::Cancelled }
    }
}

impl Meter {
    fn new(method: Method, at_gateway: bool) -> Box<Self> {
        let role = if at_gateway { "gateway" } else { method.service().map_or("unknown", Service::name) };
        let method = method.short_name();
        Box::new(Self {
            role,
            method,
            calls: Default::default(),
            // Registered before any failure, since Prometheus sees no increase in a series that begins above zero.
            failures: counter!(
                description: "Calls that failed through the server's fault",
                "turnhall_rpc_failures_total", "role" => role
            ),
            duration: histogram!(
                description: "How long successful calls took. For a stream, its opening",
                "turnhall_rpc_duration_seconds", "role" => role, "method" => method
            ),
        })
    }

    fn record(&self, code: Code, taken: Duration) {
        let calls = self.calls[code as usize].get_or_init(|| {
            let labels = [("role", self.role), ("method", self.method), ("code", outcome::code_name(code))];
            counter!(description: "Calls that have ended", "turnhall_rpc_calls_total", &labels)
        });
        calls.increment(1);
        if code == Code::Ok {
            self.duration.record(taken);
        } else if outcome::is_failure(code) {
            self.failures.increment(1);
        }
    }
}

impl Observation<'_> {
    pub fn end(mut self, code: Code) {
        self.code = code;
    }
}

impl Drop for Observation<'_> {
    fn drop(&mut self) {
        let taken = self.start.elapsed();
        let was_given_up = self.code == Code::DeadlineExceeded && taken < SHORTEST_FAIR_DEADLINE;
        let code = if was_given_up { Code::Cancelled } else { self.code };
        self.meter.record(code, taken);
        self.span.set("turnhall.role", || self.meter.role);
        trace::describe(&mut self.span, code, outcome::is_failure(code));
    }
}

#[cfg(test)]
mod tests {
    use metrics_exporter_prometheus::PrometheusBuilder;

    use super::*;

    #[test]
    fn each_ending_is_counted_under_its_code_and_only_the_servers_faults_are_failures() {
        let recorder = PrometheusBuilder::new().build_recorder();
        let _recording = metrics::set_default_local_recorder(&recorder);
        let engine = Meters::new(false);
        let begin = |method: &str| engine.begin(Method::named(&format!("turnhall.v1.GameService/{method}")), None);
        for code in [Code::Ok, Code::NotFound, Code::Unavailable, Code::DeadlineExceeded] {
            begin("GetGame").end(code);
        }
        for method in ["MadeUp", "MadeUpToo"] {
            begin(method).end(Code::Ok);
        }
        drop(begin("GetGame"));

        let page = recorder.handle().render().replace("role=\"game-engine\"", "E").replace("GameService/GetGame", "G");
        let counts = page.lines().filter_map(|line| line.strip_prefix("turnhall_rpc_"));
        let mut counts: Vec<_> = counts.filter(|line| line.contains("_total") || line.contains("_count")).collect();
        counts.sort();
        let expected = [
            r#"calls_total{E,method="G",code="CANCELLED"} 2"#,
            r#"calls_total{E,method="G",code="NOT_FOUND"} 1"#,
            r#"calls_total{E,method="G",code="OK"} 1"#,
            r#"calls_total{E,method="G",code="UNAVAILABLE"} 1"#,
            r#"calls_total{role="unknown",method="unknown",code="OK"} 2"#,
            r#"duration_seconds_count{E,method="G"} 1"#,
            r#"duration_seconds_count{role="unknown",method="unknown"} 2"#,
            r#"failures_total{E} 1"#,
            r#"failures_total{role="unknown"} 0"#,
        ];
        assert_eq!(counts, expected);
    }
}
