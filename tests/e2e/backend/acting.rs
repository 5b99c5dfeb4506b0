//! Acting for players, and reading any game.

use serde_json::json;

use super::{between_ann_and_bob, finish};
use crate::accounts::site::{Site, fields, rows, text};
use crate::harness::{Transport, eventually};
use crate::tournaments::cup;

#[tokio::test]
async fn a_game_starts_at_once_and_only_an_admin_sees_external_ids() {
    let site = Site::start().await;
    let [ann, bob] = site.ann_and_bob().await;
    let game = site.start_game(json!({"seats": [{"playerId": "bob"}, {"playerId": ann.id}], "private": true})).await;
    assert_eq!(game["state"], "GAME_STATE_ACTIVE");
    let seats = rows(game["seats"].as_array().unwrap(), "playerId externalId name");
    assert_eq!(seats, json!([[bob.id, "bob", "BOB"], [ann.id, "ann", "ANN"]]));
    assert_eq!(fields(&ann.await_notifications(1).await[0], "kind gameId"), json!(["game-started", game["id"]]));
    assert_eq!(ann.game(&text(&game["id"])).await["seats"][1]["externalId"], "");
    assert_eq!(ann.player("me").await["externalId"], "");
    assert_eq!(site.admin.ok("GetAnyPlayer", json!({"playerId": "ann"})).await["player"]["id"], ann.id);

    ann.ok("SendChatMessage", json!({"gameId": game["id"], "text": "hello"})).await;
    let chat = site.admin.pages("ListAllChatMessages", json!({"gameId": game["id"]}), "messages").await;
    assert_eq!(rows(&chat, "externalId text"), json!([["ann", "hello"]]));
    let read = site.admin.ok("GetAnyGame", json!({"gameId": game["id"]})).await["game"].take();
    assert_eq!(fields(&read, "id seats"), fields(&game, "id seats"));
}

