//! Sends spans to a collector over OTLP.
//!
//! A call only puts its span in a bounded queue, which drops it when full. All the rest is done on other threads.

use std::error::Error;
use std::sync::Mutex;
use std::time::Duration;

use http::uri::Scheme;
use opentelemetry::KeyValue;
use opentelemetry::trace::TracerProvider;
use opentelemetry_http::hyper::HyperClient;
use opentelemetry_otlp::{Protocol, WithExportConfig, WithHttpConfig, WithTonicConfig};
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::error::{OTelSdkError, OTelSdkResult};
use opentelemetry_sdk::resource::{EnvResourceDetector, TelemetryResourceDetector};
use opentelemetry_sdk::trace::{SdkTracerProvider, SpanData, SpanExporter};
use tokio::runtime::{self, Runtime};
use tonic::transport::{ClientTlsConfig, Endpoint};

use super::FailureLog;
use super::collector::Collector;
use super::span::TRACER;
use super::variables::Variables;
use crate::{ids, outbound};

/// How long an exit waits for the collector to take the last spans.
const LONGEST_FLUSH: Duration = Duration::from_millis(500);

/// Exports this process's spans. Dropping it sends those that are left.
pub struct Exporter(SdkTracerProvider);

impl Exporter {
    /// Starts exporting if the `OTEL_*` variables name a collector, which need not be up. They outrank `service_name`.
    pub fn start(service_name: &str) -> Result<Option<Self>, String> {
        let mut variables = Variables::new(&variable);
        let collector = Collector::named_by(&mut variables);
        variables.warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
        let Some(collector) = collector? else { return Ok(None) };
        let provider = SdkTracerProvider::builder().with_sampler(collector.sampler.clone());
        let sender = Sender::to(collector).map_err(|error| format!("traces cannot be exported: {error}"))?;
        let provider = provider.with_batch_exporter(sender).with_resource(resource(service_name)).build();
        TRACER.get_or_init(|| provider.tracer("turnhall"));
        Ok(Some(Self(provider)))
    }
}

impl Drop for Exporter {
    fn drop(&mut self) {
        let _ = self.0.shutdown_with_timeout(LONGEST_FLUSH);
    }
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

fn resource(service_name: &str) -> Resource {
    let defaults = [
        KeyValue::new("service.name", service_name.to_owned()),
        KeyValue::new("service.namespace", "turnhall"),
        KeyValue::new("service.version", env!("CARGO_PKG_VERSION")),
        KeyValue::new("service.instance.id", ids::new_id()),
    ];
    Resource::builder_empty()
        .with_attributes(defaults)
        .with_detectors(&[Box::new(TelemetryResourceDetector), Box::new(EnvResourceDetector::new())])
        .with_attributes(variable("OTEL_SERVICE_NAME").map(|name| KeyValue::new("service.name", name)))
        .build()
}

#[derive(Debug)]
struct Sender {
    otlp: opentelemetry_otlp::SpanExporter,
    /// Separate from the server's runtime, and never dropped, since an export to a silent collector may outlast the
    /// server.
    runtime: &'static Runtime,
    failures: Mutex<FailureLog>,
}

impl Sender {
    fn to(Collector { endpoint, speaks_grpc, timeout, .. }: Collector) -> Result<Self, Box<dyn Error>> {
        let runtime =
            runtime::Builder::new_multi_thread().worker_threads(1).thread_name("otlp").enable_all().build()?;
        let runtime: &Runtime = Box::leak(Box::new(runtime));
        let _entered = runtime.enter();

        let is_secure = endpoint.scheme() == Some(&Scheme::HTTPS);
        let builder = opentelemetry_otlp::SpanExporter::builder();
        let otlp = if speaks_grpc {
            let mut endpoint = Endpoint::from(endpoint).connect_timeout(timeout).timeout(timeout);
            if is_secure {
                endpoint = endpoint.tls_config(ClientTlsConfig::new().with_native_roots().timeout(timeout))?;
            }
            builder.with_tonic().with_channel(endpoint.connect_lazy()).with_timeout(timeout).build()?
        } else {
            let connector = outbound::connector(is_secure)?;
            let client = HyperClient::new(connector, timeout, None);
            let builder = builder.with_http().with_http_client(client).with_protocol(Protocol::HttpBinary);
            builder.with_endpoint(endpoint.to_string()).with_timeout(timeout).build()?
        };
        Ok(Self { otlp, runtime, failures: Mutex::new(FailureLog::new("exporting traces")) })
    }
}

impl SpanExporter for Sender {
    /// The SDK calls this on a thread of its own, which may block.
    async fn export(&self, batch: Vec<SpanData>) -> OTelSdkResult {
        let outcome = self.runtime.block_on(self.otlp.export(batch));
        if let Ok(mut failures) = self.failures.lock() {
            failures.note(outcome.as_ref().map_err(|error| match error {
                OTelSdkError::InternalFailure(cause) => cause.clone(),
                other => other.to_string(),
            }));
        }
        outcome
    }

    fn set_resource(&mut self, resource: &Resource) {
        self.otlp.set_resource(resource);
    }
}
