//! A small OTLP receiver, for both protocols on one port.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::routing::post;
use bytes::Bytes;
use http::HeaderMap;
use opentelemetry_proto::tonic::collector::trace::v1::trace_service_server::{TraceService, TraceServiceServer};
use opentelemetry_proto::tonic::collector::trace::v1::{ExportTraceServiceRequest, ExportTraceServiceResponse};
use opentelemetry_proto::tonic::common::v1::KeyValue;
use opentelemetry_proto::tonic::common::v1::any_value::Value;
use opentelemetry_proto::tonic::trace::v1::span::SpanKind;
use prost::Message;
use rustls::ServerConfig;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsAcceptor;
use turnhall_testkit::Certificates;

#[derive(Clone, Debug)]
pub struct Span {
    pub trace: String,
    pub id: String,
    /// Empty for a root.
    pub parent: String,
    /// Without any package and service.
    pub name: String,
    pub kind: SpanKind,
    pub failed: bool,
    /// Its own, and its resource's.
    pub attributes: BTreeMap<String, String>,
    /// Of the request that brought it.
    pub headers: HeaderMap,
    /// All of it, with its events and status.
    pub text: String,
}

#[derive(Clone)]
pub struct Collector {
    port: u16,
    spans: Arc<Mutex<Vec<Span>>>,
}

impl Collector {
    pub async fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let collector = Self { port: listener.local_addr().unwrap().port(), spans: Arc::default() };
        let receiver = collector.clone();
        let over_http =
            async move |headers, body: Bytes| receiver.keep(ExportTraceServiceRequest::decode(body).unwrap(), headers);
        let routes = Router::new().route("/v1/traces", post(over_http));
        tokio::spawn(
            axum::serve(listener, routes.fallback_service(TraceServiceServer::new(collector.clone()))).into_future(),
        );
        collector
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    /// Opens a second port, with TLS, and returns its URL.
    pub async fn behind_tls(&self, certificates: &Certificates) -> String {
        #[allow(deprecated, reason = "it is the one provider that is built")]
        let tls = ServerConfig::builder_with_provider(rustls::crypto::ring::default_provider().into());
        let chain = vec![CertificateDer::from_pem_file(&certificates.certificate).unwrap()];
        let key = PrivateKeyDer::from_pem_file(&certificates.key).unwrap();
        let tls = tls.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
        let mut tls = tls.with_single_cert(chain, key).unwrap();
        tls.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];

        let (tls, plain) = (TlsAcceptor::from(Arc::new(tls)), ("127.0.0.1", self.port));
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("https://{}", listener.local_addr().unwrap());
        tokio::spawn(async move {
            while let Ok((socket, _)) = listener.accept().await {
                let secured = tls.accept(socket);
                tokio::spawn(async move {
                    tokio::io::copy_bidirectional(&mut secured.await?, &mut TcpStream::connect(plain).await?).await
                });
            }
        });
        url
    }

    pub fn spans(&self) -> Vec<Span> {
        self.spans.lock().unwrap().clone()
    }

    fn keep(&self, request: ExportTraceServiceRequest, headers: HeaderMap) {
        let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect();
        for batch in request.resource_spans {
            let resource = batch.resource.unwrap().attributes;
            let spans = batch.scope_spans.into_iter().flat_map(|scope| scope.spans).map(|span| Span {
                text: format!("{span:?}"),
                trace: hex(&span.trace_id),
                id: hex(&span.span_id),
                parent: hex(&span.parent_span_id),
                name: span.name.rsplit('/').next().unwrap().to_owned(),
                kind: span.kind(),
                failed: span.status.as_ref().is_some_and(|status| status.code == 2),
                attributes: resource.iter().chain(&span.attributes).map(as_text).collect(),
                headers: headers.clone(),
            });
            self.spans.lock().unwrap().extend(spans);
        }
    }
}

fn as_text(KeyValue { key, value, .. }: &KeyValue) -> (String, String) {
    match value.clone().unwrap().value.unwrap() {
        Value::StringValue(text) => (key.clone(), text),
        Value::IntValue(number) => (key.clone(), number.to_string()),
        other => panic!("{key} is {other:?}"),
    }
}

#[tonic::async_trait]
impl TraceService for Collector {
    async fn export(
        &self,
        request: tonic::Request<ExportTraceServiceRequest>,
    ) -> tonic::Result<tonic::Response<ExportTraceServiceResponse>> {
        let (metadata, _, request) = request.into_parts();
        self.keep(request, metadata.into_headers());
        Ok(ExportTraceServiceResponse::default().into())
    }
}
