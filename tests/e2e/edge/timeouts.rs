//! A slow or silent client is let go. The timeout that a test is not about is an hour, so that it cannot stand in.

use std::io::ErrorKind;
use std::net::SocketAddr;

use bytes::Bytes;
use http::Request;
use serde_json::json;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;

use super::{http2, until_closed};
use crate::harness::{Deployment, Socket, Transport, Wire, soon, until};

const HTTP2_PREFACE: &str = "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n";
const IMPATIENT_WITH_CLIENTS: &str = "--handshake-timeout 1h --client-timeout 2s";

async fn send(address: SocketAddr, text: &str) -> TcpStream {
    let mut socket = TcpStream::connect(address).await.unwrap();
    socket.write_all(text.as_bytes()).await.unwrap();
    socket
}

/// Sends `text` again and again, and reads nothing, until the server hangs up.
async fn repeat_until_closed(socket: TcpStream, text: &str) {
    let is_closed =
        async || socket.try_write(text.as_bytes()).is_err_and(|error| error.kind() != ErrorKind::WouldBlock);
    until("the server to hang up", is_closed).await;
}

fn grpc(address: SocketAddr, path: &str) -> Request<()> {
    Request::post(format!("http://{address}/{path}")).header("content-type", "application/grpc").body(()).unwrap()
}

#[tokio::test]
async fn a_connection_that_never_finishes_a_request_is_closed() {
    let deployment = Deployment::with_flags("--handshake-timeout 1s --client-timeout 1h").await;
    let address = deployment.address();
    let unanswered = async |text| assert!(!until_closed(send(address, text).await).await.contains("200 OK"));
    tokio::join!(
        unanswered(""),
        unanswered("PRI * HT"),
        unanswered(HTTP2_PREFACE),
        unanswered("GET /healthz HTTP/1.1\r\n"),
        async { repeat_until_closed(send(address, "GET /healthz HTTP/1.1\r\nx-slow: ").await, "z").await },
    );
}

#[tokio::test]
async fn an_idle_connection_is_closed_but_not_one_with_a_quiet_stream() {
    let deployment = Deployment::with_flags(IMPATIENT_WITH_CLIENTS).await;
    let (address, player) = (deployment.address(), deployment.guest().await);
    let game = player.practice("tic-tac-toe", "").await;
    let mut quiet = Vec::new();
    for transport in Transport::STREAMING {
        let wire = Wire::new(transport, address).with_token(player.token());
        quiet.push(wire.watch("WatchGame", json!({"gameId": game.id})).await);
    }
    let over_http1 = async {
        let socket = send(address, "GET /healthz HTTP/1.1\r\nhost: localhost\r\n\r\n").await;
        assert!(until_closed(socket).await.starts_with("HTTP/1.1 200"));
    };
    let over_http2 = async {
        let (mut client, connection) = http2(send(address, "").await, 65_535).await;
        let request = Request::get(format!("http://{address}/healthz")).body(()).unwrap();
        assert_eq!(client.send_request(request, true).unwrap().0.await.unwrap().status(), 200);
        let _ = soon("the server to hang up", connection).await;
    };
    let never_speaking = async { assert_eq!(Socket::connect(address).await.close_code().await, 1008) };
    tokio::join!(over_http1, over_http2, never_speaking);

    player.play(game, "b2").await;
    for mut replies in quiet {
        while replies.next().await.unwrap().unwrap().get("event").is_none() {}
    }
}

#[tokio::test]
async fn a_body_that_never_ends_is_refused() {
    let deployment = Deployment::with_flags(IMPATIENT_WITH_CLIENTS).await;
    let address = deployment.address();
    let head = "POST /v1/guests HTTP/1.1\r\nhost: localhost\r\ncontent-length: 60000\r\n\r\n";
    let silent = async { assert!(until_closed(send(address, head).await).await.contains("did not arrive whole")) };
    let trickling = async { repeat_until_closed(send(address, head).await, " ").await };
    let over_grpc = async |path| {
        let (mut client, _connection) = http2(send(address, "").await, 65_535).await;
        let (response, _body) = client.send_request(grpc(address, path), false).unwrap();
        let response = soon("a refusal", response).await.unwrap();
        assert_ne!(response.headers()["grpc-status"], "0", "{path}");
    };
    let (call, health_check) = ("turnhall.v1.AccountService/CreateGuest", "grpc.health.v1.Health/Check");
    tokio::join!(silent, trickling, over_grpc(call), over_grpc(health_check));
}

#[tokio::test]
async fn a_peer_that_never_reads_is_dropped() {
    let deployment = Deployment::with_flags(IMPATIENT_WITH_CLIENTS).await;
    let address = deployment.address();
    let over_http1 = async {
        let requests = "GET /openapi.json HTTP/1.1\r\nhost: localhost\r\n\r\n".repeat(10);
        repeat_until_closed(send(address, "").await, &requests).await;
    };
    let over_http2 = async {
        let (mut client, _connection) = http2(send(address, "").await, 0).await;
        let request = grpc(address, "turnhall.v1.GameService/WatchLobby");
        let (response, mut body) = client.send_request(request, false).unwrap();
        body.send_data(Bytes::from_static(&[0; 5]), true).unwrap();
        let mut replies = response.await.unwrap().into_body();
        assert!(soon("a reset", replies.data()).await.unwrap().unwrap_err().is_reset());
    };
    tokio::join!(over_http1, over_http2);
}
