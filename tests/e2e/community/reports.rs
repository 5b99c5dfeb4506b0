use serde_json::json;

use crate::accounts::site::{OK, Site, fields, rows};
use crate::harness::until;

#[tokio::test]
async fn a_report_keeps_the_chat_though_its_author_deletes_their_account() {
    let site = Site::start().await;
    let (ada, troll, moderator) = (site.guest().await, site.external("troll").await, site.staff("moderator").await);
    let game = ada.play(&troll, "e4").await;
    troll.say(&game, "<b>you are bad</b>").await;
    ada.say(&game, "stop").await;
    let complaint = json!({"playerId": troll.id, "gameId": game, "reason": "abuse", "text": "Rude.\n\0"});
    let made = ada.ok("CreateReport", complaint).await["report"].take();
    assert_eq!(made["chat"], json!([]));
    troll.ok("DeletePlayer", json!({"playerId": "me"})).await;
    until("the chat to be erased", async || ada.chat(&game).await == json!(["stop"])).await;

    let id = json!({"reportId": made["id"]});
    let report = moderator.ok("GetReport", id.clone()).await["report"].take();
    assert_eq!(fields(&report, "playerName reporterId text"), json!(["TROLL", ada.id, "Rude.\n\0"]));
    let said = json!([[troll.id, "<b>you are bad</b>"], [ada.id, "stop"]]);
    assert_eq!(rows(report["chat"].as_array().unwrap(), "playerId text"), said);
    let event = site.await_events("report.created", 1).await.remove(0);
    assert_eq!(fields(&event["data"], "reportId reportReason gameId"), json!([made["id"], "abuse", game]));

    let count = async |open: bool| moderator.pages("ListReports", json!({"open": open}), "reports").await.len();
    assert_eq!([count(true).await, count(false).await], [1, 0]);
    moderator.ok("ResolveReport", json!({"reportId": made["id"], "resolution": "Gone."})).await;
    let again = site.admin.ok("ResolveReport", id).await;
    assert_eq!(fields(&again["report"], "resolverId resolution"), json!([moderator.id, "Gone."]));
    assert_eq!([count(true).await, count(false).await], [0, 1]);
}

#[tokio::test]
async fn a_bad_report_is_refused_with_its_cause_and_many_are_limited() {
    let site = Site::with_flags("--rate-limits report=6/1h").await;
    let ([ada, bob], stranger) = (site.two().await, site.guest().await);
    let game = ada.play(&bob, "").await;
    for (request, reason, words) in [
        (json!({"playerId": bob.id}), "INVALID_FIELD", "`reason`"),
        (json!({"playerId": bob.id, "reason": "abuse", "text": "x".repeat(2001)}), "INVALID_FIELD", "2000"),
        (json!({"playerId": "nobody", "reason": "abuse"}), "PLAYER_NOT_FOUND", "nobody"),
        (json!({"playerId": bob.id, "reason": "abuse", "gameId": "none"}), "GAME_NOT_FOUND", "none"),
        (json!({"playerId": stranger.id, "reason": "abuse", "gameId": game}), "INVALID_FIELD", "in that game"),
    ] {
        ada.assert_refused("CreateReport", request, reason, words).await;
    }
    let report = async || ada.outcome("CreateReport", json!({"playerId": bob.id, "reason": "name"})).await;
    assert_eq!([report().await, report().await], [OK, "RATE_LIMITED"]);
}

#[tokio::test]
async fn a_removed_message_goes_from_lists_and_from_open_streams() {
    let site = Site::shared().await;
    let [ada, troll] = site.two().await;
    let game = ada.play(&troll, "e4").await;
    let mut stream = ada.wire.watch("WatchChat", json!({"gameId": game})).await;
    troll.say(&game, "vile").await;
    assert_eq!(stream.next().await.unwrap().unwrap()["message"]["sequence"], 1);

    let remove = async |sequence: i32| {
        site.admin.wire.call("RemoveChatMessage", json!({"gameId": game, "sequence": sequence})).await
    };
    assert_eq!([&remove(1).await.unwrap()["playerId"], &remove(1).await.unwrap()["playerId"]], [&*troll.id, ""]);
    assert_eq!(remove(9).await.unwrap_err().reason, "MESSAGE_NOT_FOUND");
    troll.say(&game, "sorry").await;
    assert_eq!(stream.next().await.unwrap().unwrap()["removedSequence"], 1);
    assert_eq!(stream.next().await.unwrap().unwrap()["message"]["text"], "sorry");
    assert_eq!(ada.chat(&game).await, json!(["sorry"]));
}
