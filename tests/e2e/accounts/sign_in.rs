//! Registering, and signing in and out.

use serde_json::json;

use super::site::{NEW_PASSWORD, OK, PASSWORD, Site, fields, rows, text};
use crate::harness::{Transport, until};

#[tokio::test]
async fn a_player_signs_in_by_name_or_email_on_every_transport_even_after_a_restart() {
    let mut site = Site::start().await;
    let ada = site.member("Ada", "Ada@Example.org").await;
    site.deployment.restart().await;
    for transport in Transport::ALL {
        for (field, who) in
            [("name", "Ada"), ("name", " ADA "), ("name", "ada@example.ORG"), ("email", "ada@example.org")]
        {
            let reply = site.deployment.wire(transport).call("Login", json!({field: who, "password": PASSWORD})).await;
            let me = site.user(reply.unwrap()).player("me").await;
            assert_eq!(fields(&me, "id name email guest"), json!([ada.id, "Ada", "Ada@Example.org", false]));
        }
    }
}

#[tokio::test]
async fn a_failed_sign_in_does_not_reveal_whether_the_account_exists() {
    let site = Site::start().await;
    site.member("ada", "ada@example.org").await;
    site.admin.ok("BanPlayer", json!({"playerId": site.member("banned", "").await.id})).await;
    site.member("deleted", "").await.ok("DeletePlayer", json!({"playerId": "me", "currentPassword": PASSWORD})).await;
    site.guest().await.ok("UpdatePlayer", json!({"playerId": "me", "name": "a guest"})).await;
    site.admin.ok("CreateExternalSession", json!({"externalId": "7", "name": "external"})).await;

    let refusal = async |name: &str, password: &str| {
        site.nobody.wire.call("Login", json!({"name": name, "password": password})).await.unwrap_err()
    };
    let unknown = refusal("nobody", PASSWORD).await;
    assert_eq!(unknown.reason, "WRONG_CREDENTIALS");
    for name in ["ada", "ada@example.org", "nobody@example.org", "banned", "deleted", "a guest", "external", "", "\0"] {
        for password in [NEW_PASSWORD, ""] {
            assert_eq!(refusal(name, password).await, unknown, "{name:?}");
        }
    }
}

#[tokio::test]
async fn a_refused_registration_names_its_cause_and_takes_nothing() {
    let site = Site::start().await;
    let (ada, guest) = (site.member("ada", "ada@example.org").await, site.guest().await);
    let (guest_before, long) = (guest.player("me").await, "p".repeat(257));
    for (password, email, reason, cause) in [
        ("hunter2", "", "INVALID_FIELD", "`password`"),
        (&long, "", "INVALID_FIELD", "`password`"),
        (PASSWORD, "bob", "INVALID_FIELD", "`email`"),
        (PASSWORD, "Bob <bob@example.org>", "INVALID_FIELD", "`email`"),
        (PASSWORD, "b\0b@example.org", "INVALID_FIELD", "`email`"),
    ] {
        for caller in [&site.nobody, &guest] {
            let request = json!({"name": "bob", "password": password, "email": email});
            let refusal = caller.wire.call("Register", request).await.unwrap_err();
            let is_right = refusal.reason == reason && refusal.message.contains(cause);
            assert!(is_right && !refusal.message.contains(password), "{email:?}: {refusal:?}");
        }
    }
    assert_eq!(ada.outcome("Register", json!({"name": "bob", "password": PASSWORD})).await, "ALREADY_REGISTERED");
    assert_eq!(guest.player("me").await, guest_before);
    site.member("bob", "").await;
}

#[tokio::test]
async fn a_guest_who_registers_keeps_their_id_games_and_ratings() {
    let site = Site::start().await;
    let (guest, rival) = (site.guest().await, site.guest().await);
    let (won, going_on) = (guest.beat(&rival).await, guest.play(&rival, "e4 e5").await);
    let rating = guest.rating_after(1).await;
    let created = guest.player("me").await["createTime"].take();

    guest.ok("Register", json!({"name": "ada", "password": PASSWORD})).await;
    let ada = site.login("ada", PASSWORD).await;
    let me = ada.player("me").await;
    assert_eq!(fields(&me, "id name guest ratings createTime"), json!([guest.id, "ada", false, [rating], created]));
    let games = ada.pages("ListGames", json!({"playerId": "me"}), "games").await;
    assert_eq!(rows(&games, "id"), json!([[going_on], [won]]));
    ada.ok("MakeMove", json!({"gameId": going_on, "moveNumber": 3, "move": "Nf3"})).await;
    assert_eq!(site.refresh_outcome(&guest).await, OK);
}

