use std::collections::BTreeSet;
use std::sync::atomic::Ordering::Relaxed;

use serde_json::{Value, json};
use turnhall_sdk::verify_webhook;

use super::finish;
use super::receiver::{Delivery, Receiver};
use crate::accounts::site::{ADMIN_KEY, Site, User, fields, rows, text};
use crate::harness::{InProcess, Transport, Wire, eventually, until};

async fn create(admin: &User, url: String, types: &[&str]) -> Value {
    admin.ok("CreateWebhook", json!({"url": url, "types": types})).await
}

async fn await_webhook(admin: &User, created: &Value, wanted: impl Fn(&Value) -> bool) -> Value {
    eventually("a webhook's state", async || {
        let listed = admin.ok("ListWebhooks", json!({})).await["webhooks"].take();
        listed.as_array().unwrap().iter().find(|it| it["id"] == created["webhook"]["id"] && wanted(it)).cloned()
    })
    .await
}

fn ids(deliveries: &[Delivery]) -> BTreeSet<&str> {
    deliveries.iter().map(|delivery| delivery.headers["webhook-id"].to_str().unwrap()).collect()
}

#[tokio::test]
async fn a_delivery_is_the_feeds_event_and_only_its_own_secret_verifies_it() {
    let (site, receiver) = (Site::start().await, Receiver::start().await);
    let [ann, bob] = site.ann_and_bob().await;
    let created = create(&site.admin, receiver.url("/results?from=turnhall"), &["game.finished"]).await;
    let other = create(&site.admin, receiver.url("/all"), &[]).await;
    finish([&ann, &bob], &site.start_game(json!({"metadata": {"skin": "é\"\0"}})).await).await;

    let Delivery { headers, body, .. } = receiver.await_at("/results", 1).await.remove(0);
    let in_the_feed = site.await_events("game.finished", 1).await.remove(0);
    assert_eq!(serde_json::from_slice::<Value>(&body).unwrap(), in_the_feed);
    assert_eq!(headers["webhook-id"], text(&in_the_feed["id"]));
    let event = verify_webhook(&text(&created["secret"]), &headers, &body).unwrap();
    assert_eq!(event.data.unwrap().game.unwrap().seats[0].player.as_ref().unwrap().external_id, "ann");
    for (secret, body) in [(&other["secret"], &body[..]), (&created["secret"], &body[1..]), (&json!(""), &body[..])] {
        assert_eq!(verify_webhook(&text(secret), &headers, body).unwrap_err().reason(), "INVALID_SIGNATURE");
    }
    // The start, the end, and a notification of each for both players.
    receiver.await_at("/all", 6).await;
    assert_eq!(ids(&receiver.at("/results")).len(), 1);
    assert!(!site.admin.ok("ListWebhooks", json!({})).await.to_string().contains("whsec_"));
}

#[tokio::test]
async fn bad_receivers_delay_no_other_and_an_operator_sees_why_they_fail() {
    let (site, receiver) = (Site::start().await, Receiver::start().await);
    let mut webhooks = Vec::new();
    for path in ["/hangs", "/moved", "/endless", "/sound"] {
        webhooks.push(create(&site.admin, receiver.url(path), &["player.created"]).await);
    }
    site.guests(40).await;
    receiver.await_at("/sound", 40).await;

    let moved = await_webhook(&site.admin, &webhooks[1], |it| it["failureCount"] == 40).await;
    assert!(text(&moved["lastError"]).contains("307 Temporary Redirect, and redirects are not followed"), "{moved}");
    assert!(receiver.at("/target").is_empty());
    let endless = await_webhook(&site.admin, &webhooks[2], |it| it["backlog"] == 0).await;
    assert_eq!(fields(&endless, "failureCount lastError"), json!([0, ""]));
    await_webhook(&site.admin, &webhooks[0], |it| it["backlog"] == 40).await;
}

#[tokio::test]
async fn what_a_receiver_has_not_accepted_is_sent_after_a_crash_with_the_same_id() {
    let (mut site, receiver) = (Site::start().await, Receiver::start().await);
    let created = create(&site.admin, receiver.url("/broken"), &["player.created"]).await;
    site.guests(5).await;
    receiver.await_at("/broken", 1).await;
    site.deployment.kill();
    receiver.is_mended.store(true, Relaxed);
    let before = receiver.at("/broken").len();
    site.deployment.restart().await;

    until("every event", async || ids(&receiver.at("/broken")[before..]).len() == 5).await;
    assert_eq!(ids(&receiver.at("/broken")).len(), 5);
    await_webhook(&site.admin, &created, |it| it["failureCount"] == 0 && it["backlog"] == 0).await;
}

#[tokio::test]
async fn a_failure_is_retried_by_the_clock_and_at_once_by_a_replay() {
    let (turnhall, receiver) = (InProcess::start(&[("admin-key", ADMIN_KEY)]).await, Receiver::start().await);
    let wire = Wire::new(Transport::Rest, turnhall.server.address()).with_token(ADMIN_KEY.to_owned());
    let admin = User { id: String::new(), token: None, refresh_token: String::new(), wire };
    let created = create(&admin, receiver.url("/broken"), &[]).await;
    let named = json!({"webhookId": created["webhook"]["id"]});
    turnhall.guest().await;
    for (attempts, delay) in [(1, 1000), (2, 5000), (3, 0)] {
        let failures = async || admin.pages("ListWebhookFailures", named.clone(), "failures").await;
        let expected = json!([["player.created", attempts, "the answer was 502 Bad Gateway"]]);
        until("a failure", async || rows(&failures().await, "type attempts error") == expected).await;
        assert_eq!(receiver.at("/broken").len(), attempts);
        turnhall.pass(delay);
    }

    receiver.is_mended.store(true, Relaxed);
    admin.ok("ReplayWebhook", named.clone()).await;
    await_webhook(&admin, &created, |it| it["failureCount"] == 0).await;
    turnhall.guest().await;
    let second = receiver.await_at("/broken", 5).await.remove(4);
    await_webhook(&admin, &created, |it| it["backlog"] == 0).await;

    let since = serde_json::from_slice::<Value>(&second.body).unwrap()["time"].take();
    admin.ok("ReplayWebhook", json!({"webhookId": named["webhookId"], "since": since})).await;
    assert_eq!(receiver.await_at("/broken", 6).await[5].body, second.body);
    admin.ok("DeleteWebhook", named.clone()).await;
    for name in ["DeleteWebhook", "ReplayWebhook", "ListWebhookFailures"] {
        admin.assert_refused(name, named.clone(), "WEBHOOK_NOT_FOUND", "no webhook").await;
    }
}

#[tokio::test]
async fn a_bad_url_or_type_is_refused_with_the_cause() {
    let site = Site::start().await;
    for (url, cause) in [
        ("", "cannot be read"),
        ("127.0.0.1/hooks", "cannot be read"),
        ("http://127.0.0.1:99999/", "port"),
        ("file:///hooks", "neither http:// nor https://"),
        ("http://me:pass@127.0.0.1/", "password"),
        ("http://127.0.0.1/#top", "fragment"),
        (&format!("http://127.0.0.1/{}", "x".repeat(2000)), "2000 characters"),
    ] {
        site.admin.assert_refused("CreateWebhook", json!({"url": url}), "INVALID_FIELD", cause).await;
    }
    let request = json!({"url": Receiver::start().await.url("/"), "types": ["game.over"]});
    site.admin.assert_refused("CreateWebhook", request, "INVALID_FIELD", "game.finished").await;
    assert_eq!(site.admin.ok("ListWebhooks", json!({})).await["webhooks"], json!([]));
}
