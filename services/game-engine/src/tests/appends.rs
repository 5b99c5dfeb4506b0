//! The log decides, whichever replica a command reaches and whatever that has cached.

use std::time::Duration;

use futures_util::future::join_all;
use turnhall_proto::v1::Game;
use turnhall_runtime::Reason;
use turnhall_store::live::Live;
use turnhall_store::{Database, sql};
use turnhall_testkit::{Proxy, Stores, eventually, on_both_back_ends, refusal};

use super::rig::Replica;

on_both_back_ends!(
    of_two_moves_for_one_number_one_wins_and_the_other_is_told_the_number,
    a_stale_cache_never_gives_a_wrong_answer,
    a_move_that_is_resent_succeeds_and_is_applied_once,
    a_winning_move_that_races_a_resignation_gives_one_result,
    a_game_that_two_replicas_are_asked_to_create_exists_once,
    a_plain_move_writes_only_its_event,
    a_batch_with_losers_commits_the_rest,
);

async fn of_two_moves_for_one_number_one_wins_and_the_other_is_told_the_number(stores: Stores) {
    let [one, other] = Replica::unlinked(&stores).await;
    let race = async |_| {
        let id = one.start_game("tic-tac-toe").await;
        other.game(&id).await;
        let (won, lost) = match tokio::join!(one.make_move(&id, "ann", 1, "a1"), other.make_move(&id, "ann", 1, "b2")) {
            (Ok(won), Err(lost)) | (Err(lost), Ok(won)) => (won, lost),
            outcomes => panic!("{outcomes:?}"),
        };
        assert!(Reason::of(&lost) == Some(Reason::StaleMove) && lost.message().contains("move 2"), "{lost}");
        let won = Game { history: won.last_move.iter().cloned().collect(), ..won };
        assert_eq!([one.game(&id).await, other.game(&id).await], [won.clone(), won]);
    };
    join_all((0..50).map(race)).await;
}

async fn a_stale_cache_never_gives_a_wrong_answer(stores: Stores) {
    let [stale, other] = Replica::unlinked(&stores).await;
    for (missed, (player, number, text), answer) in [
        ("a1", ("bob", 2, "b2"), Ok(2)),
        ("a1", ("bob", 2, "a1"), Err(Reason::IllegalMove)),
        ("a1", ("ann", 2, "b2"), Err(Reason::NotYourTurn)),
        ("a1", ("ann", 1, "b2"), Err(Reason::StaleMove)),
        ("a1 b1", ("ann", 1, "a1"), Ok(2)),
        ("a1 b1 a2 b2 a3", ("bob", 6, "b3"), Err(Reason::GameOver)),
    ] {
        let id = stale.start_game("tic-tac-toe").await;
        other.play(&id, 1, missed).await;
        stale.clock.advance(Duration::from_millis(1));
        let outcome = stale.make_move(&id, player, number, text).await;
        assert_eq!(outcome.map(|game| game.moves.len()).map_err(|status| Reason::of(&status).unwrap()), answer);
    }

    let id = stale.start_game("chess").await;
    other.play(&id, 1, "e4").await;
    assert_eq!(stale.list().await.unwrap()[0].moves, ["e2e4"]);
    other.play(&id, 2, "e5").await;
    assert_eq!(stale.game(&id).await.moves, ["e2e4", "e7e5"]);
}

async fn a_move_that_is_resent_succeeds_and_is_applied_once(stores: Stores) {
    let [one, other] = Replica::unlinked(&stores).await;
    let id = one.start_game("chess").await;
    tokio::join!(one.play(&id, 1, "f3 e5 g4 Qh4"), other.play(&id, 1, "f2f3 e7e5 g2g4 d8h4"));
    other.play(&id, 1, "f3 e5 g4 Qh4#").await;
    assert_eq!((one.game(&id).await.sequence, one.results().await.len()), (5, 1));
}

async fn a_winning_move_that_races_a_resignation_gives_one_result(stores: Stores) {
    let [one, other] = Replica::unlinked(&stores).await;
    let race = async |_| {
        let id = one.start_game("tic-tac-toe").await;
        other.play(&id, 1, "a1 b1 a2 b2").await;
        one.game(&id).await;
        let (moved, resigned) = tokio::join!(one.make_move(&id, "ann", 5, "a3"), other.resign(&id, "ann"));
        let (scores, loser) = if moved.is_ok() { ([1.0, 0.0], resigned) } else { ([0.0, 1.0], moved) };
        assert_eq!(refusal(loser), Reason::GameOver);
        (id, scores.to_vec())
    };
    let expected = join_all((0..20).map(race)).await;
    assert_eq!(Vec::from_iter(one.results().await.into_iter().map(|told| (told.game_id, told.scores))), expected);
}