#[tokio::test]
async fn a_player_signs_out_of_one_device_or_all() {
    let site = Site::start().await;
    let (phone, bob) = (site.member("ada", "").await, site.member("bob", "").await);
    let (laptop, tablet) = (site.login("ada", PASSWORD).await, site.login("ada", PASSWORD).await);
    phone.ok("Logout", json!({})).await;
    site.assert_signed_out(&phone).await;
    assert_eq!(site.refresh_outcome(&tablet).await, OK);

    laptop.ok("Logout", json!({"allDevices": true})).await;
    site.assert_signed_out(&laptop).await;
    site.assert_signed_out(&tablet).await;
    assert_eq!(bob.player("me").await["name"], "bob");
    assert_eq!(site.login("ada", PASSWORD).await.player("me").await["id"], phone.id);
}

#[tokio::test]
async fn signing_in_moves_the_time_of_the_last_sign_in_and_not_that_of_creation() {
    let site = Site::start().await;
    let id = site.member("ada", "").await.id;
    let times = async || {
        let player = site.nobody.player(&id).await;
        ["createTime", "lastSignInTime"].map(|field| text(&player[field]).parse::<turnhall_sdk::Timestamp>().unwrap())
    };
    let [created, first] = times().await;
    let now = turnhall_sdk::Timestamp::from(std::time::SystemTime::now());
    assert!((now.seconds - 3600..=first.seconds).contains(&created.seconds), "{created}");
    until("a later sign-in", async || {
        site.login("ada", PASSWORD).await;
        let [still_created, last] = times().await;
        assert_eq!(still_created, created);
        (last.seconds, last.nanos) > (first.seconds, first.nanos)
    })
    .await;
}

#[tokio::test]
async fn a_games_own_backend_exchanges_its_user_id_for_a_session() {
    let site = Site::start().await;
    let exchange = async |id: &str, name: &str| {
        site.user(site.admin.ok("CreateExternalSession", json!({"externalId": id, "name": name})).await)
    };
    let devices = futures_util::future::join_all((0..8).map(|_| exchange("steam:7", "Ada"))).await;
    let ada = exchange("steam:7", "Renamed").await;
    assert!(devices.iter().all(|device| device.id == ada.id && device.refresh_token != ada.refresh_token));
    assert_eq!(fields(&ada.player("me").await, "name guest"), json!(["Ada", false]));
    assert_eq!(site.refresh_outcome(&ada).await, OK);

    let namesake = exchange("STEAM:7", "ada").await;
    assert_eq!(namesake.player("me").await["name"], "ada");
    ada.beat(&namesake).await;
    assert_eq!(ada.rating_after(1).await["rating"], 1520);

    let outcome = async |id: &str| site.admin.outcome("CreateExternalSession", json!({"externalId": id})).await;
    site.admin.ok("BanPlayer", json!({"playerId": namesake.id})).await;
    for (id, expected) in [("STEAM:7", "PLAYER_BANNED"), ("", "INVALID_FIELD"), (&"7".repeat(257), "INVALID_FIELD")] {
        assert_eq!(outcome(id).await, expected);
    }
    ada.ok("DeletePlayer", json!({"playerId": "me"})).await;
    assert_ne!(exchange("steam:7", "Ada").await.id, ada.id);
}

#[tokio::test]
async fn a_returning_external_player_is_let_in_whatever_name_comes_with_them() {
    let site = Site::start().await;
    let session = |id: &str, name: &str| json!({"externalId": id, "name": name});
    site.admin.ok("CreateExternalSession", session("7", "Ada")).await;
    assert_eq!(site.admin.ok("CreateExternalSession", session("7", "ada@home")).await["player"]["name"], "Ada");
    assert_eq!(site.admin.outcome("CreateExternalSession", session("8", "ada@home")).await, "INVALID_NAME");
    assert_eq!(site.admin.ok("CreateExternalSession", session("8", "Bob")).await["player"]["name"], "Bob");
}
