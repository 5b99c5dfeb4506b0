//! Where the `OTEL_*` variables say that traces go, and which. The SDK reads the rest of them itself.

use std::time::Duration;

use http::Uri;
use opentelemetry_sdk::trace::Sampler;

use super::variables::Variables;

const DEFAULT_TIMEOUT_MILLIS: u32 = 10_000;
const SAMPLERS: [&str; 6] = [
    "parentbased_always_on",
    "parentbased_always_off",
    "parentbased_traceidratio",
    "always_on",
    "always_off",
    "traceidratio",
];

pub struct Collector {
    pub endpoint: Uri,
    pub speaks_grpc: bool,
    pub timeout: Duration,
    pub sampler: Sampler,
}

impl Collector {
    /// `None` if traces are off. Only the endpoint can be an error, since it has no default to use instead.
    pub fn named_by(variables: &mut Variables) -> Result<Option<Self>, String> {
        if variables.is_true(&["OTEL_SDK_DISABLED"]) {
            return Ok(None);
        }
        let endpoints = ["OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", "OTEL_EXPORTER_OTLP_ENDPOINT"];
        let Some((mut url, url_name)) = variables.text(&endpoints) else { return Ok(None) };
        if variables.choice(&["OTEL_TRACES_EXPORTER"], &["otlp", "none"]) == Some("none") {
            return Ok(None);
        }

        let speaks_grpc = variables.choice(&otlp("PROTOCOL"), &["http/protobuf", "grpc"]) == Some("grpc");
        if speaks_grpc && !url.contains("://") {
            url.insert_str(0, if variables.is_true(&otlp("INSECURE")) { "http://" } else { "https://" });
        }
        if !speaks_grpc && !url_name.contains("TRACES") {
            url = format!("{}/v1/traces", url.strip_suffix('/').unwrap_or(&url));
        }
        let endpoint = url.parse().ok().filter(|url: &Uri| matches!(url.scheme_str(), Some("http" | "https")));
        let endpoint = endpoint.ok_or_else(|| format!("{url_name} must look like http://HOST:PORT or https://HOST"))?;

        // Read only for its warning, since spans are never compressed.
        variables.choice(&otlp("COMPRESSION"), &["none"]);
        let millis = match variables.parsed(&otlp("TIMEOUT"), "a number of milliseconds", |text| text.parse().ok()) {
            Some(0) => u32::MAX,
            millis => millis.unwrap_or(DEFAULT_TIMEOUT_MILLIS),
        };
        let timeout = Duration::from_millis(millis.into());
        Ok(Some(Self { endpoint, speaks_grpc, timeout, sampler: sampler(variables) }))
    }
}

/// The two names of an exporter's setting. The one for traces outranks the other.
fn otlp(setting: &str) -> [String; 2] {
    ["TRACES_", ""].map(|signal| format!("OTEL_EXPORTER_OTLP_{signal}{setting}"))
}

