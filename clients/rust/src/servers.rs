//! The connections to a deployment's gateways, of which one is in use at a time.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use prost::Message;
use tonic::client::Grpc;
use tonic::codegen::http::uri::PathAndQuery;
use tonic::transport::{Channel, ClientTlsConfig, Endpoint};
use tonic::{Code, Status, Streaming};
use tonic_prost::ProstCodec;

use crate::{Error, Result};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);
/// A little over the server's own limit on a call, so that only a silent server runs into it.
const REPLY_TIMEOUT: Duration = Duration::from_secs(12);
/// Pings replace a connection that has died without a word.
const KEEPALIVE: Duration = Duration::from_secs(10);
const LARGEST_REPLY: usize = 16 * 1024 * 1024;

pub struct Servers {
    channels: Vec<Channel>,
    current: AtomicUsize,
}

impl Servers {
    /// Connects to the first address that answers. The others are connected when they are needed.
    pub async fn connect(addresses: Vec<String>) -> Result<Self> {
        let endpoints = addresses.iter().map(|address| endpoint(address)).collect::<Result<Vec<_>>>()?;
        let mut failure = bad_address("Give at least one address.".into());
        for (index, candidate) in endpoints.iter().enumerate() {
            match candidate.connect().await {
                Ok(channel) => {
                    let mut channels: Vec<_> = endpoints.iter().map(Endpoint::connect_lazy).collect();
                    channels[index] = channel;
                    return Ok(Self { channels, current: index.into() });
                }
                Err(error) => failure = Error::unreachable(format!("{}: {}", addresses[index], root_cause(&error))),
            }
        }
        Err(failure)
    }

    pub async fn unary<Q: Message + 'static, R: Message + Default + 'static>(
        &self,
        path: &'static str,
        request: tonic::Request<Q>,
    ) -> Result<R> {
        let path = PathAndQuery::from_static(path);
        self.attempt(|mut grpc| async move { grpc.unary(request, path, ProstCodec::default()).await }).await
    }

    pub async fn stream<Q: Message + 'static, R: Message + Default + 'static>(
        &self,
        path: &'static str,
        request: tonic::Request<Q>,
    ) -> Result<Streaming<R>> {
        let path = PathAndQuery::from_static(path);
        self.attempt(|mut grpc| async move { grpc.server_streaming(request, path, ProstCodec::default()).await }).await
    }

    /// Makes one try on the current server, and moves on to the next if that one is out of order.
    async fn attempt<T, F>(&self, send: impl FnOnce(Grpc<Channel>) -> F) -> Result<T>
    where
        F: Future<Output = std::result::Result<tonic::Response<T>, Status>>,
    {
        let index = self.current.load(Relaxed);
        let mut grpc = Grpc::new(self.channels[index].clone()).max_decoding_message_size(LARGEST_REPLY);
        let reply = tokio::time::timeout(REPLY_TIMEOUT, async {
            grpc.ready().await.map_err(|error| Error::unreachable(root_cause(&error)))?;
            send(grpc).await.map(tonic::Response::into_inner).map_err(Error::from_status)
        });
        let reply = reply.await.unwrap_or_else(|_| Err(Error::unreachable("it did not answer in time")));
        if reply.as_ref().is_err_and(Error::is_outage) {
            // Only the first of several calls that fail together moves on, or they could cycle back to the failed
            // server.
            let _ = self.current.compare_exchange(index, (index + 1) % self.channels.len(), Relaxed, Relaxed);
        }
        reply
    }
}

fn endpoint(address: &str) -> Result<Endpoint> {
    let url = if address.contains("://") { address.to_owned() } else { format!("http://{address}") };
    let endpoint = match Endpoint::from_shared(url) {
        Ok(plain) if plain.uri().scheme_str() == Some("http") => plain,
        Ok(secure) if secure.uri().scheme_str() == Some("https") => secure
            .tls_config(ClientTlsConfig::new().with_native_roots())
            .map_err(|error| bad_address(format!("{address:?} cannot be used with TLS: {}.", root_cause(&error))))?,
        _ => {
            return Err(bad_address(format!(
                "{address:?} is not an address. Write HOST:PORT, or an http or https URL."
            )));
        }
    };
    Ok(endpoint.connect_timeout(CONNECT_TIMEOUT).http2_keep_alive_interval(KEEPALIVE).keep_alive_timeout(KEEPALIVE))
}

fn bad_address(message: String) -> Error {
    Error::new(Code::InvalidArgument, "INVALID_ADDRESS", message)
}

fn root_cause(mut error: &dyn std::error::Error) -> String {
    while let Some(source) = error.source() {
        error = source;
    }
    error.to_string()
}
