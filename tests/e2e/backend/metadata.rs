use serde_json::json;

use super::{between_ann_and_bob, finish, rematch};
use crate::accounts::site::{Site, fields, text};
use crate::harness::Transport;
use crate::tournaments::cup;

const BOTH: &str = "metadata trustedMetadata";

#[tokio::test]
async fn a_player_writes_one_map_and_an_admin_both() {
    let site = Site::start().await;
    let [ann, bob] = site.ann_and_bob().await;
    let odd = "<b>\"'\\\0é\u{1F0A1}";
    ann.ok("UpdatePlayer", json!({"playerId": "me", "metadata": {"avatar": odd, "hat": "cap"}})).await;
    site.admin.ok("CreateExternalSession", json!({"externalId": "ann", "trustedMetadata": {"vip": "yes"}})).await;
    site.admin
        .ok("EditPlayer", json!({"playerId": "ann", "metadata": {"hat": ""}, "trustedMetadata": {"level": "3"}}))
        .await;
    assert_eq!(fields(&bob.player(&ann.id).await, BOTH), json!([{"avatar": odd}, {"vip": "yes", "level": "3"}]));
}

#[tokio::test]
async fn a_label_is_an_event_and_a_rematch_leaves_the_trusted_map_behind() {
    let mut site = Site::start().await;
    let [ann, bob] = site.ann_and_bob().await;
    let id = ann.invite_to(&bob, json!({"gameType": "chess", "metadata": {"skin": "wood"}})).await;
    let game = bob.ok("JoinGame", json!({"gameId": id})).await["game"].take();
    let mut stream = bob.wire.watch("WatchGame", json!({"gameId": id, "afterSequence": 2})).await;
    site.admin.ok("LabelGame", json!({"gameId": id, "trustedMetadata": {"stake": "5"}})).await;
    let labelled = stream.next().await.unwrap().unwrap()["event"]["labelled"].take();
    assert_eq!(fields(&labelled, BOTH), json!([{"skin": "wood"}, {"stake": "5"}]));

    finish([&ann, &bob], &game).await;
    site.admin.ok("LabelGame", json!({"gameId": id, "trustedMetadata": {"paid": "yes"}})).await;
    site.deployment.restart().await;
    assert_eq!(ann.game(&id).await["trustedMetadata"], json!({"stake": "5", "paid": "yes"}));
    assert_eq!(fields(&rematch([&ann, &bob], &game).await, BOTH), json!([{"skin": "wood"}, {}]));
    let finished = site.await_events("game.finished", 1).await;
    assert_eq!((finished.len(), &finished[0]["data"]["game"]["trustedMetadata"]), (1, &json!({"stake": "5"})));
}

#[tokio::test]
async fn a_bot_answers_though_its_game_is_labelled_meanwhile() {
    let site = Site::with_flags("--bot-think-time 300ms").await;
    let ann = site.external("ann").await;
    let seats = json!([{"externalId": "ann"}, {"bot": "hard"}]);
    let id = text(&site.start_game(json!({"gameType": "gomoku", "seats": seats})).await["id"]);
    ann.ok("MakeMove", json!({"gameId": id, "moveNumber": 1, "move": "a1"})).await;
    site.admin.ok("LabelGame", json!({"gameId": id, "metadata": {"skin": "wood"}})).await;
    crate::harness::until("the bot's move", async || ann.game(&id).await["moves"].get(1).is_some()).await;
}

#[tokio::test]
async fn a_tournament_has_both_maps() {
    let site = Site::start().await;
    let ann = site.external("ann").await;
    let id = ann.ok("CreateTournament", cup(json!({"metadata": {"banner": "red"}}))).await["tournament"]["id"].take();
    site.admin.ok("LabelTournament", json!({"tournamentId": id, "trustedMetadata": {"official": "yes"}})).await;
    let read = site.nobody.ok("GetTournament", json!({"tournamentId": id})).await;
    assert_eq!(fields(&read["tournament"], BOTH), json!([{"banner": "red"}, {"official": "yes"}]));
}

#[tokio::test]
async fn too_much_and_whatever_is_not_text_is_refused_everywhere() {
    let site = Site::start().await;
    let [ann, _] = site.ann_and_bob().await;
    let game_id = site.start_game(json!({})).await["id"].take();
    let cup_id = site.admin.ok("ArrangeTournament", cup(json!({}))).await["tournament"]["id"].take();
    for (caller, name, mut request, field) in [
        (&ann, "UpdatePlayer", json!({"playerId": "me"}), "metadata"),
        (&ann, "CreateGame", json!({"gameType": "chess"}), "metadata"),
        (&ann, "CreateTournament", cup(json!({})), "metadata"),
        (&site.admin, "CreateExternalSession", json!({"externalId": "new"}), "trustedMetadata"),
        (&site.admin, "EditPlayer", json!({"playerId": "ann"}), "trustedMetadata"),
        (&site.admin, "StartGame", between_ann_and_bob(json!({})), "trustedMetadata"),
        (&site.admin, "LabelGame", json!({"gameId": game_id}), "trustedMetadata"),
        (&site.admin, "ArrangeTournament", cup(json!({})), "trustedMetadata"),
        (&site.admin, "LabelTournament", json!({"tournamentId": cup_id}), "metadata"),
    ] {
        request[field] = json!({"picture": "x".repeat(5000)});
        caller.assert_refused(name, request.clone(), "INVALID_FIELD", &format!("`{field}` may have 4096 bytes")).await;
        request[field] = json!({"stake": 5});
        let rest = site.deployment.wire(Transport::Rest).with_token(caller.token.clone());
        let message = rest.call(name, request).await.unwrap_err().message;
        assert!(message.contains(field) && message.contains("string"), "{name}: {message}");
    }
    site.admin.assert_refused("GetAnyPlayer", json!({"playerId": "new"}), "PLAYER_NOT_FOUND", "new").await;
}