async fn a_game_that_two_replicas_are_asked_to_create_exists_once(stores: Stores) {
    let [one, other] = Replica::unlinked(&stores).await;
    let (first, second) = tokio::join!(one.start_bot_game("request"), other.start_bot_game("request"));
    assert_eq!(first, second);

    tokio::join!(one.start_game_as("arranged", "chess"), other.start_game_as("arranged", "chess"));
    one.play("arranged", 1, "e4").await;
    other.start_game_as("arranged", "chess").await;
    assert_eq!((other.game("arranged").await.moves.len(), other.list().await.unwrap().len()), (1, 2));
}

#[tokio::test]
async fn a_commit_whose_reply_is_lost_is_acknowledged_streamed_and_counted_once() {
    let stores = Stores::cluster();
    let [direct] = Replica::unlinked(&stores).await;
    let proxy = Proxy::to(stores.postgres().address()).await;
    let database = Database::postgres(&stores.postgres().url_through(proxy.address()), 4).unwrap();
    let replica = Replica::new(database, Live::in_process(), &direct.clock).await;

    proxy.drop_reply_to_commit();
    replica.start_bot_game("request").await;
    assert_eq!((proxy.is_armed(), replica.jobs().await.len(), direct.list().await.unwrap().len()), (false, 1, 1));

    let id = direct.start_game("tic-tac-toe").await;
    let mut watcher = replica.watch(&id, Some(1), "").await;
    for (number, text) in (1..).zip(["a1", "b1", "a2", "b2", "a3"]) {
        proxy.drop_reply_to_commit();
        replica.play(&id, number, text).await;
        assert!(!proxy.is_armed());
    }
    watcher.check_events(2..=6).await;
    assert_eq!(direct.results().await.len(), 1);
}

#[tokio::test]
async fn with_postgres_down_nothing_is_acknowledged_and_after_its_crash_nothing_is_lost() {
    let stores = Stores::cluster();
    let [replica] = Replica::unlinked(&stores).await;
    let id = replica.start_game("chess").await;
    replica.play(&id, 1, "e4").await;
    stores.postgres().crash();
    // A new move, a repeat and a refusal: the cache alone may answer none of them.
    for (player, number, text) in [("bob", 2, "e5"), ("ann", 1, "e4"), ("ann", 2, "d4")] {
        assert_eq!(refusal(replica.make_move(&id, player, number, text).await), Reason::Unavailable);
    }
    stores.postgres().resume();
    eventually("a move", async || replica.make_move(&id, "bob", 2, "c5").await.ok()).await;
    let [restarted] = Replica::unlinked(&stores).await;
    assert_eq!(restarted.game(&id).await.moves, ["e2e4", "c7c5"]);
}

async fn a_plain_move_writes_only_its_event(stores: Stores) {
    let [replica] = Replica::unlinked(&stores).await;
    let id = replica.start_timed_of("tic-tac-toe", 600, 30).await;
    let row_sequence = async || replica.database.fetch::<(i64,)>(sql!("SELECT sequence FROM games")).await.unwrap();
    replica.play(&id, 1, "a1 b1").await;
    let before = row_sequence().await;
    replica.clock.advance(Duration::from_secs(1));
    replica.play(&id, 3, "a2 b2").await;
    assert_eq!(row_sequence().await, before);
    replica.play(&id, 5, "a3").await;
    assert_eq!(row_sequence().await, [(7,)]);
}

async fn a_batch_with_losers_commits_the_rest(stores: Stores) {
    let [stale, other] = Replica::unlinked(&stores).await;
    let ids = join_all((0..30).map(|_| stale.start_game("tic-tac-toe"))).await;
    for id in ids.iter().step_by(3) {
        other.play(id, 1, "b2").await;
    }
    let outcomes = join_all(ids.iter().map(|id| stale.make_move(id, "ann", 1, "a1"))).await;
    for (index, (id, outcome)) in ids.iter().zip(outcomes).enumerate() {
        let (played, expected) = if index % 3 == 0 { (false, "b2") } else { (true, "a1") };
        assert_eq!((outcome.is_ok(), other.game(id).await.moves), (played, vec![expected.to_owned()]));
    }
}
