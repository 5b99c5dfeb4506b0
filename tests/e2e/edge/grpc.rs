//! What gRPC's clients and proxies do besides plain calls: cancel, compress, and keep a stream open.

use std::io::Write;
use std::net::SocketAddr;

use bytes::Bytes;
use flate2::Compression;
use flate2::write::GzEncoder;
use futures_util::{StreamExt, stream};
use http::{HeaderMap, Request};
use prost::Message;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tonic::Status;
use tonic::codec::CompressionEncoding;
use tonic::transport::{Channel, Endpoint};
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;
use tonic_reflection::pb::v1::ServerReflectionRequest;
use tonic_reflection::pb::v1::server_reflection_client::ServerReflectionClient;
use tonic_reflection::pb::v1::server_reflection_request::MessageRequest;
use tonic_types::StatusExt;
use turnhall_sdk::v1::GetGameRequest;

use super::http2;
use crate::harness::{Deployment, soon};

const DATA: u8 = 0;
const HEADERS: u8 = 1;
const RST_STREAM: u8 = 3;
const SETTINGS: u8 = 4;
const GOAWAY: u8 = 7;
const END_STREAM: u8 = 1;
const END_HEADERS: u8 = 4;
const CANCEL: u32 = 8;
const ENHANCE_YOUR_CALM: u32 = 11;

fn frame(kind: u8, flags: u8, stream: u32, payload: &[u8]) -> Vec<u8> {
    let length = u32::try_from(payload.len()).unwrap().to_be_bytes();
    [&length[1..], &[kind, flags], &stream.to_be_bytes(), payload].concat()
}

