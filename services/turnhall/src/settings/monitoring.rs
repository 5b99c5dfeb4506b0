use std::net::SocketAddr;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use turnhall_runtime::telemetry::logs::Format;

#[derive(Args, Clone)]
pub struct Monitoring {
    /// A private address on which Prometheus can read /metrics
    #[arg(long, env = "TURNHALL_METRICS_LISTEN", value_name = "ADDRESS")]
    pub metrics_listen: Option<SocketAddr>,
    /// How the log is written
    #[arg(long, env = "TURNHALL_LOG_FORMAT", default_value = "text", value_parser = log_format(), value_name = "FORMAT")]
    pub log_format: Format,
}

fn log_format() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(["text", "json"]).map(|name| if name == "json" { Format::Json } else { Format::Text })
}
