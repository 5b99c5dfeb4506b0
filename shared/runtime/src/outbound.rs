//! Connections to the HTTP servers that an operator names: a collector of traces, a webhook's receiver, an OpenID provider.

use std::error::Error;

use hyper_rustls::{ConfigBuilderExt, HttpsConnector, HttpsConnectorBuilder};
use hyper_util::client::legacy::connect::HttpConnector;
use rustls::{ClientConfig, RootCertStore};

pub type Connector = HttpsConnector<HttpConnector>;

/// For HTTP/1.1, with or without TLS.
pub fn connector(is_secure: bool) -> Result<Connector, Box<dyn Error>> {
    Ok(HttpsConnectorBuilder::new().with_tls_config(tls(is_secure)?).https_or_http().enable_http1().build())
}

/// Whether what is sent there stays on this machine.
pub fn is_loopback(url: &url::Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse::<std::net::IpAddr>().is_ok_and(|address| address.is_loopback())
}

fn tls(is_secure: bool) -> Result<ClientConfig, Box<dyn Error>> {
    #[allow(deprecated, reason = "it lacks post-quantum key exchange, but it builds without CMake")]
    let provider = rustls::crypto::ring::default_provider();
    let tls = ClientConfig::builder_with_provider(provider.into()).with_safe_default_protocol_versions()?;
    // A machine with no certificates can still reach a plain server.
    let tls = match is_secure {
        true => tls.with_native_roots()?,
        false => tls.with_root_certificates(RootCertStore::empty()),
    };
    Ok(tls.with_no_client_auth())
}
