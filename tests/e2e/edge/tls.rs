//! TLS from certificate files. The harness speaks plain HTTP, so these tests run a server of their own.

use std::path::Path;
use std::sync::Arc;

use futures_util::{SinkExt, StreamExt};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, RootCertStore};
use tempfile::TempDir;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;
use turnhall::Server;
use turnhall_testkit::Certificates;

use super::{http2, until_closed};
use crate::harness::{Process, until};

const HEALTH_CHECK: &[u8] = b"GET /healthz HTTP/1.1\r\nhost: localhost\r\nconnection: close\r\n\r\n";

async fn start(flags: &str) -> (Process, TlsConnector, TempDir) {
    let folder = TempDir::new().unwrap();
    let (certificates, mut server) = (Certificates::create(folder.path()), Process::new("", flags));
    server.set("tls-cert", certificates.certificate.display());
    server.set("tls-key", certificates.key.display());
    server.spawn();
    until("the banner", async || server.log().contains(&format!("open https://{}", server.address()))).await;

    let mut roots = RootCertStore::empty();
    roots.add(CertificateDer::from_pem_file(certificates.authority).unwrap()).unwrap();
    #[allow(deprecated, reason = "it is the one provider that is built")]
    let config = ClientConfig::builder_with_provider(rustls::crypto::ring::default_provider().into());
    let config =
        config.with_safe_default_protocol_versions().unwrap().with_root_certificates(roots).with_no_client_auth();
    (server, Arc::new(config).into(), folder)
}

async fn connect(server: &Process, connector: &TlsConnector, protocol: &str) -> TlsStream<TcpStream> {
    let socket = TcpStream::connect(server.address()).await.unwrap();
    let secured = connector.with_alpn(vec![protocol.into()]).connect("localhost".try_into().unwrap(), socket);
    let secured = secured.await.unwrap();
    assert_eq!(secured.get_ref().1.alpn_protocol(), Some(protocol.as_bytes()));
    secured
}

#[tokio::test]
async fn http1_grpc_and_websockets_are_served_over_tls_and_nothing_without_it() {
    let (mut server, connector, _folder) = start("--handshake-timeout 1h --shutdown-grace 10m").await;
    let _stalled = TcpStream::connect(server.address()).await.unwrap();

    let mut socket = connect(&server, &connector, "http/1.1").await;
    socket.write_all(HEALTH_CHECK).await.unwrap();
    let response = until_closed(socket).await;
    assert!(response.starts_with("HTTP/1.1 200") && response.contains("strict-transport-security: max-age="));

    let (mut client, _connection) = http2(connect(&server, &connector, "h2").await, 65_535).await;
    let request = http::Request::post("https://localhost/turnhall.v1.GameService/ListGameTypes");
    let request = request.header("content-type", "application/grpc").body(()).unwrap();
    let (response, mut body) = client.send_request(request, false).unwrap();
    body.send_data(vec![0; 5].into(), true).unwrap();
    let mut reply = response.await.unwrap().into_body();
    while reply.data().await.is_some() {}
    assert_eq!(reply.trailers().await.unwrap().unwrap()["grpc-status"], "0");

    let socket = connect(&server, &connector, "http/1.1").await;
    let (mut socket, _) = tokio_tungstenite::client_async("wss://localhost/v1/ws", socket).await.unwrap();
    socket.send(r#"{"id": "1", "method": "turnhall.v1.GameService/ListGameTypes"}"#.into()).await.unwrap();
    assert!(socket.next().await.unwrap().unwrap().to_text().unwrap().contains("chess"));

    let mut plain = TcpStream::connect(server.address()).await.unwrap();
    plain.write_all(HEALTH_CHECK).await.unwrap();
    assert!(!until_closed(plain).await.contains("HTTP"));
    // The stalled handshake does not hold this up.
    server.terminate().await;
}

#[tokio::test]
async fn a_handshake_that_stalls_is_closed() {
    let (server, _, _folder) = start("--handshake-timeout 500ms --client-timeout 1h").await;
    for start_of_hello in [&[][..], &[0x16, 3, 1, 2, 0, 1]] {
        let mut socket = TcpStream::connect(server.address()).await.unwrap();
        socket.write_all(start_of_hello).await.unwrap();
        assert_eq!(until_closed(socket).await, "");
    }
}

#[tokio::test]
async fn a_file_that_cannot_work_stops_the_start_and_names_its_flag() {
    let folder = TempDir::new().unwrap();
    let Certificates { authority, certificate, key } = Certificates::create(folder.path());
    let missing = folder.path().join("missing.pem");
    let [authority, certificate, key, missing] = [&authority, &certificate, &key, &missing].map(|path| Some(&**path));
    let cases: [(Option<&Path>, Option<&Path>, &str, &str); 7] = [
        (certificate, None, "--tls-key", "is needed"),
        (None, key, "--tls-cert", "is needed"),
        (missing, key, "--tls-cert", "can be read"),
        (certificate, Some(folder.path()), "--tls-key", "can be read"),
        (key, key, "--tls-cert", "no certificate"),
        (certificate, certificate, "--tls-key", "no unencrypted private key"),
        (authority, key, "--tls-key", "not the key of the certificate"),
    ];
    for (certificate, key, flag, cause) in cases {
        let mut builder = Server::builder().listen(([127, 0, 0, 1], 0).into()).data_dir(folder.path().join("data"));
        for (name, path) in [("tls-cert", certificate), ("tls-key", key)] {
            builder = path.into_iter().fold(builder, |builder, path| builder.setting(name, path));
        }
        let error = builder.start().await.err().unwrap().to_string();
        assert!(error.starts_with(flag) && error.contains(cause), "{error}");
    }
}
