//! Lists take their summaries from Redis where they can, and are right either way.

use turnhall_store::sql;
use turnhall_testkit::{Redis, Stores, eventually};

use super::rig::Replica;

fn stored(stores: &Stores, id: &str, field: &str) -> String {
    stores.redis().command(&["HGET", &format!("preview:{id}"), field])
}

#[tokio::test]
async fn a_list_needs_no_log_for_a_game_that_has_a_preview() {
    let stores = Stores::cluster();
    let [one, other] = Replica::linked(&stores).await;
    let ids = [one.start_game("chess").await, one.start_game("gomoku").await];
    one.play(&ids[0], 1, "e4").await;
    one.write_previews().await;
    let games = [one.summary(&ids[1]).await, one.summary(&ids[0]).await];

    one.database.execute(sql!("UPDATE game_events SET event = ''")).await.unwrap();
    // On a busy machine the list may give up on Redis.
    assert_eq!(eventually("a list", async || other.summaries().await.ok()).await, games);
}

#[tokio::test]
async fn an_older_preview_never_replaces_a_newer() {
    let stores = Stores::cluster();
    let [slow, quick] = Replica::linked(&stores).await;
    let id = slow.start_game("chess").await;
    // From one digit to two, where text and numbers sort differently.
    slow.play(&id, 1, "a3 a6 b3 b6 c3 c6 d3 d6").await;
    quick.play(&id, 9, "e3").await;
    quick.write_previews().await;
    slow.write_previews().await;
    assert_eq!(stored(&stores, &id, "sequence"), "10");

    slow.play(&id, 10, "e6").await;
    stores.redis().command(&["SCRIPT", "FLUSH"]);
    slow.write_previews().await;
    assert_eq!(stored(&stores, &id, "sequence"), "11");
}

#[tokio::test]
async fn a_preview_from_before_a_restore_is_ignored_and_replaced() {
    let stores = Stores::cluster();
    let [before] = Replica::linked(&stores).await;
    let id = before.start_game("chess").await;
    before.play(&id, 1, "e4").await;
    before.write_previews().await;
    for restore in [
        "DELETE FROM game_events WHERE sequence > 1",
        "UPDATE games SET sequence = 1",
        "UPDATE history SET epoch = 'next'",
    ] {
        before.database.execute(sql!(restore)).await.unwrap();
    }
    let [after] = Replica::linked(&stores).await;
    assert_eq!(after.summaries().await.unwrap()[0].sequence, 1);
    after.write_previews().await;
    assert_eq!(stored(&stores, &id, "sequence"), "1");
}

#[tokio::test]
async fn a_list_falls_back_to_the_log_and_play_goes_on() {
    let stores = Stores::cluster();
    let [one, other] = Replica::linked(&stores).await;
    let id = one.start_game("chess").await;
    one.write_previews().await;
    let left_stale: fn(&Redis) = |_| {};
    let garbled: fn(&Redis) =
        |redis| drop(redis.command(&["HSET", &redis.command(&["KEYS", "preview:*"]), "summary", "?"]));
    let wiped: fn(&Redis) = |redis| drop(redis.command(&["FLUSHALL"]));
    let faults = [left_stale, garbled, wiped, Redis::pause, Redis::stop];
    for ((number, text), fault) in (1..).zip(["e4", "e5", "d4", "d5", "c4"]).zip(faults) {
        fault(stores.redis());
        one.play(&id, number, text).await;
        assert_eq!(other.summaries().await.unwrap(), [one.summary(&id).await]);
    }
}

#[tokio::test]
async fn paging_goes_on_after_a_page_whose_games_were_deleted_during_the_read() {
    let stores = Stores::embedded();
    let [one, other] = Replica::unlinked(&stores).await;
    let mut ids = [one.start_game("chess").await, one.start_game("chess").await];
    ids.sort();
    one.database.execute(sql!("DELETE FROM game_events WHERE game_id = $1", &ids[1])).await.unwrap();
    let first = other.short_page("").await;
    assert!(first.games.is_empty());
    let second = other.short_page(&first.next_page_token).await;
    assert_eq!((&second.games[0].id, &*second.next_page_token), (&ids[0], ""));
}
