//! Where the `OTEL_*` variables say that traces go. The SDK reads the rest of them itself.

use std::time::Duration;

use http::Uri;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
const SAMPLERS: [&str; 3] = ["always_on", "always_off", "traceidratio"];

#[derive(Debug, PartialEq)]
pub struct Collector {
    pub endpoint: Uri,
    pub speaks_grpc: bool,
    pub timeout: Duration,
}

impl Collector {
    /// `None` if traces are off. An error names the variable, and never quotes it: a URL may hold a password.
    pub fn named_by(variable: impl Fn(&str) -> Option<String>) -> Result<Option<Self>, String> {
        let is = |name, value| variable(name).is_some_and(|set| set.eq_ignore_ascii_case(value));
        if is("OTEL_SDK_DISABLED", "true") || is("OTEL_TRACES_EXPORTER", "none") {
            return Ok(None);
        }
        let otlp = |setting: &str| {
            let names = ["TRACES_", ""].map(|signal| format!("OTEL_EXPORTER_OTLP_{signal}{setting}"));
            names.into_iter().find_map(|name| Some((variable(&name)?, name)))
        };
        let Some((mut url, url_name)) = otlp("ENDPOINT") else { return Ok(None) };
        check_sampler(&variable)?;

        let speaks_grpc = match otlp("PROTOCOL") {
            Some((protocol, _)) if protocol.eq_ignore_ascii_case("grpc") => true,
            Some((protocol, name)) if !protocol.eq_ignore_ascii_case("http/protobuf") => {
                return Err(format!("{name} must be grpc or http/protobuf"));
            }
            _ => false,
        };
        if speaks_grpc && !url.contains("://") {
            let is_plain = otlp("INSECURE").is_some_and(|(set, _)| set.eq_ignore_ascii_case("true"));
            url.insert_str(0, if is_plain { "http://" } else { "https://" });
        }
        if !speaks_grpc && !url_name.contains("TRACES") {
            url = format!("{}/v1/traces", url.strip_suffix('/').unwrap_or(&url));
        }
        let endpoint = url.parse().ok().filter(|url: &Uri| matches!(url.scheme_str(), Some("http" | "https")));
        let endpoint = endpoint.ok_or_else(|| format!("{url_name} must look like http://HOST:PORT or https://HOST"))?;

        let read_timeout = |(millis, name): (String, _)| match millis.parse::<u32>() {
            Ok(0) => Ok(Duration::from_millis(u32::MAX.into())),
            Ok(millis) => Ok(Duration::from_millis(millis.into())),
            Err(_) => Err(format!("{name} must be a number of milliseconds")),
        };
        Ok(Some(Self { endpoint, speaks_grpc, timeout: otlp("TIMEOUT").map_or(Ok(DEFAULT_TIMEOUT), read_timeout)? }))
    }
}

/// The SDK would take a mistake in these to mean that every trace is wanted.
fn check_sampler(variable: impl Fn(&str) -> Option<String>) -> Result<(), String> {
    let Some(sampler) = variable("OTEL_TRACES_SAMPLER") else { return Ok(()) };
    if !SAMPLERS.contains(&sampler.strip_prefix("parentbased_").unwrap_or(&sampler)) {
        return Err(format!("OTEL_TRACES_SAMPLER must be one of {}, alone or after parentbased_", SAMPLERS.join(", ")));
    }
    let is_ratio = |text: String| text.parse().is_ok_and(|ratio: f64| (0.0..=1.0).contains(&ratio));
    if sampler.ends_with("ratio") && !variable("OTEL_TRACES_SAMPLER_ARG").is_none_or(is_ratio) {
        return Err("OTEL_TRACES_SAMPLER_ARG must be a number from 0 to 1".to_owned());
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_variables_mean_what_the_specification_says() {
        // `~` stands for `OTEL_EXPORTER_OTLP_`.
        for (variables, expected) in [
            ("~PROTOCOL=nonsense", "off"),
            ("~ENDPOINT=http://c OTEL_SDK_DISABLED=TRUE", "off"),
            ("~ENDPOINT=http://c OTEL_TRACES_EXPORTER=none", "off"),
            ("~ENDPOINT=http://c:4318 OTEL_SDK_DISABLED=false", "http http://c:4318/v1/traces 10s"),
            ("~ENDPOINT=https://c/otlp/ ~TIMEOUT=500", "http https://c/otlp/v1/traces 500ms"),
            ("~ENDPOINT=http://c ~TRACES_ENDPOINT=http://d/spans", "http http://d/spans 10s"),
            ("~ENDPOINT=http://c:4317 ~PROTOCOL=http/json ~TRACES_PROTOCOL=grpc", "grpc http://c:4317/ 10s"),
            ("~ENDPOINT=c:4317 ~PROTOCOL=grpc", "grpc https://c:4317/ 10s"),
            ("~ENDPOINT=c:4317 ~PROTOCOL=grpc ~INSECURE=true", "grpc http://c:4317/ 10s"),
            ("~ENDPOINT=c:4318", "~ENDPOINT must"),
            ("~TRACES_ENDPOINT=ftp://ada:secret@c", "~TRACES_ENDPOINT must"),
            ("~ENDPOINT=http://c ~PROTOCOL=http/json", "~PROTOCOL must"),
            ("~ENDPOINT=http://c ~TIMEOUT=5s", "~TIMEOUT must"),
            ("~ENDPOINT=http://c OTEL_TRACES_SAMPLER=some", "OTEL_TRACES_SAMPLER must"),
            (
                "~ENDPOINT=http://c OTEL_TRACES_SAMPLER=traceidratio OTEL_TRACES_SAMPLER_ARG=5",
                "OTEL_TRACES_SAMPLER_ARG",
            ),
        ] {
            let [variables, expected] = [variables, expected].map(|text| text.replace('~', "OTEL_EXPORTER_OTLP_"));
            let variable = |name: &str| {
                variables.split(' ').find_map(|set| Some(set.strip_prefix(name)?.strip_prefix('=')?.to_owned()))
            };
            let found = match Collector::named_by(variable) {
                Ok(None) => "off".to_owned(),
                Ok(Some(Collector { endpoint, speaks_grpc, timeout })) => {
                    format!("{} {endpoint} {timeout:?}", if speaks_grpc { "grpc" } else { "http" })
                }
                Err(problem) => problem,
            };
            assert!(found.starts_with(&expected) && !found.contains("secret"), "{variables}: {found}");
        }
    }
}
