//! Named queues, seasons, tags and avoid lists.

use serde_json::{Value, json};

use super::{between_ann_and_bob, finish, rematch};
use crate::accounts::site::{Site, User, fields, rows};
use crate::harness::{until, with_fields};

fn blitz(fields: Value) -> Value {
    let clock = json!({"initial": "300s"});
    with_fields(json!({"name": "blitz", "gameType": "chess", "timeControl": clock, "rated": true}), fields)
}

async fn matched([one, other]: [&User; 2], request: Value) -> Value {
    let ticket = one.join_queue(request.clone()).await;
    other.join_queue(request).await;
    one.await_match(&ticket).await
}

#[tokio::test]
async fn a_season_is_a_pool_and_its_leaderboard_outlasts_it() {
    let site = Site::start().await;
    let [ann, bob] = site.ann_and_bob().await;
    site.admin.ok("PutQueue", blitz(json!({"ratingPool": "blitz-1"}))).await;
    // The same kind of game, but not in the queue.
    let outsider = site.guest().await;
    outsider.join_queue(json!({"gameType": "chess", "timeControl": {"initial": "300s"}, "rated": true})).await;
    let game = matched([&ann, &bob], json!({"queue": "blitz"})).await;
    assert_eq!(fields(&game, "queue ratingPool rated"), json!(["blitz", "blitz-1", true]));
    finish([&ann, &bob], &game).await;
    assert_eq!(ann.rating_after(1).await["ratingPool"], "blitz-1");
    let in_season = rematch([&ann, &bob], &game).await;
    assert_eq!(fields(&in_season, "ratingPool rated"), json!(["blitz-1", true]));
    ann.ok("LeaveGame", json!({"gameId": in_season["id"]})).await;

    let waiting = ann.join_queue(json!({"queue": "blitz"})).await;
    assert_ne!(waiting["rating"], 1500);
    site.admin.ok("PutQueue", blitz(json!({"ratingPool": "blitz-2"}))).await;
    let state = async || ann.ok("GetTicket", json!({"ticketId": waiting["id"]})).await["ticket"]["state"].take();
    until("the old season's ticket to expire", async || state().await == "TICKET_STATE_EXPIRED").await;
    assert_eq!(ann.join_queue(json!({"queue": "blitz"})).await["rating"], 1500);
    assert_eq!(rematch([&ann, &bob], &in_season).await["rated"], false);
    assert_eq!(site.start_game(json!({"rated": true, "ratingPool": "blitz-2"})).await["ratingPool"], "blitz-2");
    let in_the_old_pool = between_ann_and_bob(json!({"ratingPool": "blitz-1"}));
    site.admin.assert_refused("StartGame", in_the_old_pool, "INVALID_FIELD", "pool of a queue").await;

    site.admin.ok("DeleteQueue", json!({"name": "blitz"})).await;
    bob.assert_refused("JoinQueue", json!({"queue": "blitz"}), "QUEUE_NOT_FOUND", "blitz").await;
    assert_eq!(site.nobody.ok("GetLeaderboard", json!({"ratingPool": "blitz-1"})).await["totalPlayers"], 2);
}

#[tokio::test]
async fn a_queue_rates_games_with_other_options() {
    let site = Site::with_flags(concat!("--games ", env!("CARGO_MANIFEST_DIR"), "/../examples")).await;
    let [ann, bob] = site.ann_and_bob().await;
    let queue = json!({"name": "two-dice", "gameType": "liars-dice", "options": {"dice": 2}, "rated": true});
    site.admin.ok("PutQueue", queue).await;
    let listed = site.nobody.ok("ListQueues", json!({})).await;
    assert_eq!(rows(listed["queues"].as_array().unwrap(), "name ratingPool"), json!([["two-dice", "two-dice"]]));
    // In a cluster that has only just started, matchmaking may not have read the scripts yet.
    let join = json!({"queue": "two-dice"});
    until("matchmaking to know the script", async || ann.outcome("JoinQueue", join.clone()).await != "UNAVAILABLE")
        .await;
    let game = matched([&ann, &bob], join).await;
    assert_eq!((&game["rated"], game["options"]["dice"].as_f64()), (&json!(true), Some(2.0)));
}

#[tokio::test]
async fn a_pool_belongs_to_one_game_type() {
    let site = Site::start().await;
    site.admin.ok("PutQueue", blitz(json!({"ratingPool": "counting"}))).await;
    for (fields, words) in [
        (json!({"gameType": "gomoku", "ratingPool": "counting"}), "a pool of chess"),
        (json!({"ratingPool": "gomoku"}), "a pool of gomoku"),
        (json!({"ratingPool": "season one"}), "letters, digits and hyphens"),
        (json!({"name": "é"}), "letters, digits and hyphens"),
    ] {
        site.admin.assert_refused("PutQueue", blitz(fields), "INVALID_FIELD", words).await;
    }
    let script = json!({"source": crate::scripts::counting(1, "")});
    site.admin.assert_refused("PublishGameType", script, "INVALID_SCRIPT", "rating pool").await;
    site.admin.ok("PutQueue", blitz(json!({"ratingPool": "chess"}))).await;
    let both = json!({"queue": "blitz", "gameType": "gomoku"});
    site.guest().await.assert_refused("JoinQueue", both, "INVALID_FIELD", "leave those out").await;
}

#[tokio::test]
async fn only_equal_tags_meet_and_nobody_meets_one_they_avoid() {
    let site = Site::start().await;
    let [first, tagged, shy, last] = site.guests(4).await.try_into().ok().unwrap();
    let chess = |fields| with_fields(json!({"gameType": "chess", "tag": "eu:{1}"}), fields);
    tagged.join_queue(chess(json!({"tag": "us"}))).await;
    first.join_queue(chess(json!({}))).await;
    let ticket = shy.join_queue(chess(json!({"avoidPlayerIds": [first.id]}))).await;
    last.join_queue(chess(json!({"avoidPlayerIds": [first.id]}))).await;
    let game = shy.await_match(&ticket).await;
    assert!(game["tag"] == "eu:{1}" && game["seats"].to_string().contains(&last.id), "{game}");
    for (fields, words) in [(json!({"tag": "x".repeat(65)}), "64"), (json!({"avoidPlayerIds": ["a b"]}), "ids")] {
        shy.assert_refused("JoinQueue", chess(fields), "INVALID_FIELD", words).await;
    }
}

#[tokio::test]
async fn the_rating_change_comes_on_the_games_stream_and_reads_then_have_it() {
    let site = Site::start().await;
    let [ann, bob] = site.ann_and_bob().await;
    let game = site.start_game(json!({"rated": true})).await;
    let live = bob.wire.watch("WatchGame", json!({"gameId": game["id"]})).await;
    finish([&ann, &bob], &game).await;
    for mut stream in [live, site.nobody.wire.watch("WatchGame", json!({"gameId": game["id"]})).await] {
        let changes = loop {
            if let Some(changes) = stream.next_of_any_kind().await.get("ratingChanges") {
                break changes["seats"].as_array().unwrap().clone();
            }
        };
        let expected = json!([[0, ann.id, 1500, 1520], [1, bob.id, 1500, 1480]]);
        assert_eq!(rows(&changes, "seat playerId ratingBefore ratingAfter"), expected);
        assert_eq!(ann.player("me").await["ratings"][0]["rating"], 1520);
    }
}
