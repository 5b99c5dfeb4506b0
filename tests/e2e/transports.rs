//! The same things done over each transport.

use serde_json::{Value, json};

use crate::harness::{Deployment, Socket, Transport, Wire, eventually, http};

const MOVES: [&str; 5] = ["a1", "a2", "b1", "b2", "c1"];

#[tokio::test]
async fn guests_meet_play_and_are_rated_over_grpc() {
    guests_meet_play_and_are_rated(Transport::Grpc).await;
}

#[tokio::test]
async fn guests_meet_play_and_are_rated_over_grpc_web() {
    guests_meet_play_and_are_rated(Transport::GrpcWeb).await;
}

#[tokio::test]
async fn guests_meet_play_and_are_rated_over_rest() {
    guests_meet_play_and_are_rated(Transport::Rest).await;
}

#[tokio::test]
async fn guests_meet_play_and_are_rated_over_websocket() {
    guests_meet_play_and_are_rated(Transport::WebSocket).await;
}

async fn guests_meet_play_and_are_rated(transport: Transport) {
    let deployment = Deployment::start().await;
    let mut players = [guest(&deployment, transport).await, guest(&deployment, transport).await];
    let (game_id, same) = tokio::join!(find_game(&players[0].1, transport), find_game(&players[1].1, transport));
    assert_eq!(game_id, same);

    let spectator = deployment.wire(transport);
    let this_game = json!({"gameId": game_id});
    let game = spectator.call("GetGame", this_game.clone()).await.unwrap()["game"].take();
    players.sort_by_key(|(id, _)| *id != game["seats"][0]["playerId"]);
    let mut stream = None;
    if transport != Transport::Rest {
        let stream = stream.insert(spectator.watch("WatchGame", this_game.clone()).await);
        assert_eq!(stream.next().await.unwrap().unwrap()["game"], game);
    }

    let mut seen = Value::Null;
    for (index, text) in MOVES.into_iter().enumerate() {
        let request = json!({"gameId": game_id, "moveNumber": index + 1, "move": text});
        let played = players[index % 2].1.call("MakeMove", request).await.unwrap()["game"].take();
        assert_eq!((&played["sequence"], &played["moves"]), (&json!(index + 2), &json!(MOVES[..=index])));
        seen = match &mut stream {
            Some(stream) => stream.next().await.unwrap().unwrap()["event"].take(),
            None => spectator.call("GetGame", this_game.clone()).await.unwrap()["game"].take(),
        };
        assert_eq!((&seen["sequence"], &seen["position"]), (&played["sequence"], &played["position"]));
    }
    assert_eq!(seen["result"], json!({"scores": [1.0, 0.0], "reason": "line", "points": []}));

    for ((_, wire), (rating, wins)) in players.iter().zip([(1520, 1), (1480, 0)]) {
        let counted = eventually("a rating", async || {
            wire.call("GetPlayer", json!({"playerId": "me"})).await.unwrap().pointer("/player/ratings/0").cloned()
        });
        let expected = json!({
            "ratingPool": "tic-tac-toe", "rating": rating, "games": 1, "wins": wins, "losses": 1 - wins, "draws": 0,
            "provisional": true, "streak": wins * 2 - 1, "bestStreak": wins,
        });
        assert_eq!(counted.await, expected);
    }
}

async fn guest(deployment: &Deployment, transport: Transport) -> (Value, Wire) {
    let mut reply = deployment.wire(transport).call("CreateGuest", json!({})).await.unwrap();
    let token = reply["session"]["accessToken"].as_str().unwrap().to_owned();
    (reply["player"]["id"].take(), deployment.wire(transport).with_token(token))
}

async fn find_game(wire: &Wire, transport: Transport) -> Value {
    let mut reply = wire.call("JoinQueue", json!({"gameType": "mnk-3x3-3", "rated": true})).await.unwrap();
    let this_ticket = json!({"ticketId": reply["ticket"]["id"]});
    if transport == Transport::Rest {
        reply = eventually("a match", async || {
            let reply = wire.call("GetTicket", this_ticket.clone()).await.unwrap();
            (reply["ticket"]["state"] != "TICKET_STATE_WAITING").then_some(reply)
        })
        .await;
    } else {
        let mut changes = wire.watch("WatchTicket", this_ticket).await;
        while let Some(change) = changes.next().await.unwrap() {
            reply = change;
        }
    }
    assert_eq!(reply["ticket"]["state"], "TICKET_STATE_MATCHED");
    reply["ticket"]["gameId"].take()
}

#[tokio::test]
async fn shutdown_ends_streams_resumably_on_every_transport() {
    let mut deployment = Deployment::start().await;
    let game = deployment.guest().await.practice("chess", "").await;
    let mut streams = Vec::new();
    for transport in Transport::STREAMING {
        let mut stream = deployment.wire(transport).watch("WatchGame", json!({"gameId": game.id})).await;
        assert_eq!(stream.next().await.unwrap().unwrap()["game"]["sequence"], 1);
        streams.push(stream);
    }
    let mut idle = Socket::connect(deployment.address()).await;

    deployment.terminate().await;
    for mut stream in streams {
        assert_eq!(stream.next().await.unwrap_err().reason, "SHUTTING_DOWN");
    }
    assert_eq!(idle.close_code().await, 1001);
}

#[tokio::test]
async fn internal_and_unknown_rpcs_are_out_of_reach() {
    let deployment = Deployment::shared().await;
    for name in [
        "turnhall.internal.v1.InternalGameService/StartGames",
        "turnhall.internal.v1.InternalAccountService/RecordResults",
        "turnhall.v1.GameService/StartGames",
    ] {
        for transport in Transport::STREAMING {
            let empty: &[u8] = if transport.speaks_json() { b"{}" } else { b"" };
            let refusal = deployment.wire(transport).call_with_bytes(name, empty).await.unwrap_err();
            assert_eq!(refusal.reason, "UNKNOWN_METHOD", "{name} over {transport:?}");
        }
        let response = http().post(format!("http://{}/{name}", deployment.address())).send();
        assert_eq!(response.await.unwrap().status(), 404);
    }
}
