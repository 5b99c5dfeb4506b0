//! A watcher gets every event once and in order, whatever becomes of the announcements.

use std::sync::Arc;

use parking_lot::Mutex;
use turnhall_proto::v1::watch_game_response::Update;
use turnhall_runtime::Reason;
use turnhall_store::sql;
use turnhall_testkit::{Stores, on_both_back_ends, refusal, until};

use super::rig::{EVENTS_IN_A_PAGE, MOST_EVENTS_BEHIND, Replica, topic};

on_both_back_ends!(
    an_event_whose_announcement_was_lost_is_found_by_the_check,
    the_check_finds_lost_announcements_however_many_events_there_are,
    the_check_finds_an_event_that_follows_the_deletion_of_the_newest,
    announcements_that_are_out_of_order_repeated_or_garbled_give_each_event_once,
    an_announced_event_that_the_log_lacks_reaches_no_watcher_and_jams_no_game,
    a_spectator_that_stops_reading_slows_nobody_and_can_resume,
    a_cursor_gives_what_was_missed_unless_it_is_from_before_a_restore,
    a_stream_ends_resumably_at_shutdown,
    a_short_resume_reads_only_the_end_of_the_log,
);

#[tokio::test]
async fn events_reach_another_replica_through_redis_with_no_check() {
    let stores = Stores::cluster();
    let [one, other] = Replica::linked(&stores).await;
    let id = one.start_game("chess").await;
    let mut watcher = other.watch(&id, Some(1), "").await;
    until("the subscription", async || stores.redis().command(&["PUBSUB", "CHANNELS"]).contains(&topic(&id))).await;
    one.play(&id, 1, "e4 e5").await;
    watcher.check_events(2..=3).await;

    drop(watcher);
    other.flush_presence().await;
    until("the subscription to end", async || !stores.redis().command(&["PUBSUB", "CHANNELS"]).contains(&id)).await;
}

async fn an_event_whose_announcement_was_lost_is_found_by_the_check(stores: Stores) {
    let [one, other] = Replica::unlinked(&stores).await;
    let id = one.start_game("tic-tac-toe").await;
    let (mut tab, mut closed) = (other.watch(&id, Some(1), "").await, other.watch(&id, Some(1), "").await);
    // The move on the watchers' own replica follows one that it has not heard of.
    one.play(&id, 1, "a1").await;
    other.play(&id, 2, "b1").await;
    closed.check_events(2..=3).await;
    drop(closed);

    one.play(&id, 3, "a2 b2 a3").await;
    other.check_watched().await;
    tab.check_events(2..=6).await;
}

async fn announcements_that_are_out_of_order_repeated_or_garbled_give_each_event_once(stores: Stores) {
    let [one, other] = Replica::unlinked(&stores).await;
    let id = one.start_game("chess").await;
    let mut watcher = other.watch(&id, Some(1), "").await;
    let announcements = Arc::new(Mutex::new(Vec::new()));
    let keep = announcements.clone();
    let _subscription =
        one.live.bus().subscribe(topic(&id), move |announcement| keep.lock().push(announcement.to_vec()));
    one.play(&id, 1, "e4 e5 Nf3 Nc6").await;

    let announcements = announcements.lock().clone();
    for announcement in
        [&b""[..], b"2 {", b"\xff", &announcements[0], &announcements[0], &announcements[3], &announcements[1]]
    {
        other.live.bus().publish(&topic(&id), announcement);
    }
    watcher.check_events(2..=5).await;
    other.live.bus().publish(&topic(&id), &announcements[2]);
    other.play(&id, 5, "Bb5").await;
    watcher.check_events([6]).await;
}

async fn an_announced_event_that_the_log_lacks_reaches_no_watcher_and_jams_no_game(stores: Stores) {
    let [here] = Replica::unlinked(&stores).await;
    let elsewhere = Stores::embedded();
    let copy = Replica::new(elsewhere.migrated(&crate::MIGRATIONS).await, here.live.clone(), &here.clock).await;
    let id = here.start_game("chess").await;
    copy.start_game_as(&id, "chess").await;
    let mut watcher = here.watch(&id, Some(1), "").await;

    copy.play(&id, 1, "f3 e5 g4 Qh4").await;
    here.play(&id, 1, "e4").await;
    watcher.check_events([2]).await;
    assert_eq!(here.game(&id).await.sequence, 2);
}

async fn a_spectator_that_stops_reading_slows_nobody_and_can_resume(stores: Stores) {
    let [replica] = Replica::unlinked(&stores).await;
    let id = replica.start_game("mnk-25x25-25").await;
    let (mut stalled, mut attentive) = (replica.watch(&id, Some(1), "").await, replica.watch(&id, Some(1), "").await);
    let cells = (1..=25).flat_map(|row| ('a'..='y').map(move |column| format!("{column}{row}")));
    let last = MOST_EVENTS_BEHIND as i32 + 1;
    for (number, cell) in (1..=last).zip(cells) {
        replica.play(&id, number, &cell).await;
        attentive.check_events([number + 1]).await;
    }
    assert_eq!(refusal(stalled.next().await), Reason::SlowReader);
    let page = EVENTS_IN_A_PAGE as i32;
    for cursor in [0, 1, 2, page, page + 1, page + 2, last] {
        replica.watch(&id, Some(cursor), "").await.check_events(cursor + 1..=last + 1).await;
    }
    // Backlogs keep neither a move nor a short resume waiting, and an event that comes meanwhile follows them.
    let busy = replica.hold_backlogs();
    let mut late = replica.watch(&id, Some(1), "").await;
    replica.play(&id, last + 1, "y25").await;
    replica.watch(&id, Some(last), "").await.check_events(last + 1..=last + 2).await;
    drop(busy);
    late.check_events(2..=last + 2).await;
}

