use serde_json::json;

use crate::accounts::site::{OK, Site, rows, text};
use crate::harness::until;

#[tokio::test]
async fn a_blocked_player_gets_no_seat_or_rematch_and_is_not_told_why() {
    let site = Site::shared().await;
    let ([ada, troll], friend) = (site.two().await, site.guest().await);
    let (played, offered) = (ada.beat(&troll).await, ada.beat(&troll).await);
    let offer = ada.ok("MakeOffer", json!({"gameId": offered, "kind": "rematch"})).await["game"]["offers"][0].take();
    ada.block(&troll).await;
    assert_eq!(
        rows(ada.ok("ListBlocks", json!({})).await["blocks"].as_array().unwrap(), "playerId"),
        json!([[troll.id]])
    );
    assert_eq!(troll.ok("ListBlocks", json!({})).await["blocks"], json!([]));

    let room = async || json!({"gameId": ada.ok("CreateGame", json!({"gameType": "chess"})).await["game"]["id"]});
    let (first, second) = (room().await, room().await);
    let refusal = troll.wire.call("JoinGame", first.clone()).await.unwrap_err();
    friend.ok("JoinGame", first.clone()).await;
    let when_full = troll.wire.call("JoinGame", first).await.unwrap_err();
    assert_eq!((refusal.reason, refusal.message), (when_full.reason, when_full.message));
    let rematch = json!({"gameId": played, "kind": "rematch"});
    assert_eq!(troll.outcome("MakeOffer", rematch.clone()).await, "OFFER_NOT_ALLOWED");
    let acceptance = json!({"gameId": offered, "offerId": offer["id"], "accept": true});
    assert_eq!(troll.outcome("AnswerOffer", acceptance).await, "OFFER_NOT_ALLOWED");

    ada.ok("UnblockPlayer", json!({"playerId": troll.id})).await;
    until("the block to be lifted", async || troll.outcome("JoinGame", second.clone()).await == OK).await;
    troll.ok("MakeOffer", rematch).await;
}

#[tokio::test]
async fn a_blocked_players_invitation_seems_sent_and_never_arrives() {
    let site = Site::start().await;
    let ([ada, troll], friend) = (site.two().await, site.guest().await);
    ada.block(&troll).await;
    let unwanted = troll.invite(&ada).await;
    assert_eq!(troll.game(&unwanted).await["seats"][1]["playerId"], ada.id);
    assert_eq!(ada.ok("ListGames", json!({"playerId": "me"})).await["games"], json!([]));
    site.admin.ok("AbortGame", json!({"gameId": unwanted})).await;

    let wanted = friend.invite(&ada).await;
    troll.await_notifications(1).await;
    assert_eq!(rows(&ada.await_notifications(1).await, "kind gameId"), json!([["invitation", wanted]]));
}

#[tokio::test]
async fn a_blocked_players_chat_is_hidden_from_the_blocker_alone() {
    let site = Site::shared().await;
    let [ada, troll] = site.two().await;
    let game = ada.play(&troll, "e4").await;
    let mut stream = ada.wire.watch("WatchChat", json!({"gameId": game})).await;
    troll.say(&game, "before").await;
    assert_eq!(stream.next().await.unwrap().unwrap()["message"]["text"], "before");
    ada.block(&troll).await;
    until("the block to be known", async || ada.chat(&game).await == json!([])).await;

    assert_eq!(troll.say(&game, "after").await, OK);
    ada.say(&game, "mine").await;
    assert_eq!(stream.next().await.unwrap().unwrap()["message"]["text"], "mine");
    assert_eq!([ada.chat(&game).await, troll.chat(&game).await], [json!(["mine"]), json!(["before", "after", "mine"])]);
}

#[tokio::test]
async fn a_block_keeps_a_waiting_ticket_from_a_match() {
    let site = Site::start().await;
    let ([ada, troll], other) = (site.two().await, site.guest().await);
    let chess = || json!({"gameType": "chess"});
    let ticket = ada.join_queue(chess()).await;
    ada.block(&troll).await;
    let trolls = troll.join_queue(chess()).await;
    other.join_queue(chess()).await;
    let seats = ada.await_match(&ticket).await["seats"].to_string();
    assert!(seats.contains(&other.id), "{seats}");
    assert_eq!(text(&troll.ok("GetTicket", json!({"ticketId": trolls["id"]})).await["ticket"]["gameId"]), "");
}

#[tokio::test]
async fn only_another_player_can_be_blocked_and_a_deletion_clears_the_block() {
    let site = Site::shared().await;
    let [ada, troll] = site.two().await;
    for (id, reason) in [("me", "INVALID_FIELD"), ("nobody", "PLAYER_NOT_FOUND"), ("a\0b", "PLAYER_NOT_FOUND")] {
        assert_eq!(ada.outcome("BlockPlayer", json!({"playerId": id})).await, reason);
    }
    ada.block(&troll).await;
    troll.ok("DeletePlayer", json!({"playerId": "me"})).await;
    assert_eq!(ada.ok("ListBlocks", json!({})).await["blocks"], json!([]));
}

#[tokio::test]
async fn neither_a_new_external_account_nor_an_import_gets_round_a_block() {
    let site = Site::start().await;
    let (ada, troll) = (site.guest().await, site.external("troll").await);
    ada.block(&troll).await;
    troll.invite(&ada).await;
    troll.ok("DeletePlayer", json!({"playerId": "me"})).await;
    let troll = site.external("troll").await;
    troll.invite(&ada).await;
    troll.ok("ImportGames", json!({"text": "1. e4 *", "seats": [{"playerId": "me"}, {"playerId": ada.id}]})).await;
    assert_eq!(ada.ok("ListGames", json!({"playerId": "me"})).await["games"], json!([]));
    assert_eq!(
        rows(ada.ok("ListBlocks", json!({})).await["blocks"].as_array().unwrap(), "playerId"),
        json!([[troll.id]])
    );
}
