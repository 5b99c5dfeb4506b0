//! What deleting an account takes away, and what it leaves to others.

use serde_json::json;

use super::site::{OK, PASSWORD, Site, rows, text};
use crate::harness::{eventually, http, until};

#[tokio::test]
async fn deletion_removes_personal_data_and_chat_and_leaves_the_opponents_games_and_ratings_whole() {
    let site = Site::start().await;
    let (ada, bob) = (site.member("Lovelace", "ada@example.org").await, site.member("Babbage", "").await);
    let other_device = site.login("Lovelace", PASSWORD).await;
    let won = ada.play(&bob, "e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7").await;
    for (speaker, line) in [(&ada, "I live in Ockham"), (&bob, "well played")] {
        speaker.ok("SendChatMessage", json!({"gameId": won, "text": line})).await;
    }
    let (rating, mut game) = (bob.rating_after(1).await, bob.game(&won).await);
    let history = bob.ok("ListRatingChanges", json!({"playerId": "me"})).await;

    ada.ok("DeletePlayer", json!({"playerId": "me", "currentPassword": PASSWORD})).await;
    site.assert_signed_out(&other_device).await;
    for rpc in ["GetPlayer", "ListRatingChanges"] {
        assert_eq!(bob.outcome(rpc, json!({"playerId": ada.id})).await, "PLAYER_NOT_FOUND");
    }
    for query in [ada.id.as_str(), "Lovelace", "ada@example.org"] {
        assert_eq!(site.admin.ok("FindPlayers", json!({"query": query})).await["players"], json!([]));
    }
    let chat = async || rows(&bob.pages("ListChatMessages", json!({"gameId": won}), "messages").await, "text");
    until("the chat to be erased", async || chat().await == json!([["well played"]])).await;

    game["seats"][0]["name"] = "".into();
    game["seats"][0].as_object_mut().unwrap().remove("rating");
    assert_eq!((bob.rating_after(1).await, bob.game(&won).await), (rating, game));
    assert_eq!(bob.ok("ListRatingChanges", json!({"playerId": "me"})).await, history);
    let board = bob.pages("GetLeaderboard", json!({"ratingPool": "chess"}), "entries").await;
    assert_eq!(rows(&board, "rank name"), json!([[1, "Babbage"]]));
    let file = text(&bob.ok("ExportGame", json!({"gameId": won})).await["text"]);
    assert!(file.contains("[White \"?\"]") && file.contains("Babbage") && file.contains("Qxf7# 1-0"), "{file}");
    let invitation = json!({"gameType": "chess", "seats": [{"playerId": "me"}, {"playerId": ada.id}]});
    assert_eq!(bob.outcome("CreateGame", invitation).await, "PLAYER_NOT_FOUND");

    let newcomer = site.member("Lovelace", "ada@example.org").await;
    assert!(newcomer.id != ada.id && newcomer.player("me").await["ratings"] == json!([]));
}

#[tokio::test]
async fn a_registered_account_is_deleted_only_with_its_password_which_stays_out_of_the_url() {
    let site = Site::start().await;
    let ada = site.member("ada", "").await;
    let delete = async |query: &str, body: &str| {
        let request = http().delete(format!("http://{}/v1/players/me{query}", site.deployment.address()));
        request.bearer_auth(ada.token.as_ref().unwrap()).body(body.to_owned()).send().await.unwrap().status()
    };
    assert_eq!([delete("", "").await, delete("", r#"{"currentPassword": "a guess"}"#).await], [403; 2]);
    assert_eq!(delete(&format!("?currentPassword={PASSWORD}"), "").await, 400);
    assert_eq!(site.login_outcome("ada", PASSWORD).await, OK);
    assert_eq!(delete("", &json!({"currentPassword": PASSWORD}).to_string()).await, 200);
    assert_eq!(site.login_outcome("ada", PASSWORD).await, "WRONG_CREDENTIALS");
}

#[tokio::test]
async fn a_player_who_is_deleted_or_banned_gives_up_their_games_rooms_and_tickets() {
    let site = Site::with_flags("--ticket-ttl 1h").await;
    for (rpc, game_type) in [("DeletePlayer", "gomoku"), ("BanPlayer", "tic-tac-toe")] {
        let (ada, bob, carl) = tokio::join!(site.guest(), site.guest(), site.guest());
        let queue = json!({"gameType": game_type});
        let lost = json!({"scores": [0.0, 1.0], "reason": "abandonment", "points": []});
        let games = [
            (ada.play(&bob, "e4 e5").await, lost),
            (ada.play(&bob, "e4").await, json!({"scores": [], "reason": "aborted", "points": []})),
            (bob.invite(&ada).await, json!({"scores": [], "reason": "declined", "points": []})),
            (ada.invite(&bob).await, json!({"scores": [], "reason": "aborted", "points": []})),
        ];
        ada.ok("JoinQueue", queue.clone()).await;
        let offered = ada.play(&carl, "").await;
        ada.ok("Resign", json!({"gameId": offered})).await;
        ada.ok("MakeOffer", json!({"gameId": offered, "kind": "rematch"})).await;

        (if rpc == "BanPlayer" { &site.admin } else { &ada }).ok(rpc, json!({"playerId": ada.id})).await;
        for (id, result) in &games {
            assert_eq!(bob.await_result(id).await, *result, "{rpc}");
        }
        assert_eq!(bob.rating_after(1).await["rating"], 1520);
        until("the offer of a rematch to go", async || carl.game(&offered).await["offers"] == json!([])).await;

        // Nobody else can read her ticket, but it would be matched before a later one.
        site.assert_signed_out(&ada).await;
        let ticket = json!({"ticketId": bob.ok("JoinQueue", queue.clone()).await["ticket"]["id"]});
        carl.ok("JoinQueue", queue).await;
        let matched = async || Some(text(&bob.ok("GetTicket", ticket.clone()).await["ticket"]["gameId"]));
        let id = eventually("a match", async || matched().await.filter(|id| !id.is_empty())).await;
        assert!(bob.game(&id).await["seats"].to_string().contains(&carl.id), "{rpc}");
    }
}

#[tokio::test]
async fn an_unused_guest_expires_but_not_one_who_comes_back_or_has_an_account() {
    let site = Site::with_flags("--guest-ttl 8s").await;
    let member = site.member("ada", "").await;
    let external = site.user(site.admin.ok("CreateExternalSession", json!({"externalId": "7"})).await);
    let (regular, unused) = (site.guest().await, site.guest().await);
    until("the guest to expire", async || {
        assert_eq!(site.refresh_outcome(&regular).await, OK);
        site.nobody.outcome("GetPlayer", json!({"playerId": unused.id})).await == "PLAYER_NOT_FOUND"
    })
    .await;
    for kept in [&regular, &member, &external] {
        assert_eq!(site.refresh_outcome(kept).await, OK);
    }
    site.assert_signed_out(&unused).await;
}
