//! Caps on connections and on open streams.

use futures_util::future::select_all;
use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;
use tokio_tungstenite::connect_async;

use crate::harness::{Deployment, Socket, Transport, Wire, eventually, http, until};

/// Fills four places with WebSockets, and checks that a fifth connection is told that `whose` cap it is over.
async fn check_four_connections(flags: &str, whose: &str) {
    let deployment = Deployment::with_flags(flags).await;
    let address = deployment.address();
    let mut sockets = Vec::new();
    for _ in 0..4 {
        // The connection that asked about readiness may not have gone yet.
        sockets.push(eventually("a place", async || connect_async(format!("ws://{address}/v1/ws")).await.ok()).await);
    }
    let get = async |path| http().get(format!("http://{address}/{path}")).send().await.unwrap();
    let response = get("v1/game-types").await;
    assert_eq!((response.status().as_u16(), response.headers().contains_key("retry-after")), (503, true));
    let error = response.json::<Value>().await.unwrap()["error"].take();
    let expected = format!("This {whose} is at its limit of 4 connections");
    assert!(error["message"].as_str().unwrap().starts_with(&expected), "{error}");
    for transport in [Transport::Grpc, Transport::GrpcWeb] {
        let refusal = Wire::new(transport, address).call("ListGameTypes", json!({})).await.unwrap_err();
        assert_eq!((&*refusal.reason, refusal.message.starts_with(&expected)), ("OVERLOADED", true));
    }
    assert_eq!(get("healthz").await.status(), 200);
    sockets.pop();
    until("the place to be free", async || get("v1/game-types").await.status() == 200).await;
}

#[tokio::test]
async fn an_address_has_only_so_many_connections() {
    check_four_connections("--rate-limits default --max-connections-per-address 4", "address").await;
}

#[tokio::test]
async fn a_trusted_proxy_is_held_only_to_the_cap_on_all_connections() {
    let flags = "--rate-limits default --trusted-proxies 127.0.0.1 --max-connections-per-address 1 --max-connections 4";
    check_four_connections(flags, "server").await;
}

/// Opens two streams as a player and one as nobody, and checks that a fourth is told that `whose` cap it is over.
async fn check_three_streams(flags: &str, whose: &str) {
    let deployment = Deployment::with_flags(&format!("--max-streams-per-player 2 {flags}")).await;
    let token = deployment.guest().await.token();
    let watch = async |transport, token: Option<&String>| {
        let wire = Wire::new(transport, deployment.address()).with_token(token.cloned());
        let mut replies = wire.watch("WatchLobby", json!({})).await;
        replies.next().await.map(|_| replies)
    };
    let check_refused = async |token, expected: &str| {
        for transport in Transport::STREAMING {
            let refusal = watch(transport, token).await.err().unwrap();
            assert!(refusal.reason == "OVERLOADED" && refusal.message.starts_with(expected), "{refusal:?}");
        }
    };
    let mut open = Vec::new();
    for transport in [Transport::Grpc, Transport::GrpcWeb] {
        open.push(watch(transport, Some(&token)).await.unwrap());
    }
    check_refused(Some(&token), "This player is at its limit of 2 open streams").await;
    open.push(watch(Transport::WebSocket, None).await.unwrap());
    check_refused(None, &format!("This {whose} is at its limit of 3 open streams")).await;

    open.clear();
    for token in [Some(&token), Some(&token), None] {
        open.push(eventually("a place to be free", async || watch(Transport::Grpc, token).await.ok()).await);
    }
}

#[tokio::test]
async fn a_player_and_an_address_have_only_so_many_streams() {
    check_three_streams("--rate-limits default --max-streams-per-address 3", "address").await;
}

#[tokio::test]
async fn with_rate_limits_off_an_address_is_held_only_to_the_cap_on_all_streams() {
    let flags = "--rate-limits off --max-connections-per-address 1 --max-streams-per-address 1 --max-streams 3";
    check_three_streams(flags, "server").await;
}

#[tokio::test]
async fn unfinished_websocket_messages_are_capped_and_keep_out_no_small_one() {
    const ANNOUNCED: u64 = 8 << 20;
    let deployment = Deployment::with_flags("--rate-limits default").await;
    // The head of a masked binary frame, and all of its payload but a byte.
    let mut unfinished = [&[0x82, 0xff], &ANNOUNCED.to_be_bytes()[..], &[0; 4]].concat();
    unfinished.resize(unfinished.len() + ANNOUNCED as usize - 1, b' ');
    let mut sockets = Vec::new();
    for _ in 0..9 {
        let mut socket = Socket::connect(deployment.address()).await;
        // The server may hang up midway.
        let _ = socket.0.get_mut().write_all(&unfinished).await;
        sockets.push(socket);
    }
    let (code, ..) = select_all(sockets.iter_mut().map(|socket| Box::pin(socket.close_code()))).await;
    assert_eq!(code, 1013);

    let mut socket = Socket::connect(deployment.address()).await;
    // Together they are far larger than a small message.
    for _ in 0..40 {
        socket.start("1", "ListGameTypes", format!("{{{}}}", " ".repeat(4000))).await;
        assert!(socket.receive().await["body"].is_object());
    }
}
