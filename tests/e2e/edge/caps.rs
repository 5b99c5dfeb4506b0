//! Caps on connections and on open streams.

use serde_json::{Value, json};
use tokio_tungstenite::connect_async;

use crate::harness::{Deployment, Transport, Wire, eventually, http, until};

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
