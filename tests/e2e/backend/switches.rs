//! What a studio with its own front door switches off.

use serde_json::json;

use super::finish;
use crate::accounts::site::{PASSWORD, Site};
use crate::harness::{Transport, http};
use crate::tournaments::cup;

#[tokio::test]
async fn players_can_only_play_what_the_backend_gives_them() {
    let site = Site::with_flags("--sign-ins external --players-may-create none --site off").await;
    let [ann, bob] = site.ann_and_bob().await;
    let game = site.start_game(json!({})).await;
    ann.ok("MakeOffer", json!({"gameId": game["id"], "kind": "draw"})).await;
    finish([&ann, &bob], &game).await;
    for (caller, name, request) in [
        (&site.nobody, "CreateGuest", json!({})),
        (&site.nobody, "Register", json!({"name": "Sam", "password": PASSWORD})),
        (&site.nobody, "Login", json!({"name": "Sam", "password": PASSWORD})),
        (&ann, "CreateGame", json!({"gameType": "chess"})),
        (&ann, "MakeOffer", json!({"gameId": game["id"], "kind": "rematch"})),
        (&ann, "CreateTournament", cup(json!({}))),
        (&ann, "ImportGames", json!({"text": "1. e4 *"})),
    ] {
        for transport in Transport::ALL {
            let wire = site.deployment.wire(transport).with_token(caller.token.clone());
            assert_eq!(wire.call(name, request.clone()).await.unwrap_err().reason, "DISABLED", "{name}");
        }
    }
    ann.join_queue(json!({"gameType": "chess"})).await;
    site.admin.ok("ArrangeTournament", cup(json!({}))).await;
    for (path, is_served) in [("/", false), ("/frame.html", false), ("/openapi.json", true)] {
        let reply = http().get(format!("http://{}{path}", site.deployment.address())).send().await.unwrap();
        assert_eq!(reply.status().is_success(), is_served, "{path}");
    }
}

#[tokio::test]
async fn each_switch_leaves_the_others_on() {
    let site = Site::with_flags("--sign-ins guest --players-may-create games,imports --event-retention off").await;
    let guest = site.guest().await;
    guest.ok("CreateGame", json!({"gameType": "chess"})).await;
    guest.assert_refused("CreateTournament", cup(json!({})), "DISABLED", "switched off").await;
    site.admin.assert_refused("CreateExternalSession", json!({"externalId": "ann"}), "DISABLED", "switched off").await;
    site.admin.assert_refused("ListEvents", json!({}), "DISABLED", "--event-retention off").await;
}
