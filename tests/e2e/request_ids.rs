//! Every write can be repeated.

use serde_json::{Value, json};
use turnhall_sdk::v1::{CreateGameRequest, MakeMoveRequest, ResignRequest};

use crate::accounts::repeats;
use crate::harness::openapi::OpenApi;
use crate::harness::{Deployment, Player, Table, Transport, contract, seats};
use crate::tournaments::{Event, cup};

/// `scripts::publishing` repeats these.
const OF_SCRIPTS: [&str; 3] = ["PublishGameType", "ActivateGameType", "RetireGameType"];

/// What a repeat must give at this place in the reply.
enum Repeat {
    Same(&'static str),
    /// A token is never handed out twice.
    Fresh(&'static str),
}

/// A row for each write. [`prepare`] adds the ids and tokens that its request needs.
fn writes() -> Vec<(&'static str, Value, Repeat)> {
    let practice = json!({"gameType": "chess", "seats": [{"playerId": "me"}, {"playerId": "me"}]});
    vec![
        ("CreateGuest", json!({}), Repeat::Fresh("/session/refreshToken")),
        ("RefreshSession", json!({}), Repeat::Fresh("/session/refreshToken")),
        ("JoinQueue", json!({"gameType": "chess"}), Repeat::Same("/ticket/id")),
        ("LeaveQueue", json!({}), Repeat::Same("/ticket")),
        ("CreateGame", practice, Repeat::Same("/game")),
        ("MakeMove", json!({"moveNumber": 1, "move": "e4", "expectedSequence": 1}), Repeat::Same("/game")),
        ("Resign", json!({}), Repeat::Same("/game")),
        ("JoinGame", json!({}), Repeat::Same("/game")),
        ("LeaveGame", json!({}), Repeat::Same("/game")),
        ("MakeOffer", json!({"kind": "takeback"}), Repeat::Same("/game")),
        ("AnswerOffer", json!({"offerId": "3", "accept": false}), Repeat::Same("/game")),
        ("ClaimDraw", json!({}), Repeat::Same("/game")),
        ("Undo", json!({}), Repeat::Same("/game")),
        ("Redo", json!({}), Repeat::Same("/game")),
        ("SendChatMessage", json!({"text": "hello"}), Repeat::Same("/message")),
        ("ImportGames", json!({"text": "1. e4 *\n\n[Event \"?\"]\n1. d4 1-0"}), Repeat::Same("/games")),
        ("DeleteGame", json!({}), Repeat::Same("")),
        ("CreateTournament", cup(json!({})), Repeat::Same("/tournament")),
        ("JoinTournament", json!({"bot": "easy"}), Repeat::Same("/tournament")),
        ("WithdrawTournament", json!({}), Repeat::Same("/tournament")),
        ("StartTournament", json!({}), Repeat::Same("/tournament/startTime")),
        ("CancelTournament", json!({}), Repeat::Same("/tournament")),
    ]
}

/// A game in which the write, done a second time, would do more or be refused.
async fn game_for(deployment: &Deployment, player: &Player, name: &str) -> String {
    let me = json!({"playerId": "me"});
    let (opponent, steps) = match name {
        "JoinGame" => (json!({}), "0: leave"),
        "LeaveGame" => (json!({}), ""),
        "AnswerOffer" => {
            let table = Table::seat([player.clone(), deployment.guest().await], json!({})).await;
            return table.script("0: offer draw").await.id;
        }
        "MakeOffer" | "ClaimDraw" | "Undo" => (me.clone(), "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8"),
        "Redo" => (me.clone(), "e4 e5, 0: undo 2"),
        _ => (me.clone(), ""),
    };
    player.script(&player.open(json!({"seats": [me, opponent]})).await.unwrap().id, steps).await.id
}

/// Only bots play, so that the player's games do not change.
async fn tournament_for(player: &Player, name: &str) -> String {
    let event = Event::open(player, json!({})).await;
    for _ in 0..2 {
        event.add_bot("easy").await.unwrap();
    }
    if name == "WithdrawTournament" {
        event.join(player).await.unwrap();
    }
    event.id
}

async fn prepare(deployment: &Deployment, player: &Player, name: &str, mut request: Value) -> Value {
    for field in contract::method(name).input().fields() {
        request[field.json_name()] = match field.name() {
            "request_id" => "the one request".to_owned(),
            "game_id" => game_for(deployment, player, name).await,
            "tournament_id" => tournament_for(player, name).await,
            "ticket_id" => player.join("gomoku").await.unwrap().id,
            "refresh_token" => player.client.session().unwrap().refresh_token,
            _ => continue,
        }
        .into();
    }
    request
}

#[tokio::test]
async fn every_write_has_a_request_id_and_a_row() {
    let deployment = Deployment::start().await;
    let api = OpenApi::fetch(deployment.address()).await;
    for method in contract::methods().iter().filter(|method| !method.is_server_streaming()) {
        let name = method.name();
        let is_write = api.operation(name).verb != http::Method::GET && name != "SuggestMove";
        assert_eq!(method.input().get_field_by_name("request_id").is_some(), is_write, "{name} and `request_id`");
        let has_row = writes().iter().any(|row| row.0 == name)
            || repeats::writes().iter().any(|row| row.0 == name)
            || crate::backend::repeats::writes("").iter().any(|row| row.0 == name)
            || crate::community::repeats::WRITES.contains(&name)
            || OF_SCRIPTS.contains(&name);
        assert_eq!(has_row, is_write, "{name} and its row in `writes`");
    }
}

#[tokio::test]
async fn a_repeated_write_happens_once_even_across_a_restart() {
    let mut deployment = Deployment::start().await;
    let mut made = Vec::new();
    for (name, request, repeat) in writes() {
        let player = deployment.guest().await;
        let request = prepare(&deployment, &player, name, request).await;
        let wire = deployment.wire(Transport::Grpc).with_token(player.token());
        let reply = wire.call(name, request.clone()).await.unwrap();
        // While a ticket waits, joining again would return it even without a request id.
        if let Some(ticket_id) = reply["ticket"]["id"].as_str() {
            player.leave(ticket_id).await;
        }
        made.push((name, request, repeat, reply, player.games().await, player));
    }

    for restarted in [false, true] {
        if restarted {
            deployment.restart().await;
        }
        for (name, request, repeat, first, games, player) in &made {
            for transport in Transport::ALL {
                let wire = deployment.wire(transport).with_token(player.token());
                let again = wire.call(name, request.clone()).await.expect(name);
                let (Repeat::Same(place) | Repeat::Fresh(place)) = repeat;
                let same = again.pointer(place).unwrap() == first.pointer(place).unwrap();
                assert_eq!(same, matches!(repeat, Repeat::Same(_)), "{name}, restarted: {restarted}: {again}");
            }
            assert_eq!(player.games().await, *games, "{name} changed something");
        }
    }
}

#[tokio::test]
async fn a_request_id_belongs_to_one_caller_rpc_and_game() {
    let deployment = Deployment::start().await;
    let (ada, bob) = (deployment.guest().await, deployment.guest().await);
    let request_id = || "1".to_owned();
    let (game_type, seats) = ("chess".into(), seats(&["me", "me"]));
    let create = CreateGameRequest { game_type, seats, request_id: request_id(), ..Default::default() };
    let (first, twin, bobs) =
        tokio::join!(ada.client.call(create.clone()), ada.client.call(create.clone()), bob.client.call(create));
    let [first, twin, bobs] = [first, twin, bobs].map(|reply| reply.unwrap().game.unwrap());
    assert!(first.id == twin.id && first.id != bobs.id);

    for game_id in [first.id, ada.practice("chess", "").await.id] {
        for (move_number, text) in [(1, "e4"), (2, "e5")] {
            let (game_id, request_id) = (game_id.clone(), request_id());
            let request =
                MakeMoveRequest { game_id, move_number, r#move: text.into(), request_id, ..Default::default() };
            assert_eq!(ada.client.call(request).await.unwrap().game.unwrap().moves, ["e2e4"]);
        }
        let resigned = ada.client.call(ResignRequest { game_id, request_id: request_id() }).await.unwrap();
        assert!(resigned.game.unwrap().result.is_some());
    }
}
