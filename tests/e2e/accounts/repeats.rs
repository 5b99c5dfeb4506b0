//! The `requestId` of the writes to accounts, some of which end the session that a repeat would need.

use serde_json::{Value, json};

use super::site::{NEW_PASSWORD, OK, PASSWORD, Site, User, fields};
use crate::harness::contract;

/// A write, its request, a write that comes before the repeat and that a second go would undo, and the repeat's outcome.
pub type Row = (&'static str, Value, Option<(&'static str, Value)>, &'static str);

pub fn writes() -> Vec<Row> {
    let passwords = |current, new| json!({"currentPassword": current, "password": new});
    let password = |password| json!({"password": password});
    vec![
        ("Register", password(PASSWORD), None, "ALREADY_REGISTERED"),
        ("Login", password(PASSWORD), None, OK),
        ("CreateExternalSession", json!({"externalId": "7"}), None, OK),
        ("Logout", json!({}), None, "SESSION_REVOKED"),
        ("DeletePlayer", json!({"currentPassword": PASSWORD}), None, "SESSION_REVOKED"),
        ("UpdatePlayer", json!({"name": "first"}), Some(("UpdatePlayer", json!({"name": "second"}))), OK),
        ("UpdatePlayer", passwords(PASSWORD, NEW_PASSWORD), None, OK),
        (
            "UpdatePlayer",
            passwords(PASSWORD, NEW_PASSWORD),
            Some(("UpdatePlayer", passwords(NEW_PASSWORD, PASSWORD))),
            OK,
        ),
        ("MarkNotificationsRead", json!({}), None, OK),
        ("BanPlayer", json!({}), Some(("UnbanPlayer", json!({}))), OK),
        ("UnbanPlayer", json!({}), Some(("BanPlayer", json!({}))), OK),
        ("ResetPassword", password(NEW_PASSWORD), Some(("ResetPassword", password(PASSWORD))), OK),
        ("AbortGame", json!({}), None, OK),
    ]
}

/// A player of a row's own, with a game.
struct Subject {
    user: User,
    game_id: String,
}

impl Subject {
    async fn send(&self, site: &Site, name: &str, request: &Value, request_id: &str) -> Result<Value, String> {
        let (method, mut request) = (contract::method(name), request.clone());
        let known = [
            ("requestId", request_id),
            ("playerId", &self.user.id),
            ("gameId", &self.game_id),
            ("name", &self.user.id),
        ];
        for (field, value) in known {
            let is_wanted = field != "name" || matches!(name, "Register" | "Login");
            if is_wanted && method.input().get_field_by_json_name(field).is_some() {
                request[field] = value.into();
            }
        }
        let caller = if method.parent_service().name().contains("Admin") { &site.admin } else { &self.user };
        caller.wire.call(name, request).await.map_err(|refusal| refusal.reason)
    }

    /// Whatever any of the writes changes.
    async fn state(&self, site: &Site) -> Value {
        let found = site.admin.ok("FindPlayers", json!({"query": self.user.id})).await;
        let signs_in = site.login_outcome(&self.user.id, PASSWORD).await;
        json!([fields(&found["players"][0], "name guest banned"), signs_in])
    }
}

#[tokio::test]
async fn a_repeated_write_to_an_account_happens_once_even_across_a_restart() {
    let mut site = Site::start().await;
    let mut made = Vec::new();
    for (name, request, between, outcome) in writes() {
        let (user, rival) = (site.guest().await, site.guest().await);
        let subject = Subject { game_id: user.invite(&rival).await, user };
        if name != "Register" {
            subject.send(&site, "Register", &json!({"password": PASSWORD}), "").await.unwrap();
        }
        let first = subject.send(&site, name, &request, "the one request").await.expect(name);
        if let Some((name, request)) = between {
            subject.send(&site, name, &request, "another").await.expect(name);
        }
        if first.get("unreadCount").is_some() {
            rival.invite(&subject.user).await;
            subject.user.await_notifications(1).await;
        }
        made.push((name, request, outcome, first, subject.state(&site).await, subject));
    }

    for restarted in [false, true] {
        if restarted {
            site.deployment.restart().await;
        }
        for (name, request, outcome, first, state, subject) in &made {
            let again = subject.send(&site, name, request, "the one request").await;
            assert_eq!(again.as_ref().map_or_else(String::as_str, |_| OK), *outcome, "{name}");
            assert_eq!(subject.state(&site).await, *state, "{name} {request} changed something");
            let Ok(again) = again else { continue };
            assert_eq!([&again["player"]["id"], &again["game"]], [&first["player"]["id"], &first["game"]], "{name}");
            assert!(again.get("session").is_none_or(|new| new["refreshToken"] != first["session"]["refreshToken"]));
            assert!(again.get("unreadCount").is_none_or(|unread| unread == 1), "a later notification was marked");
        }
    }
}
