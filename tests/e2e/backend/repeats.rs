//! A backend's write happens once, however often it is sent.

use serde_json::{Value, json};

use super::between_ann_and_bob;
use super::receiver::Receiver;
use crate::accounts::site::Site;
use crate::harness::contract;
use crate::tournaments::cup;

/// In order, each with a place in its reply that a repeat must not change.
pub fn writes(url: &str) -> Vec<(&'static str, Value, &'static str)> {
    let label = |value| json!({"playerId": "ann", "metadata": {"skin": value}});
    let labels = |value| json!({"metadata": {"skin": value}});
    vec![
        ("StartGame", between_ann_and_bob(json!({})), "/game/id"),
        ("LabelGame", labels("first"), "/game/id"),
        ("LabelGame", labels("second"), "/game/sequence"),
        ("EditPlayer", label("first"), "/player/id"),
        ("EditPlayer", label("second"), "/player/metadata"),
        ("PutQueue", json!({"name": "blitz", "gameType": "chess"}), "/queue"),
        ("DeleteQueue", json!({"name": "blitz"}), ""),
        ("ArrangeTournament", cup(json!({})), "/tournament/id"),
        ("LabelTournament", labels("first"), "/tournament/id"),
        ("LabelTournament", labels("second"), "/tournament/metadata"),
        (
            "EnterPlayers",
            json!({"players": [{"externalId": "ann"}, {"externalId": "bob"}]}),
            "/tournament/entrantCount",
        ),
        ("StartAnyTournament", json!({}), "/tournament/startTime"),
        ("CancelAnyTournament", json!({}), "/tournament/endTime"),
        ("CreateWebhook", json!({"url": url}), "/secret"),
        ("ReplayWebhook", json!({}), "/webhook/id"),
        ("CreateWebhook", json!({"url": url}), "/secret"),
        ("DeleteWebhook", json!({}), ""),
    ]
}

#[tokio::test]
async fn a_repeat_after_a_restart_gives_the_same_and_undoes_nothing() {
    let (mut site, mut known, mut made) = (Site::start().await, json!({}), Vec::new());
    site.ann_and_bob().await;
    for (number, (name, mut request, place)) in writes(&Receiver::start().await.url("/")).into_iter().enumerate() {
        known["requestId"] = number.to_string().into();
        for field in contract::method(name).input().fields() {
            known.get(field.json_name()).inspect(|&value| request[field.json_name()] = value.clone());
        }
        let reply = site.admin.ok(name, request.clone()).await;
        for kind in ["game", "tournament", "webhook"] {
            reply.get(kind).inspect(|made| known[format!("{kind}Id")] = made["id"].clone());
        }
        made.push((name, request, place, reply));
    }
    site.deployment.restart().await;
    // The secret of a deleted webhook is gone.
    made.remove(made.len() - 2);
    for (name, request, place, first) in made.into_iter().rev() {
        assert_eq!(site.admin.ok(name, request).await.pointer(place).unwrap(), first.pointer(place).unwrap(), "{name}");
    }
    for (name, request, kind) in [
        ("GetAnyGame", json!({"gameId": known["gameId"]}), "game"),
        ("GetAnyPlayer", json!({"playerId": "ann"}), "player"),
        ("GetAnyTournament", json!({"tournamentId": known["tournamentId"]}), "tournament"),
    ] {
        assert_eq!(site.admin.ok(name, request).await[kind]["metadata"], json!({"skin": "second"}), "{name}");
    }
    assert_eq!(site.nobody.ok("ListQueues", json!({})).await["queues"], json!([]));
}
