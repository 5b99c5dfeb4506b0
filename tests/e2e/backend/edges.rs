//! What a backend meets only now and then.

use serde_json::json;

use super::between_ann_and_bob;
use crate::accounts::site::{Site, fields, rows};
use crate::harness::{contract, until};
use crate::tournaments::cup;

#[tokio::test]
async fn a_deleted_players_own_text_goes_from_stored_and_later_events() {
    let site = Site::start().await;
    let [ann, bob] = site.ann_and_bob().await;
    let game = ann.invite_to(&bob, json!({"gameType": "chess", "metadata": {"name": "Ann Adams"}})).await;
    bob.ok("JoinGame", json!({"gameId": game})).await;
    let cup = ann.ok("CreateTournament", cup(json!({"name": "Adams Cup"}))).await["tournament"]["id"].take();
    ann.ok("CancelTournament", json!({"tournamentId": cup})).await;
    for kind in ["game.started", "tournament.cancelled"] {
        assert!(site.await_events(kind, 1).await[0].to_string().contains("Adams"));
    }
    ann.ok("DeletePlayer", json!({"playerId": "me"})).await;
    site.await_events("game.finished", 1).await;
    assert!(!site.admin.ok("ListEvents", json!({})).await.to_string().contains("Adams"));
}

#[tokio::test]
async fn a_repeat_finds_its_game_after_a_ban_and_enters_nobody_who_has_withdrawn() {
    let site = Site::start().await;
    let [ann, bob] = site.ann_and_bob().await;
    let cup = site.admin.ok("ArrangeTournament", cup(json!({}))).await["tournament"]["id"].take();
    let entry = json!({"tournamentId": cup, "players": [{"externalId": "ann"}], "requestId": "entry"});
    site.admin.ok("EnterPlayers", entry.clone()).await;
    ann.ok("WithdrawTournament", json!({"tournamentId": cup})).await;
    assert_eq!(site.admin.ok("EnterPlayers", entry).await["tournament"]["entrantCount"], 0);

    let start =
        async || site.admin.ok("StartGame", between_ann_and_bob(json!({"requestId": "start"}))).await["game"].take();
    let first = start().await;
    site.admin.ok("BanPlayer", json!({"playerId": bob.id})).await;
    assert_eq!(fields(&start().await, "id"), fields(&first, "id"));
}

#[tokio::test]
async fn an_id_that_would_mean_the_wrong_player_or_nobody_is_refused() {
    let site = Site::with_flags("--players-may-create imports").await;
    let ann = site.external("ann").await;
    site.admin
        .assert_refused("CreateExternalSession", json!({"externalId": ann.id}), "INVALID_FIELD", "`externalId`")
        .await;
    ann.assert_refused("JoinQueue", json!({"gameType": "chess", "avoidPlayerIds": ["bob"]}), "PLAYER_NOT_FOUND", "bob")
        .await;
    ann.ok("ImportGames", json!({"text": "1. e4 *"})).await;
    ann.assert_refused(
        "ImportGames",
        json!({"text": "1. e4 *", "seats": [{"playerId": "me"}, {}]}),
        "DISABLED",
        "`seats`",
    )
    .await;
}

#[tokio::test]
async fn answering_an_offer_marks_its_notification_as_read() {
    let site = Site::start().await;
    let [ann, bob] = site.ann_and_bob().await;
    let game = site.start_game(json!({"timeControl": {"perMove": "86400s"}})).await["id"].take();
    let offer = ann.ok("MakeOffer", json!({"gameId": game, "kind": "draw"})).await["game"]["offers"][0]["id"].take();
    let is_unread =
        async || bob.ok("ListNotifications", json!({"unreadOnly": true})).await.to_string().contains("draw-offered");
    until("the notification", is_unread).await;
    bob.ok("AnswerOffer", json!({"gameId": game, "offerId": offer, "accept": false})).await;
    until("it to be read", async || !is_unread().await).await;
}

#[tokio::test]
async fn players_are_entered_all_in_their_order_or_not_at_all() {
    let site = Site::start().await;
    for id in ["a", "b", "c"] {
        site.admin.ok("CreateExternalSession", json!({"externalId": id})).await;
    }
    let cup = site.admin.ok("ArrangeTournament", cup(json!({"maxEntrants": 2}))).await["tournament"]["id"].take();
    let entry = |ids: [&str; 3]| json!({"tournamentId": cup, "players": ids.map(|id| json!({"externalId": id}))});
    assert_eq!(site.admin.outcome("EnterPlayers", entry(["a", "b", "c"])).await, "TOURNAMENT_FULL");
    let entered = site.admin.ok("EnterPlayers", entry(["c", "b", "c"])).await["tournament"]["standings"].take();
    assert_eq!(rows(entered.as_array().unwrap(), "externalId"), json!([["c"], ["b"]]));
}

/// The tournament service reads the one as the other.
#[test]
fn a_players_request_for_a_tournament_has_the_admins_fields_under_the_same_numbers() {
    let fields = |name| {
        let request = contract::method(name).input();
        Vec::from_iter(request.fields().map(|it| (it.number(), it.name().to_owned(), it.is_list(), it.is_map())))
    };
    let mut admins = fields("ArrangeTournament");
    admins.retain(|field| field.1 != "trusted_metadata");
    assert_eq!(fields("CreateTournament"), admins);
}
