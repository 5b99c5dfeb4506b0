//! A revoked session is refused everywhere, and its open streams end.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::harness::{Deployment, InProcess, Player, Socket, Transport, Wire, contract, eventually};

const REVOKED: &str = "SESSION_REVOKED";

fn wire(player: &Player, transport: Transport, address: std::net::SocketAddr) -> Wire {
    Wire::new(transport, address).with_token(player.token())
}

async fn log_out(player: &Player, address: std::net::SocketAddr) {
    wire(player, Transport::Grpc, address).call("Logout", json!({})).await.unwrap();
}

/// Every streaming RPC, with a request by `player` that is answered at once.
async fn every_stream(deployment: &Deployment, player: &Player, friend: &Player) -> Vec<(&'static str, Value)> {
    let (game, ticket) = (player.practice("chess", "").await, player.join("gomoku").await.unwrap());
    let call = async |caller, name, request| {
        wire(caller, Transport::Grpc, deployment.address()).call(name, request).await.unwrap()
    };
    call(player, "SendChatMessage", json!({"gameId": game.id, "text": "hello"})).await;
    let invitation = json!({"gameType": "chess", "seats": [{"playerId": "me"}, {"playerId": player.id}]});
    call(friend, "CreateGame", invitation).await;
    let cup = json!({"name": "Cup", "gameType": "chess", "format": "knockout"});
    let cup = call(friend, "CreateTournament", cup).await;
    let request = |name| match name {
        "WatchGame" | "WatchChat" => json!({"gameId": game.id}),
        "WatchTicket" => json!({"ticketId": ticket.id}),
        "WatchTournament" => json!({"tournamentId": cup["tournament"]["id"]}),
        "WatchLobby" | "WatchNotifications" => json!({}),
        _ => panic!("{name} needs a request here"),
    };
    let streams = contract::methods().iter().filter(|method| method.is_server_streaming());
    // It takes the admin key, and so has no session.
    let streams = streams.filter(|method| method.name() != "WatchEvents");
    streams.map(|method| (method.name(), request(method.name()))).collect()
}

#[tokio::test]
async fn after_logout_every_kind_of_stream_ends_and_is_refused_on_every_transport() {
    let deployment = Deployment::shared().await;
    let (player, friend) = (deployment.guest().await, deployment.guest().await);
    let streams = every_stream(&deployment, &player, &friend).await;
    let mut open = Vec::new();
    for address in deployment.addresses() {
        for transport in Transport::STREAMING {
            for (name, request) in &streams {
                let mut replies = wire(&player, transport, address).watch(name, request.clone()).await;
                replies.next().await.unwrap().unwrap();
                open.push((replies, format!("{name} over {transport:?}")));
            }
        }
    }
    let game = friend.practice("tic-tac-toe", "").await;
    let mut bystander =
        wire(&friend, Transport::Grpc, deployment.address()).watch("WatchGame", json!({"gameId": game.id})).await;

    log_out(&player, deployment.address()).await;
    for (mut replies, what) in open {
        let end = eventually("the stream to end", async || replies.next().await.err()).await;
        assert_eq!(end.reason, REVOKED, "{what}");
    }
    for address in deployment.addresses() {
        for transport in Transport::ALL {
            let refusal = wire(&player, transport, address).call("ListGameTypes", json!({})).await.unwrap_err();
            assert_eq!(refusal.reason, REVOKED, "{transport:?}");
        }
        for transport in Transport::STREAMING {
            for (name, request) in &streams {
                let first = wire(&player, transport, address).watch(name, request.clone()).await.next().await;
                assert_eq!(first.unwrap_err().reason, REVOKED, "{name} over {transport:?}");
            }
        }
        assert_eq!(Socket::connect(address).await.set_token(&player.token()).await["error"]["reason"], REVOKED);
    }
    friend.play(game, "b2").await;
    while bystander.next().await.unwrap().unwrap().get("event").is_none() {}
}

#[tokio::test]
async fn a_stream_outlives_its_token_but_not_its_session() {
    let server = InProcess::start(&[]).await;
    let (player, address) = (server.guest().await, server.server.address());
    let (game, old) = (player.practice("tic-tac-toe", "").await, wire(&player, Transport::WebSocket, address));
    let mut replies = old.watch("WatchGame", json!({"gameId": game.id})).await;
    replies.next().await.unwrap();

    server.clock.advance(Duration::from_secs(16 * 60));
    assert_eq!(old.call("ListGameTypes", json!({})).await.unwrap_err().reason, "TOKEN_EXPIRED");
    player.play(game, "b2").await;
    while replies.next().await.unwrap().unwrap().get("event").is_none() {}

    log_out(&player, address).await;
    assert_eq!(eventually("the stream to end", async || replies.next().await.err()).await.reason, REVOKED);
}

#[tokio::test]
async fn a_restarted_gateway_knows_of_a_revocation_when_it_is_ready() {
    let mut deployment = Deployment::start().await;
    let player = deployment.guest().await;
    log_out(&player, deployment.address()).await;
    deployment.processes[0].restart().await;
    let outcome = wire(&player, Transport::Grpc, deployment.address()).call("ListGameTypes", json!({})).await;
    assert_eq!(outcome.unwrap_err().reason, REVOKED);
}

#[tokio::test]
#[ignore = "slow"]
async fn a_revocation_reaches_every_gateway_within_two_seconds() {
    let deployment = Deployment::start().await;
    // Each round begins just after a poll, which is the worst moment.
    for _ in 0..5 {
        let (player, mut open) = (deployment.guest().await, Vec::new());
        for address in deployment.addresses() {
            open.push(wire(&player, Transport::Grpc, address).watch("WatchLobby", json!({})).await);
        }
        log_out(&player, deployment.address()).await;
        let start = Instant::now();
        for mut replies in open {
            assert_eq!(eventually("the stream to end", async || replies.next().await.err()).await.reason, REVOKED);
        }
        assert!(start.elapsed() < Duration::from_secs(2), "it took {:?}", start.elapsed());
    }
}