#[tokio::test]
async fn a_mistake_in_a_name_starts_nothing_and_creates_nobody() {
    let site = Site::start().await;
    let [ann, _] = site.ann_and_bob().await;
    site.external("cheat").await;
    site.admin.ok("BanPlayer", json!({"playerId": "cheat"})).await;
    for (seat, reason, words) in [
        (json!({"externalId": "Bob"}), "PLAYER_NOT_FOUND", "Bob"),
        (json!({"externalId": ann.id}), "PLAYER_NOT_FOUND", "external id"),
        (json!({"playerId": "b\0b"}), "PLAYER_NOT_FOUND", "no player"),
        (json!({"externalId": "cheat"}), "PLAYER_BANNED", "cheat"),
        (json!({"externalId": "bob", "playerId": ann.id}), "INVALID_FIELD", "not both"),
        (json!({"externalId": "bob", "bot": "easy"}), "INVALID_SEATS", "one of"),
        (json!({}), "INVALID_SEATS", "one of"),
    ] {
        let request = between_ann_and_bob(json!({"seats": [{"externalId": "ann"}, seat]}));
        site.admin.assert_refused("StartGame", request, reason, words).await;
    }
    assert!(site.admin.pages("ListAllGames", json!({}), "games").await.is_empty());
    assert_eq!(site.await_events("player.created", 3).await.len(), 3);

    let rest = site.deployment.wire(Transport::Rest).with_token(site.admin.token.clone());
    for request in [json!({"timeControl": {"perMove": "1d"}}), json!({"awayTimeout": "5m"}), json!({"awayTimeout": 9})]
    {
        let refusal = rest.call("StartGame", between_ann_and_bob(request)).await.unwrap_err();
        assert!(refusal.message.contains(r#""86400s" for a day"#), "{refusal:?}");
    }
}

#[tokio::test]
async fn an_admin_lists_private_games_among_the_others() {
    let site = Site::start().await;
    let [ann, bob] = site.ann_and_bob().await;
    let finished = site.start_game(json!({"private": true, "rated": true})).await;
    finish([&ann, &bob], &finished).await;
    let public = site.start_game(json!({})).await;
    let against_a_bot =
        json!({"gameType": "gomoku", "private": true, "seats": [{"externalId": "bob"}, {"bot": "easy"}]});
    let bobs = site.start_game(against_a_bot).await;
    for (mut filter, games) in [
        (json!({}), vec![&bobs, &public, &finished]),
        (json!({"externalId": "ann"}), vec![&public, &finished]),
        (json!({"playerId": "bob", "states": ["GAME_STATE_ACTIVE"], "summary": true}), vec![&bobs, &public]),
        (json!({"gameType": "gomoku"}), vec![&bobs]),
        (json!({"rated": true}), vec![&finished]),
        (json!({"tournamentId": "\0"}), vec![]),
    ] {
        filter["pageSize"] = 2.into();
        let mut listed = site.admin.pages("ListAllGames", filter.clone(), "games").await;
        let mut games = Vec::from_iter(games.into_iter().cloned());
        // Two engines agree on the order of ids only to a few milliseconds.
        [&mut listed, &mut games].into_iter().for_each(|games| games.sort_by_key(|game| text(&game["id"])));
        assert_eq!(rows(&listed, "id seats"), rows(&games, "id seats"), "{filter}");
    }
    assert_eq!(site.nobody.pages("ListGames", json!({}), "games").await.len(), 1);
}

#[tokio::test]
async fn a_backend_runs_a_tournament_and_hears_who_won() {
    let site = Site::start().await;
    let [ann, bob] = site.ann_and_bob().await;
    let settings = cup(json!({"gameType": "chess", "private": true, "trustedMetadata": {"prize": "100"}}));
    let id = site.admin.ok("ArrangeTournament", settings).await["tournament"]["id"].take();
    let entry = |second| json!({"tournamentId": id, "players": [{"externalId": "ann"}, {"externalId": second}]});
    site.admin.assert_refused("EnterPlayers", entry("bbo"), "PLAYER_NOT_FOUND", "bbo").await;
    let named = json!({"tournamentId": id});
    assert_eq!(site.admin.ok("GetAnyTournament", named.clone()).await["tournament"]["entrantCount"], 0);
    let entered = site.admin.ok("EnterPlayers", entry("bob")).await["tournament"].take();
    assert_eq!(rows(entered["standings"].as_array().unwrap(), "externalId"), json!([["ann"], ["bob"]]));
    ann.assert_refused("StartTournament", named.clone(), "NOT_ORGANISER", "organiser").await;

    site.admin.ok("StartAnyTournament", named.clone()).await;
    let game =
        eventually("a game", async || ann.pages("ListGames", json!({"playerId": "me"}), "games").await.pop()).await;
    finish([&ann, &bob], &game).await;
    let data = site.await_events("tournament.finished", 1).await[0]["data"].take();
    assert_eq!(fields(&data["tournament"], "organiserId trustedMetadata"), json!(["admin", {"prize": "100"}]));
    let first = &data["tournament"]["standings"][0];
    assert_eq!((&data["tournamentId"], &first["player"]["id"]), (&id, &game["seats"][0]["playerId"]));
    assert_eq!(site.await_events("game.finished", 1).await[0]["data"]["tournamentId"], id);

    let anns = ann.ok("CreateTournament", cup(json!({}))).await["tournament"]["id"].take();
    site.admin.ok("CancelAnyTournament", json!({"tournamentId": anns})).await;
    assert_eq!(site.await_events("tournament.cancelled", 1).await[0]["data"]["tournamentId"], anns);
}

#[tokio::test]
async fn a_backend_has_no_limit_on_its_open_tournaments() {
    let site = Site::shared().await;
    for _ in 0..12 {
        site.admin.ok("ArrangeTournament", cup(json!({}))).await;
    }
}

/// The tournament service reads the one request's bytes as the other.
#[test]
fn an_admins_tournament_has_every_field_of_a_players() {
    let fields = |name| {
        let fields = crate::harness::contract::method(name).input();
        Vec::from_iter(fields.fields().map(|field| (field.number(), field.name().to_owned())))
    };
    assert_eq!(
        fields("ArrangeTournament"),
        [fields("CreateTournament"), vec![(100, "trusted_metadata".into())]].concat()
    );
}

#[tokio::test]
async fn external_players_may_share_a_name_and_are_found_by_it() {
    let site = Site::start().await;
    let member = site.member("Sam", "").await;
    let mut sams = vec![member.id.clone()];
    for id in ["one", "two"] {
        let signed_in = site.admin.ok("CreateExternalSession", json!({"externalId": id, "name": "Sam"})).await;
        assert_eq!(signed_in["player"]["name"], "Sam");
        sams.push(text(&signed_in["player"]["id"]));
    }
    let third = site.external("samuel").await;
    let ids = async |request| {
        let found = site.nobody.ok("ListPlayers", request).await;
        Vec::from_iter(found["players"].as_array().unwrap().iter().map(|player| text(&player["id"])))
    };
    assert_eq!(ids(json!({"name": "sam"})).await, sams);
    assert_eq!(site.admin.pages("FindPlayers", json!({"query": "sa", "pageSize": 3}), "players").await.len(), 4);
    third.ok("UpdatePlayer", json!({"playerId": "me", "name": "Sam"})).await;
    assert_eq!((ids(json!({"name": "Sam"})).await.len(), ids(json!({"name": "samuel"})).await.len()), (4, 0));
    assert_eq!(site.login("Sam", crate::accounts::site::PASSWORD).await.id, member.id);

    assert_eq!(ids(json!({"playerIds": [sams[2], "nobody", "\0", sams[0], sams[2]]})).await, [&*sams[2], &sams[0]]);
    site.nobody.assert_refused("ListPlayers", json!({"playerIds": vec!["a"; 101]}), "INVALID_FIELD", "100").await;
}
