//! Changes of name, email and password, and who sees an email.

use serde_json::json;

use super::site::{NEW_PASSWORD, OK, PASSWORD, Site, fields, text};

const WRONG: &str = "WRONG_CREDENTIALS";

#[tokio::test]
async fn a_new_name_shows_everywhere_and_frees_the_old_one() {
    let site = Site::start().await;
    let (ada, bob) = (site.member("ada", "").await, site.member("bob", "").await);
    let game = ada.beat(&bob).await;
    ada.rating_after(1).await;
    assert_eq!(ada.outcome("UpdatePlayer", json!({"playerId": "me", "name": "Bob"})).await, "NAME_TAKEN");
    assert_eq!(site.login_outcome("ada", PASSWORD).await, OK);

    ada.ok("UpdatePlayer", json!({"playerId": ada.id, "name": "Countess"})).await;
    assert_eq!(bob.player(&ada.id).await["name"], "Countess");
    assert_eq!(bob.ok("GetLeaderboard", json!({"ratingPool": "chess"})).await["entries"][0]["name"], "Countess");
    assert!(text(&bob.ok("ExportGame", json!({"gameId": game})).await["text"]).contains("[White \"Countess\"]"));
    assert_eq!(site.login_outcome("ada", PASSWORD).await, WRONG);
    assert_eq!(site.login("countess", PASSWORD).await.id, ada.id);
    assert_ne!(site.member("ada", "").await.id, ada.id);
}

#[tokio::test]
async fn a_new_password_needs_the_current_one_and_signs_out_every_other_device() {
    let site = Site::start().await;
    let (here, elsewhere) = (site.member("ada", "").await, site.login("ada", PASSWORD).await);
    let change = |current, new| json!({"playerId": "me", "currentPassword": current, "password": new});
    for (current, new, expected) in [
        ("", NEW_PASSWORD, "WRONG_PASSWORD"),
        (NEW_PASSWORD, NEW_PASSWORD, "WRONG_PASSWORD"),
        (PASSWORD, "", "INVALID_FIELD"),
        (PASSWORD, NEW_PASSWORD, OK),
    ] {
        assert_eq!(here.outcome("UpdatePlayer", change(current, new)).await, expected);
    }
    site.assert_signed_out(&elsewhere).await;
    assert_eq!(site.refresh_outcome(&here).await, OK);
    assert_eq!(site.login_outcome("ada", PASSWORD).await, WRONG);
    assert_eq!(site.login_outcome("ada", NEW_PASSWORD).await, OK);
    assert_eq!(site.guest().await.outcome("UpdatePlayer", change("", PASSWORD)).await, "NOT_REGISTERED");
}

#[tokio::test]
async fn an_email_is_changed_or_removed_with_the_password_and_a_refusal_changes_nothing() {
    let site = Site::start().await;
    let ada = site.member("ada", "old@example.org").await;
    let change = async |current: &str, email: &str| {
        let request = json!({"playerId": "me", "currentPassword": current, "email": email, "name": "Countess"});
        ada.outcome("UpdatePlayer", request).await
    };
    assert_eq!(change("", "new@example.org").await, "WRONG_PASSWORD");
    assert_eq!(change(PASSWORD, "bob at example.org").await, "INVALID_FIELD");
    assert_eq!(fields(&ada.player("me").await, "name email"), json!(["ada", "old@example.org"]));

    for (old, new) in [("old@example.org", "new@example.org"), ("new@example.org", "")] {
        assert_eq!(site.login_outcome(old, PASSWORD).await, OK);
        assert_eq!(change(PASSWORD, new).await, OK);
        assert_eq!(ada.player("me").await["email"], new);
        assert_eq!(site.login_outcome(old, PASSWORD).await, WRONG);
    }
    site.member("eve", "old@example.org").await;
}

#[tokio::test]
async fn an_email_is_seen_by_its_owner_alone_and_not_by_the_admin() {
    let site = Site::start().await;
    let (ada, bob) = (site.member("ada", "hidden@example.org").await, site.guest().await);
    let game = ada.beat(&bob).await;
    ada.rating_after(1).await;
    assert_eq!(ada.player(&ada.id).await["email"], "hidden@example.org");
    let about_ada = || json!({"playerId": ada.id});
    for (caller, rpc, request) in [
        (&site.nobody, "GetPlayer", about_ada()),
        (&bob, "GetPlayer", about_ada()),
        (&bob, "GetLeaderboard", json!({"ratingPool": "chess"})),
        (&bob, "ExportGame", json!({"gameId": game})),
        (&site.admin, "FindPlayers", json!({"query": "hidden@example.org"})),
        (&site.admin, "ResetPassword", json!({"playerId": ada.id, "password": NEW_PASSWORD})),
        (&site.admin, "BanPlayer", about_ada()),
        (&site.admin, "UnbanPlayer", about_ada()),
    ] {
        let reply = caller.ok(rpc, request).await.to_string();
        assert!(reply.contains("ada") && !reply.contains("hidden"), "{rpc}: {reply}");
    }
}