async fn a_cursor_gives_what_was_missed_unless_it_is_from_before_a_restore(stores: Stores) {
    let [one, stale] = Replica::unlinked(&stores).await;
    let id = stale.start_game("chess").await;
    one.play(&id, 1, "e4 e5").await;
    let game = one.game(&id).await;

    let mut watchers = Vec::new();
    for (cursor, epoch) in [(3, &*game.epoch), (2, ""), (0, &game.epoch)] {
        watchers.push((stale.watch(&id, Some(cursor), epoch).await, cursor));
    }
    for (cursor, epoch) in [(None, ""), (Some(4), &*game.epoch), (Some(1), "another")] {
        let mut watcher = stale.watch(&id, cursor, epoch).await;
        assert_eq!(watcher.next().await.unwrap(), Update::Game(game.clone()));
        watchers.push((watcher, 3));
    }
    stale.play(&id, 3, "Nf3").await;
    for (mut watcher, seen) in watchers {
        watcher.check_events(seen + 1..=4).await;
    }
}

async fn a_stream_ends_resumably_at_shutdown(stores: Stores) {
    let [leaving, staying] = Replica::unlinked(&stores).await;
    let id = leaving.start_game("chess").await;
    let mut watcher = leaving.watch(&id, Some(1), "").await;
    leaving.shut_down().await;
    staying.play(&id, 1, "e4").await;
    assert_eq!(refusal(watcher.next().await), Reason::ShuttingDown);
    staying.watch(&id, Some(1), "").await.check_events([2]).await;
}

#[tokio::test]
async fn idle_games_leave_the_cache_and_play_and_watching_go_on() {
    let stores = Stores::embedded();
    let [replica] = Replica::unlinked(&stores).await;
    let (idle, played) = (replica.start_game("chess").await, replica.start_game("chess").await);
    let mut watcher = replica.watch(&idle, Some(1), "").await;
    assert_eq!(replica.forget_idle_games(), 2);
    replica.play(&played, 1, "e4").await;
    assert_eq!([replica.forget_idle_games(), replica.forget_idle_games()], [1, 0]);
    replica.play(&played, 2, "e5").await;
    replica.play(&idle, 1, "d4").await;
    watcher.check_events([2]).await;
}

/// With few new events the check reads those, and with many it reads the games.
async fn the_check_finds_lost_announcements_however_many_events_there_are(stores: Stores) {
    let [one, other] = Replica::unlinked(&stores).await;
    let (mut ids, mut watchers) = (Vec::new(), Vec::new());
    for _ in 0..3 {
        ids.push(one.start_game("mnk-25x25-25").await);
        watchers.push(other.watch(ids.last().unwrap(), Some(1), "").await);
    }
    other.check_watched().await;
    let mut cells = ('a'..='y').map(|column| format!("{column}1"));
    let mut played = [0; 3];
    for moves in [[1, 0, 0], [0, 0, 0], [0, 2, 1], [1, 0, 3], [0, 1, 0], [4, 4, 4], [0, 0, 1]] {
        for game in 0..3 {
            for _ in 0..moves[game] {
                played[game] += 1;
                one.play(&ids[game], played[game], &cells.next().unwrap()).await;
            }
        }
        other.check_watched().await;
        for game in 0..3 {
            watchers[game].check_events(played[game] - moves[game] + 2..=played[game] + 1).await;
        }
    }
}

async fn the_check_finds_an_event_that_follows_the_deletion_of_the_newest(stores: Stores) {
    let [one, other] = Replica::unlinked(&stores).await;
    let (id, deleted) = (one.start_game("tic-tac-toe").await, one.start_game("tic-tac-toe").await);
    let mut watcher = other.watch(&id, Some(1), "").await;
    other.check_watched().await;

    one.database.execute(sql!("DELETE FROM game_events WHERE game_id = $1", &deleted)).await.unwrap();
    one.play(&id, 1, "a1").await;
    other.check_watched().await;
    watcher.check_events(2..=2).await;
}

async fn a_short_resume_reads_only_the_end_of_the_log(stores: Stores) {
    let [played_on, loaded_on] = Replica::unlinked(&stores).await;
    let id = played_on.start_game("mnk-25x25-25").await;
    let cells = (1..=4).flat_map(|row| ('a'..='y').map(move |column| format!("{column}{row}")));
    played_on.play(&id, 1, &cells.collect::<Vec<_>>().join(" ")).await;
    loaded_on.game(&id).await;
    played_on.database.execute(sql!("UPDATE game_events SET event = '' WHERE sequence <= 80")).await.unwrap();
    for replica in [played_on, loaded_on] {
        for cursor in [100, 96, 95] {
            replica.watch(&id, Some(cursor), "").await.check_events(cursor + 1..=101).await;
        }
    }
}
