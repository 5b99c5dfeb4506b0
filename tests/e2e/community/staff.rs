use serde_json::json;

use crate::accounts::site::{NEW_PASSWORD, OK, Site, User, rows};
use crate::harness::Transport;

#[tokio::test]
async fn a_role_ends_at_once_with_its_removal_or_its_session() {
    let site = Site::start().await;
    let (one, other) = (site.staff("moderator").await, site.staff("admin").await);
    let works = async |user: &User| user.outcome("ListReports", json!({})).await == OK;
    assert!(works(&one).await && works(&other).await);
    assert_eq!([one.player("me").await["role"].take(), other.player(&one.id).await["role"].take()], ["moderator", ""]);
    assert_eq!(one.outcome("BanPlayer", json!({"playerId": other.id})).await, "STAFF_PROTECTED");
    assert_eq!(one.ok("ListStaff", json!({})).await["players"].as_array().unwrap().len(), 2);

    other.ok("SetRole", json!({"playerId": one.id})).await;
    other.ok("Logout", json!({})).await;
    assert!(!works(&one).await && !works(&other).await);
    let set = async |id: &str, role| site.admin.outcome("SetRole", json!({"playerId": id, "role": role})).await;
    assert_eq!(
        [set(&site.guest().await.id, "admin").await, set(&one.id, "king").await],
        ["NOT_REGISTERED", "INVALID_FIELD"]
    );
}

#[tokio::test]
async fn each_write_is_in_the_audit_log_with_its_actor_and_no_secret_or_name() {
    let site = Site::start().await;
    let (moderator, ada, bob) =
        (site.staff("moderator").await, site.member("ada", "").await, site.external("x-bob").await);
    let game = ada.play(&bob, "").await;
    let over_rest = site.deployment.wire(Transport::Rest).with_token(moderator.token.clone());
    over_rest.call("MutePlayer", json!({"playerId": "x-bob", "reason": "Spam", "duration": "60s"})).await.unwrap();
    moderator.ok("EditPlayer", json!({"playerId": bob.id, "name": "Robert"})).await;
    moderator.ok("ListReports", json!({})).await;
    assert_eq!(moderator.outcome("VoidGame", json!({"gameId": game})).await, "CANNOT_VOID");
    site.admin.ok("ResetPassword", json!({"playerId": ada.id, "password": NEW_PASSWORD})).await;

    let mut of_staff = site.await_audit(json!({"staffOnly": true}), 3).await;
    of_staff.sort_by_key(|entry| entry["action"].to_string());
    let expected = json!([
        ["moderator", "EditPlayer", "OK", bob.id, "", {"fields": "playerId name"}],
        ["moderator", "MutePlayer", "OK", bob.id, "", {"fields": "playerId reason duration", "reason": "Spam", "duration": "60s"}],
        ["moderator", "VoidGame", "CANNOT_VOID", "", game, {"fields": "gameId"}],
    ]);
    assert_eq!(rows(&of_staff, "actorName action outcome playerId gameId details"), expected);
    let of_ada = site.await_audit(json!({"playerId": ada.id}), 1).await;
    assert_eq!(rows(&of_ada, "actorId action"), json!([["admin", "ResetPassword"]]));
    let all = json!(site.await_audit(json!({"pageSize": 2}), 7).await).to_string();
    assert!([NEW_PASSWORD, "x-bob", "X-BOB", "Robert"].iter().all(|text| !all.contains(text)), "{all}");
}

#[tokio::test]
async fn a_moderator_cannot_read_the_spectators_of_their_own_game() {
    let site = Site::start().await;
    let (moderator, [ada, spectator]) = (site.staff("moderator").await, site.two().await);
    let game = moderator.play(&ada, "e4").await;
    spectator.say(&game, "Nf3 wins").await;
    let count = async |user: &User| user.pages("ListAllChatMessages", json!({"gameId": game}), "messages").await.len();
    assert_eq!([count(&moderator).await, count(&site.admin).await], [0, 1]);
}

#[tokio::test]
async fn a_moderator_does_not_judge_their_own_cause() {
    let site = Site::start().await;
    let (moderator, admin, ada) = (site.staff("moderator").await, site.staff("admin").await, site.guest().await);
    let lost = ada.beat(&moderator).await;
    moderator.say(&lost, "rude").await;
    let report =
        ada.ok("CreateReport", json!({"playerId": moderator.id, "reason": "abuse"})).await["report"]["id"].take();
    for (name, request, reason) in [
        ("VoidGame", json!({"gameId": lost}), "STAFF_PROTECTED"),
        ("AbortGame", json!({"gameId": moderator.play(&ada, "e4").await}), "STAFF_PROTECTED"),
        ("RemoveChatMessage", json!({"gameId": lost, "sequence": 1}), "STAFF_PROTECTED"),
        ("VoidPlayerGames", json!({"playerId": admin.id}), "STAFF_PROTECTED"),
        ("ResolveReport", json!({"reportId": report}), "STAFF_PROTECTED"),
        ("GetReport", json!({"reportId": report}), "REPORT_NOT_FOUND"),
    ] {
        assert_eq!(
            [moderator.outcome(name, request.clone()).await, admin.outcome(name, request).await],
            [reason, OK],
            "{name}"
        );
    }
    assert_eq!(moderator.ok("ListReports", json!({})).await["reports"], json!([]));
}
