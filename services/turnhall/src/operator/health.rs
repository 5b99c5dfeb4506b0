//! `turnhall health`: a probe for an image that has no shell.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{ClientConfig, DigitallySignedStruct, SignatureScheme};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;

use crate::StartError;
use crate::output::{failure, print};
use crate::settings::time;

const LONGEST_REPLY: u64 = 16 * 1024;

#[derive(Args)]
pub struct Health {
    /// The address that the server was told to serve on
    #[arg(long, env = "TURNHALL_LISTEN", default_value = "127.0.0.1:8080", value_name = "ADDRESS")]
    listen: SocketAddr,
    /// Ask only whether it runs (/healthz), and not whether it can work (/readyz)
    #[arg(long)]
    live: bool,
    /// How long to wait for the answer
    #[arg(long, default_value = "2s", value_parser = time(0, 600), value_name = "TIME")]
    timeout: Duration,
}

impl Health {
    pub async fn run(self) -> Result<(), StartError> {
        let address = SocketAddr::new(reachable(self.listen.ip()), self.listen.port());
        let asked = tokio::time::timeout(self.timeout, ask(address, if self.live { "/healthz" } else { "/readyz" }));
        match asked.await.unwrap_or_else(|_| Err(io::ErrorKind::TimedOut.into())) {
            Ok(Reply { status: 200, text }) => print(&text),
            Ok(Reply { status, text }) => Err(failure(format!("{address} answers {status}: {text}"))),
            Err(error) => Err(failure(format!("no server answers on {address}: {error}"))),
        }
    }
}

fn reachable(listening: IpAddr) -> IpAddr {
    match listening {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => Ipv4Addr::LOCALHOST.into(),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => Ipv6Addr::LOCALHOST.into(),
        one => one,
    }
}

struct Reply {
    status: u16,
    text: String,
}

/// The server's flags are not known here, but a TLS port hangs up on plain text at once.
async fn ask(address: SocketAddr, path: &str) -> io::Result<Reply> {
    if let Some(reply) = exchange(TcpStream::connect(address).await?, address, path).await {
        return Ok(reply);
    }
    let socket = TcpStream::connect(address).await?;
    let secured = connector()?.connect(ServerName::from(address.ip()), socket).await?;
    exchange(secured, address, path).await.ok_or_else(|| io::Error::other("the reply is not HTTP"))
}

async fn exchange(mut socket: impl AsyncRead + AsyncWrite + Unpin, address: SocketAddr, path: &str) -> Option<Reply> {
    socket.write_all(format!("GET {path} HTTP/1.0\r\nHost: {address}\r\n\r\n").as_bytes()).await.ok()?;
    let mut reply = Vec::new();
    // However the connection ends, what came before counts.
    let _ = socket.take(LONGEST_REPLY).read_to_end(&mut reply).await;
    let reply = String::from_utf8_lossy(&reply);
    let (head, body) = reply.strip_prefix("HTTP/")?.split_once("\r\n\r\n")?;
    Some(Reply { status: head.split_whitespace().nth(1)?.parse().ok()?, text: Vec::from_iter(body.lines()).join("; ") })
}

fn connector() -> io::Result<TlsConnector> {
    #[allow(deprecated, reason = "it lacks post-quantum key exchange, but the gateway uses it already")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let verifier = Arc::new(AnyCertificate(provider.signature_verification_algorithms.supported_schemes()));
    let config = ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
    let config = config.map_err(io::Error::other)?.dangerous().with_custom_certificate_verifier(verifier);
    Ok(Arc::new(config.with_no_client_auth()).into())
}

/// A certificate names the public host and not this address, and the probe sends nothing secret.
#[derive(Debug)]
struct AnyCertificate(Vec<SignatureScheme>);

type Verdict<T> = Result<T, rustls::Error>;

impl ServerCertVerifier for AnyCertificate {
    fn verify_server_cert(
        &self,
        _: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Verdict<ServerCertVerified> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        _: &[u8],
        _: &CertificateDer,
        _: &DigitallySignedStruct,
    ) -> Verdict<HandshakeSignatureValid> {
        Ok(HandshakeSignatureValid::assertion())
    }

    fn verify_tls13_signature(
        &self,
        _: &[u8],
        _: &CertificateDer,
        _: &DigitallySignedStruct,
    ) -> Verdict<HandshakeSignatureValid> {
        Ok(HandshakeSignatureValid::assertion())
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.clone()
    }
}