/// Sends calls that are cancelled at once, and then one that is not. The error is the code of the server's GOAWAY.
///
/// By hand and in one write, since a library would drop a cancelled call before sending it.
async fn call_after_cancelling(address: SocketAddr, cancelled: u32) -> Result<(), u32> {
    // `GET http://a/healthz` in HPACK.
    let request = b"\x82\x86\x04\x08/healthz\x01\x01a";
    let mut bytes = [b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n".to_vec(), frame(SETTINGS, 0, 0, &[])].concat();
    let last = cancelled * 2 + 1;
    for stream in (1..last).step_by(2) {
        bytes.extend(frame(HEADERS, END_HEADERS, stream, request));
        bytes.extend(frame(DATA, 0, stream, &[0; 5]));
        bytes.extend(frame(RST_STREAM, 0, stream, &CANCEL.to_be_bytes()));
    }
    bytes.extend(frame(HEADERS, END_HEADERS | END_STREAM, last, request));
    let mut socket = TcpStream::connect(address).await.unwrap();
    socket.write_all(&bytes).await.unwrap();
    loop {
        let [length @ .., kind] = soon("a frame", socket.read_u32()).await.unwrap().to_be_bytes();
        let (_flags, stream) = (socket.read_u8().await.unwrap(), socket.read_u32().await.unwrap());
        let mut payload = vec![0; length.iter().fold(0, |sum, &byte| sum * 256 + usize::from(byte))];
        socket.read_exact(&mut payload).await.unwrap();
        match kind {
            GOAWAY => return Err(u32::from_be_bytes(payload[4..8].try_into().unwrap())),
            DATA if stream == last && payload == b"ok\n" => return Ok(()),
            _ => {}
        }
    }
}

#[tokio::test]
async fn cancelled_calls_close_a_clients_connection_and_never_a_trusted_proxys() {
    let (public, behind_proxy) = tokio::join!(Deployment::alone(""), Deployment::alone("--trusted-proxies 127.0.0.1"));
    assert_eq!(call_after_cancelling(public.address(), 10).await, Ok(()));
    assert_eq!(call_after_cancelling(public.address(), 30).await, Err(ENHANCE_YOUR_CALM));
    for cancelled in [30, 3000] {
        assert_eq!(call_after_cancelling(behind_proxy.address(), cancelled).await, Ok(()));
    }
}

fn gzip(message: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(message).unwrap();
    encoder.finish().unwrap()
}

/// The reason for which GetGame refuses a message that is marked as compressed, and the reply's headers.
async fn refusal(address: SocketAddr, encoding: &str, compressed: &[u8]) -> (String, HeaderMap) {
    let (mut client, _connection) = http2(TcpStream::connect(address).await.unwrap(), 65_535).await;
    let request = Request::post(format!("http://{address}/turnhall.v1.GameService/GetGame"));
    let request = request.header("content-type", "application/grpc").header("grpc-encoding", encoding);
    let (response, mut body) = client.send_request(request.body(()).unwrap(), false).unwrap();
    let length = u32::try_from(compressed.len()).unwrap().to_be_bytes();
    body.send_data(Bytes::from([&[1], &length[..], compressed].concat()), true).unwrap();
    let headers = soon("an answer", response).await.unwrap().headers().clone();
    (Status::from_header_map(&headers).unwrap().get_details_error_info().unwrap().reason, headers)
}

async fn channel(address: SocketAddr) -> Channel {
    Endpoint::from_shared(format!("http://{address}")).unwrap().connect().await.unwrap()
}

#[tokio::test]
async fn a_request_may_be_gzipped_and_its_limit_holds_for_what_it_inflates_to() {
    const LIMIT: usize = 64 * 1024;
    let deployment = Deployment::alone("").await;
    let address = deployment.address();
    let game_id = deployment.guest().await.practice("chess", "").await.id;
    let mut stock = tonic::client::Grpc::new(channel(address).await).send_compressed(CompressionEncoding::Gzip);
    stock.ready().await.unwrap();
    let request = tonic::Request::new(GetGameRequest { game_id: game_id.clone(), ..Default::default() });
    let path = http::uri::PathAndQuery::from_static("/turnhall.v1.GameService/GetGame");
    let codec = tonic_prost::ProstCodec::<_, turnhall_sdk::v1::GetGameResponse>::default();
    assert_eq!(stock.unary(request, path, codec).await.unwrap().into_inner().game.unwrap().id, game_id);
    let mut health = HealthClient::new(channel(address).await).send_compressed(CompressionEncoding::Gzip);
    health.check(HealthCheckRequest::default()).await.unwrap();
    let large = HealthCheckRequest { service: "x".repeat(100_000) };
    assert_eq!(health.check(large).await.unwrap_err().code(), tonic::Code::ResourceExhausted);

    // A tag and a length take four bytes.
    let of_size =
        |size: usize| gzip(&GetGameRequest { game_id: "x".repeat(size - 4), ..Default::default() }.encode_to_vec());
    let small = of_size(20);
    for (encoding, compressed, reason) in [
        ("gzip", &of_size(LIMIT)[..], "GAME_NOT_FOUND"),
        ("gzip", &of_size(LIMIT + 1), "MESSAGE_TOO_LARGE"),
        ("gzip", &gzip(&[0; 1 << 20]).repeat(50), "MESSAGE_TOO_LARGE"),
        ("gzip", &small[..small.len() - 1], "MALFORMED_REQUEST"),
        ("gzip", b"not gzip", "MALFORMED_REQUEST"),
        ("identity", &small, "MALFORMED_REQUEST"),
        ("zstd", &small, "UNSUPPORTED_COMPRESSION"),
    ] {
        let (found, headers) = refusal(address, encoding, compressed).await;
        assert_eq!((&found[..], headers["grpc-accept-encoding"].to_str().unwrap()), (reason, "gzip,identity"));
    }
}

#[tokio::test]
async fn an_open_health_watch_or_reflection_stream_does_not_hold_up_shutdown() {
    let mut deployment = Deployment::alone("--shutdown-grace 10m --client-timeout 1h").await;
    let channel = channel(deployment.address()).await;
    let mut health =
        HealthClient::new(channel.clone()).watch(HealthCheckRequest::default()).await.unwrap().into_inner();
    assert_eq!(health.message().await.unwrap().unwrap().status(), ServingStatus::Serving);
    let message_request = Some(MessageRequest::ListServices(String::new()));
    let questions = stream::iter([ServerReflectionRequest { message_request, ..Default::default() }]);
    let mut reflection = ServerReflectionClient::new(channel);
    let mut answers = reflection.server_reflection_info(questions.chain(stream::pending())).await.unwrap().into_inner();
    answers.message().await.unwrap().unwrap();

    deployment.terminate().await;
    assert_eq!(health.message().await.unwrap().unwrap().status(), ServingStatus::NotServing);
}
