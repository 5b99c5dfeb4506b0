use serde_json::{Value, json};
use turnhall_sdk::v1::WatchEventsRequest;

use super::finish;
use crate::accounts::site::{ADMIN_KEY, Site, fields, rows, text};
use crate::harness::{Transport, soon};

/// Every event after a cursor, a few at a time, and the cursor after them.
async fn read_on(site: &Site, mut after: Value) -> (Vec<Value>, Value) {
    let mut events = Vec::new();
    loop {
        let page = site.admin.ok("ListEvents", json!({"after": after, "pageSize": 3})).await;
        events.extend(page["events"].as_array().unwrap().clone());
        after = page["cursor"].clone();
        if page["more"] == false {
            return (events, after);
        }
    }
}

#[tokio::test]
async fn a_private_games_events_say_all_that_a_backend_needs() {
    let site = Site::start().await;
    let [ann, bob] = site.ann_and_bob().await;
    ann.ok("UpdatePlayer", json!({"playerId": "me", "metadata": {"avatar": "owl"}})).await;
    let game = site.start_game(json!({"private": true, "rated": true, "trustedMetadata": {"stake": "5"}})).await;
    finish([&ann, &bob], &game).await;

    let data = site.await_events("game.finished", 1).await[0]["data"].take();
    assert_eq!(data["gameId"], game["id"]);
    let facts = fields(&data["game"], "origin private rated ratingPool moveCount trustedMetadata");
    assert_eq!(facts, json!(["admin", true, true, "chess", 2, {"stake": "5"}]));
    let winner =
        json!({"id": ann.id, "externalId": "ann", "name": "ANN", "metadata": {"avatar": "owl"}, "trustedMetadata": {}});
    assert_eq!(fields(&data["game"]["seats"][0], "side score player"), json!(["white", 1.0, winner]));
    assert!(!data.to_string().contains(&text(&game["inviteCode"])));

    assert!(site.await_events("game.started", 1).await[0]["data"]["game"].get("result").is_none());
    let rated = site.await_events("rating.changed", 2).await[1]["data"].take();
    assert_eq!((&rated["player"]["externalId"], &rated["gameId"]), (&json!("bob"), &game["id"]));
    assert_eq!(fields(&rated["ratingChange"], "ratingBefore ratingAfter"), json!([1500, 1480]));
    let told = site.await_events("notification.created", 4).await;
    let to_bob = told.iter().map(|event| &event["data"]).filter(|data| data["player"]["externalId"] == "bob");
    let to_bob = Vec::from_iter(to_bob.map(|data| data["notification"].clone()));
    assert_eq!(rows(&to_bob, "sequence kind"), json!([[1, "game-started"], [2, "game-over"]]));
}

#[tokio::test]
async fn a_cursor_neither_skips_nor_repeats_across_a_crash() {
    let mut site = Site::start().await;
    let (mut seen, mut cursor, mut players) = (Vec::new(), json!(""), Vec::new());
    for _ in 0..2 {
        let (guests, (events, after)) = tokio::join!(site.guests(20), read_on(&site, cursor));
        players.extend(guests.into_iter().map(|guest| guest.id));
        (cursor, seen) = (after, [seen, events].concat());
        site.deployment.restart().await;
    }
    let all = site.await_events("player.created", 40).await;
    seen.extend(read_on(&site, cursor).await.0);
    assert_eq!(seen, all);
    let mut created = Vec::from_iter(seen.iter().map(|event| text(&event["data"]["player"]["id"])));
    created.sort();
    players.sort();
    assert_eq!(created, players);
}

#[tokio::test]
async fn the_stream_gives_new_events_and_the_sdk_resumes_it() {
    let mut site = Site::start().await;
    site.external("early").await;
    site.await_events("player.created", 1).await;
    let admin = site.deployment.client().await.with_admin_key(ADMIN_KEY);
    let request = WatchEventsRequest { after: "now".into(), types: vec!["player.created".into()] };
    let mut pages = admin.watch(request).await.unwrap();
    assert_eq!(pages.message().await.unwrap().unwrap().events, []);
    for id in ["ann", "bob"] {
        site.external(id).await;
        let mut events = Vec::new();
        while events.is_empty() {
            events = soon("an event", pages.message()).await.unwrap().unwrap().events;
        }
        assert_eq!(Vec::from_iter(events.into_iter().map(|it| it.data.unwrap().player.unwrap().external_id)), [id]);
        site.deployment.restart().await;
    }
    for transport in Transport::STREAMING {
        let wire = site.deployment.wire(transport).with_token(ADMIN_KEY.to_owned());
        let first = wire.watch("WatchEvents", json!({})).await.next().await.unwrap().unwrap();
        assert_eq!(first["events"].as_array().unwrap().len(), 3, "{transport:?}");
    }
}

#[tokio::test]
async fn a_deleted_player_is_only_an_id_in_earlier_events() {
    let site = Site::start().await;
    let (ann, bob) = (site.external("ann-of-the-studio").await, site.external("bob").await);
    let secrets = json!({"playerId": ann.id, "name": "Private Name", "trustedMetadata": {"town": "Private Town"}});
    site.admin.ok("EditPlayer", secrets).await;
    ann.beat(&bob).await;
    site.await_events("rating.changed", 2).await;
    assert!(json!(read_on(&site, json!("")).await.0).to_string().contains("Private Town"));

    ann.ok("DeletePlayer", json!({"playerId": "me"})).await;
    let deleted = site.await_events("player.deleted", 1).await.remove(0);
    assert_eq!(fields(&deleted["data"]["player"], "id externalId name"), json!([ann.id, "ann-of-the-studio", ""]));
    let mut others = read_on(&site, json!("")).await.0;
    others.retain(|event| *event != deleted);
    let others = json!(others).to_string();
    assert!(others.contains(&ann.id) && !others.contains("Private") && !others.contains("ann-of"), "{others}");
}

#[tokio::test]
async fn a_room_that_closes_is_reported_and_an_imported_file_is_not() {
    let site = Site::start().await;
    let ann = site.external("ann").await;
    ann.ok("ImportGames", json!({"text": "1. e4 1-0\n\n[Event \"?\"]\n1. d4 *"})).await;
    let room = ann.invite(&site.guest().await).await;
    site.admin.ok("AbortGame", json!({"gameId": room})).await;
    let finished = site.await_events("game.finished", 1).await;
    assert_eq!((finished.len(), &finished[0]["data"]["gameId"]), (1, &json!(room)));
    assert_eq!(fields(&finished[0]["data"]["game"], "origin startTime"), json!(["player", null]));
    assert!(site.await_events("game.started", 0).await.is_empty());
}

#[tokio::test]
async fn a_cursor_or_type_that_the_feed_cannot_follow_is_refused_with_the_cause() {
    let (site, other) = tokio::join!(Site::start(), Site::start());
    let foreign = other.admin.ok("ListEvents", json!({})).await["cursor"].take();
    for (request, reason, words) in [
        (json!({"after": foreign}), "CURSOR_EXPIRED", "restored"),
        (json!({"after": "17"}), "INVALID_FIELD", "`after` must be a `cursor`"),
        (json!({"types": ["game.ended"]}), "INVALID_FIELD", "game.ended"),
        (json!({"pageSize": -1}), "INVALID_FIELD", "pageSize"),
    ] {
        site.admin.assert_refused("ListEvents", request, reason, words).await;
    }
}