/// The SDK would read these too, but only in lower case, and would pass over a mistake in silence.
fn sampler(variables: &mut Variables) -> Sampler {
    let name = variables.choice(&["OTEL_TRACES_SAMPLER"], &SAMPLERS).unwrap_or(SAMPLERS[0]);
    let root = match name.trim_start_matches("parentbased_") {
        "always_on" => Sampler::AlwaysOn,
        "always_off" => Sampler::AlwaysOff,
        _ => {
            let ratio = |text: &str| text.parse().ok().filter(|ratio: &f64| (0.0..=1.0).contains(ratio));
            let ratio = variables.parsed(&["OTEL_TRACES_SAMPLER_ARG"], "a number from 0 to 1", ratio);
            Sampler::TraceIdRatioBased(ratio.unwrap_or(1.0))
        }
    };
    if name.starts_with("parentbased_") { Sampler::ParentBased(Box::new(root)) } else { root }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What the variables come to, and those that are warned of. `~` stands for `OTEL_EXPORTER_OTLP_`.
    fn read(set: &str) -> (String, String) {
        let set = set.replace('~', "OTEL_EXPORTER_OTLP_");
        let lookup =
            |name: &str| set.split(' ').find_map(|set| Some(set.strip_prefix(name)?.strip_prefix('=')?.to_owned()));
        let mut variables = Variables::new(&lookup);
        let found = match Collector::named_by(&mut variables) {
            Ok(None) => "off".to_owned(),
            Ok(Some(Collector { endpoint, speaks_grpc, timeout, sampler })) => {
                format!("{} {endpoint} {timeout:?} {sampler:?}", if speaks_grpc { "grpc" } else { "http" })
            }
            Err(problem) => problem,
        };
        let warned: Vec<_> = variables.warnings.iter().filter_map(|warning| warning.split(' ').next()).collect();
        [found, warned.join(" ")].map(|text| text.replace("OTEL_EXPORTER_OTLP_", "~")).into()
    }

    #[test]
    fn the_variables_mean_what_the_specification_says() {
        for (variables, expected) in [
            ("~PROTOCOL=nonsense", "off"),
            ("~ENDPOINT=http://c OTEL_SDK_DISABLED=TRUE", "off"),
            ("~ENDPOINT=http://c OTEL_TRACES_EXPORTER=None", "off"),
            ("~ENDPOINT=http://c:4318 OTEL_SDK_DISABLED=false", "http http://c:4318/v1/traces 10s"),
            ("~ENDPOINT=https://c/otlp/ ~TIMEOUT=500", "http https://c/otlp/v1/traces 500ms"),
            ("~ENDPOINT=http://c ~TRACES_ENDPOINT=http://d/spans", "http http://d/spans 10s"),
            ("~ENDPOINT=http://c:4317 ~PROTOCOL=http/json ~TRACES_PROTOCOL=grpc", "grpc http://c:4317/ 10s"),
            ("~ENDPOINT=c:4317 ~PROTOCOL=GRPC", "grpc https://c:4317/ 10s"),
            ("~ENDPOINT=c:4317 ~PROTOCOL=grpc ~INSECURE=True", "grpc http://c:4317/ 10s"),
            ("~ENDPOINT=http://c OTEL_TRACES_SAMPLER=ALWAYS_OFF", "10s AlwaysOff"),
            (
                "~ENDPOINT=http://c OTEL_TRACES_SAMPLER=ParentBased_TraceIdRatio OTEL_TRACES_SAMPLER_ARG=0.25",
                "10s ParentBased(TraceIdRatioBased(0.25))",
            ),
            ("~ENDPOINT=c:4318", "~ENDPOINT must"),
            ("~TRACES_ENDPOINT=ftp://ada:secret@c", "~TRACES_ENDPOINT must"),
        ] {
            let (found, warned) = read(variables);
            assert!(found.contains(expected) && !found.contains("secret"), "{variables}: {found}");
            assert_eq!(warned, "", "{variables}");
        }
    }

    #[test]
    fn a_value_that_is_not_understood_is_warned_of_and_counts_as_unset() {
        for (rest, mistake) in [
            ("", "OTEL_TRACES_SAMPLER=some"),
            ("", "OTEL_TRACES_SAMPLER=jaeger_remote"),
            ("OTEL_TRACES_SAMPLER=traceidratio", "OTEL_TRACES_SAMPLER_ARG=5"),
            ("", "OTEL_TRACES_EXPORTER=zipkin"),
            ("", "OTEL_SDK_DISABLED=yes"),
            ("", "~PROTOCOL=http/json"),
            ("~PROTOCOL=grpc", "~TRACES_PROTOCOL=nonsense"),
            ("", "~COMPRESSION=gzip"),
            ("", "~TIMEOUT=5s"),
        ] {
            let (without, _) = read(&format!("~ENDPOINT=http://c {rest}"));
            let name = mistake.split('=').next().unwrap().to_owned();
            assert_eq!(read(&format!("~ENDPOINT=http://c {rest} {mistake}")), (without, name));
        }
    }
}
