//! What an admin's RPCs do.

use serde_json::json;

use super::site::{OK, PASSWORD, Site, fields, rows};

#[tokio::test]
async fn a_ban_keeps_a_player_out_and_off_the_leaderboard_until_it_is_lifted() {
    let site = Site::start().await;
    let (ada, bob) = (site.member("ada", "").await, site.member("bob", "").await);
    ada.beat(&bob).await;
    ada.rating_after(1).await;
    let board =
        async || rows(&bob.pages("GetLeaderboard", json!({"ratingPool": "chess"}), "entries").await, "rank name");

    for _ in 0..2 {
        site.admin.ok("BanPlayer", json!({"playerId": ada.id})).await;
        assert_eq!(board().await, json!([[1, "bob"]]));
    }
    site.assert_signed_out(&ada).await;
    assert_eq!([site.login_outcome("ada", PASSWORD).await, site.refresh_outcome(&ada).await], ["PLAYER_BANNED"; 2]);
    assert_eq!(site.nobody.outcome("Register", json!({"name": "ada", "password": PASSWORD})).await, "NAME_TAKEN");
    assert_eq!(bob.player(&ada.id).await["banned"], true);

    for _ in 0..2 {
        site.admin.ok("UnbanPlayer", json!({"playerId": ada.id})).await;
        assert_eq!(board().await, json!([[1, "ada"], [2, "bob"]]));
    }
    assert_eq!(site.login_outcome("ada", PASSWORD).await, OK);
    assert_eq!(site.refresh_outcome(&ada).await, "SESSION_REVOKED");
}

#[tokio::test]
async fn players_are_found_by_id_email_external_id_or_the_start_of_a_name() {
    let site = Site::start().await;
    let ada = site.member("Ada", "countess@example.org").await;
    for (id, name) in [("1", "Adele"), ("2", "Adam"), ("ad", "Zed"), ("4", "Bob")] {
        site.admin.ok("CreateExternalSession", json!({"externalId": id, "name": name})).await;
    }
    for (query, found) in [
        (ada.id.as_str(), json!([["Ada"]])),
        ("COUNTESS@example.org", json!([["Ada"]])),
        ("countess", json!([])),
        ("4", json!([["Bob"]])),
        ("ADA", json!([["Ada"], ["Adam"]])),
        ("ad", json!([["Zed"], ["Ada"], ["Adam"], ["Adele"]])),
        ("%", json!([])),
        ("\0", json!([])),
    ] {
        for size in [1, 50] {
            let players = site.admin.pages("FindPlayers", json!({"query": query, "pageSize": size}), "players").await;
            assert_eq!(rows(&players, "name"), found, "{query:?}");
        }
    }
    for query in ["", " ", "\u{200D}"] {
        assert_eq!(site.admin.outcome("FindPlayers", json!({"query": query})).await, "INVALID_FIELD", "{query:?}");
    }
}

#[tokio::test]
async fn an_aborted_game_has_no_scores_and_changes_no_rating() {
    let site = Site::shared().await;
    let (ada, bob) = (site.guest().await, site.guest().await);
    let id = ada.play(&bob, "e4 e5").await;
    site.admin.ok("AbortGame", json!({"gameId": id})).await;
    assert_eq!(bob.game(&id).await["result"], json!({"scores": [], "reason": "aborted-by-admin", "points": []}));
    let told = ada.await_notifications(2).await;
    assert_eq!(rows(&told, "kind gameId"), json!([["game-started", id], ["game-over", id]]));

    let rated = ada.beat(&bob).await;
    assert_eq!(fields(&ada.rating_after(1).await, "rating wins"), json!([1520, 1]));
    assert_eq!(site.admin.outcome("AbortGame", json!({"gameId": rated})).await, "GAME_OVER");
}
