//! What a studio's script, backend and staff add to a release's stored data.

use serde_json::{Value, json};

use crate::data::Home;
use crate::harness::{Player, Wire, script, seat};
use crate::scripts::LIARS_DICE;

/// What only the admin key can read.
pub fn admin_reads(players: &[Player]) -> Vec<(&'static str, Value)> {
    let lists = "ListGameTypeVersions ListAllGames ListWebhooks ListReports ListStaff ListAuditEntries";
    let players = players.iter().map(|player| ("GetAnyPlayer", json!({"playerId": player.id})));
    let others = [("FindPlayers", json!({"query": "user-7"})), ("ListEvents", json!({"pageSize": 1000}))];
    lists.split(' ').map(|list| (list, json!({}))).chain(players).chain(others).collect()
}

/// `wires` are those of the four `players`. Returns the ids of the general games that it leaves running.
pub async fn make(home: &Home, admin: &Wire, players: &[Player], wires: &[Wire]) -> Vec<String> {
    let act = async |name: &str, request: Value| admin.call(name, request).await.expect(name);
    let [ann, bob, cat, dan] = [0, 1, 2, 3].map(|index| &players[index].id);

    act("PublishGameType", json!({"source": LIARS_DICE, "board": "<p>Dice"})).await;
    let finished = seat(&players[..2], json!({"gameType": "liars-dice"})).await;
    assert!(play_on(wires, &finished, usize::MAX).await);
    let dice = seat(&players[..3], json!({"gameType": "liars-dice-3p", "options": {"dice": 2}})).await;
    play_on(wires, &dice, 1).await;
    // The twelve cards that are passed, and half a trick.
    let hearts = seat(players, json!({"gameType": "hearts"})).await;
    play_on(wires, &hearts, 14).await;
    let against_a_bot = players[3].create("chess", &["me", "1200"], "").await.unwrap();
    players[3].resign(&against_a_bot.id).await.unwrap();

    act("CreateExternalSession", json!({"externalId": "user-7", "name": "Eve"})).await;
    act("EditPlayer", json!({"playerId": ann, "metadata": {"hat": "red"}, "trustedMetadata": {"coins": "9"}})).await;
    act("PutQueue", json!({"name": "ranked", "gameType": "chess", "rated": true, "ratingPool": "season-1"})).await;
    let seats = json!([{"playerId": ann}, {"playerId": bob}]);
    let started = json!({"gameType": "chess", "seats": seats, "rated": true, "ratingPool": "season-1"});
    let game_id = act("StartGame", started).await["game"]["id"].take();
    act("LabelGame", json!({"gameId": game_id, "trustedMetadata": {"prize": "3"}})).await;
    script(&players[..2], game_id.as_str().unwrap(), "e4 e5, 1: resign").await;
    players[0].first_rating().await;
    act("VoidGame", json!({"gameId": game_id, "reason": "An engine played"})).await;

    wires[1].call("BlockPlayer", json!({"playerId": ann})).await.unwrap();
    wires[1].call("CreateReport", json!({"playerId": ann, "gameId": game_id, "reason": "cheating"})).await.unwrap();
    act("MutePlayer", json!({"playerId": dan, "reason": "Spam", "duration": "3600s"})).await;
    let registered = players[2].client.register("Cat", "a moderator's password", None).await.unwrap();
    assert_eq!(&registered.id, cat);
    act("SetRole", json!({"playerId": cat, "role": "moderator"})).await;

    // The webhook is made once the feed has every event. So it has no backlog, and a server that opens this data has
    // nothing to deliver.
    home.await_deliveries().await;
    act("CreateWebhook", json!({"url": "https://backend.invalid/events", "types": ["report.created"]})).await;
    vec![dice, hearts]
}

/// Whoever may move plays their last legal move, so many times or until the game ends. Returns whether it has ended.
pub async fn play_on(wires: &[Wire], game_id: &str, most_moves: usize) -> bool {
    let mut made = 0;
    for wire in wires.iter().cycle().take(most_moves.min(100) * wires.len()) {
        let read = wire.call("GetGame", json!({"gameId": game_id, "includeLegalMoves": true})).await;
        let game = read.unwrap()["game"].take();
        if game["result"].is_object() || made == most_moves {
            return game["result"].is_object();
        }
        if let Some(text) = game["legalMoves"].as_array().unwrap().last() {
            let number = game["moves"].as_array().unwrap().len() + 1;
            wire.call("MakeMove", json!({"gameId": game_id, "moveNumber": number, "move": text})).await.unwrap();
            made += 1;
        }
    }
    false
}
