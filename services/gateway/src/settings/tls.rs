//! TLS from PEM files.

use std::path::Path;
use std::sync::Arc;

use rustls::ServerConfig;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio::net::TcpStream;
use tokio_rustls::{Accept, TlsAcceptor};

#[derive(Clone)]
pub struct Tls(TlsAcceptor);

/// Which file is at fault. The text completes a sentence that begins with its name, and quotes nothing from it.
#[derive(Debug)]
pub enum TlsError {
    Certificate(String),
    Key(String),
}

impl Tls {
    pub fn load(certificate: &Path, key: &Path) -> Result<Self, TlsError> {
        let chain = CertificateDer::pem_slice_iter(&read(certificate).map_err(TlsError::Certificate)?)
            .collect::<Result<Vec<_>, _>>()
            .ok()
            .filter(|chain| !chain.is_empty())
            .ok_or_else(|| TlsError::Certificate("holds no certificate in PEM form".to_owned()))?;
        let key = PrivateKeyDer::from_pem_slice(&read(key).map_err(TlsError::Key)?)
            .map_err(|_| TlsError::Key("holds no unencrypted private key in PEM form".to_owned()))?;
        #[allow(deprecated, reason = "it lacks post-quantum key exchange, but the stores use it already")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let mut config = ServerConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .and_then(|builder| builder.with_no_client_auth().with_single_cert(chain, key))
            .map_err(|error| match error {
                rustls::Error::InconsistentKeys(_) => TlsError::Key("is not the key of the certificate".to_owned()),
                rustls::Error::InvalidCertificate(_) => TlsError::Certificate(format!("cannot be used: {error}")),
                _ => TlsError::Key(format!("cannot be used: {error}")),
            })?;
        config.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
        Ok(Self(Arc::new(config).into()))
    }

    pub(crate) fn accept(&self, socket: TcpStream) -> Accept<TcpStream> {
        self.0.accept(socket)
    }
}

/// The path is not named, in case the key itself was given in its place.
fn read(path: &Path) -> Result<Vec<u8>, String> {
    std::fs::read(path).map_err(|error| format!("must name a file that can be read: {error}"))
}
