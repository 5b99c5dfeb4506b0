//! A log that is behind what a replica remembers: after a restore, lost commits, or retention.

use std::time::Duration;

use turnhall_proto::v1::MakeOfferRequest;
use turnhall_proto::v1::game_service_server::GameService;
use turnhall_runtime::Reason;
use turnhall_store::{epoch, sql};
use turnhall_testkit::{Stores, from_player, on_both_back_ends, refusal};

use super::rig::{RETENTION, Replica};

on_both_back_ends!(
    a_copy_that_is_ahead_leaves_no_gap_in_its_log,
    a_bots_answer_from_another_epoch_is_ignored,
    old_games_go_in_batches_and_no_replica_brings_one_back,
    only_the_outages_that_are_read_are_kept,
);

async fn count(replica: &Replica, query: &'static str) -> i64 {
    replica.database.fetch_optional::<(i64,)>(sql!(query)).await.unwrap().unwrap().0
}

async fn a_copy_that_is_ahead_leaves_no_gap_in_its_log(stores: Stores) {
    let [replica] = Replica::linked(&stores).await;
    let id = replica.start_game("chess").await;
    replica.play(&id, 1, "e4 e5").await;
    for loss in ["DELETE FROM game_events WHERE sequence = 3", "UPDATE games SET sequence = 2"] {
        replica.database.execute(sql!(loss)).await.unwrap();
    }
    assert_eq!(refusal(replica.make_move(&id, "ann", 3, "d4").await), Reason::Unavailable);
    assert_eq!(count(&replica, "SELECT MAX(sequence) FROM game_events").await, 2);
    assert_eq!(replica.make_move(&id, "bob", 2, "c5").await.unwrap().moves, ["e2e4", "c7c5"]);
}

async fn a_bots_answer_from_another_epoch_is_ignored(stores: Stores) {
    let [before] = Replica::linked(&stores).await;
    before.start_bot_game("").await;
    let job = before.jobs().await.remove(0);
    epoch::change(&before.database).await.unwrap();

    let after = Replica::new(before.database.clone(), before.live.clone(), &before.clock).await;
    assert!(!after.answer(&job, "b2").await.unwrap());
    after.clock.advance(Duration::from_secs(60));
    after.sweep().await;
    assert!(after.answer(&after.jobs().await.remove(0), "b2").await.unwrap());
}

async fn old_games_go_in_batches_and_no_replica_brings_one_back(stores: Stores) {
    let [one, other] = Replica::unlinked(&stores).await;
    let (unfinished, mut old) = (one.start_game("chess").await, String::new());
    for _ in 0..60 {
        old = one.start_game("chess").await;
        one.play(&old, 1, "e4 e5").await;
        other.resign(&old, "bob").await.unwrap();
    }
    one.clock.advance(RETENTION);
    one.forget_old_games().await;
    assert_eq!(count(&one, "SELECT COUNT(*) FROM games").await, 61);
    one.clock.advance(Duration::from_millis(1));
    one.forget_old_games().await;

    let rematch = from_player("ann", MakeOfferRequest { game_id: old, kind: "rematch".into(), ..Default::default() });
    assert_eq!(refusal(other.public().make_offer(rematch).await), Reason::GameNotFound);
    assert_eq!(other.list().await.unwrap().iter().map(|game| &game.id).collect::<Vec<_>>(), [&unfinished]);
    assert_eq!(count(&one, "SELECT COUNT(*) FROM game_events").await, 1);
    assert_eq!((count(&one, "SELECT COUNT(*) FROM game_players").await, one.results().await.len()), (2, 60));
}

async fn only_the_outages_that_are_read_are_kept(stores: Stores) {
    let [replica] = Replica::unlinked(&stores).await;
    let fill = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 10007) \
                INSERT INTO outages SELECT i - 1, i FROM n";
    replica.database.execute(sql!(fill)).await.unwrap();
    let pulse = crate::pulse::Pulse::load(replica.database.clone(), replica.clock.clone()).await.unwrap();
    pulse.forget_old_outages().await.unwrap();
    assert_eq!(count(&replica, "SELECT MIN(end_time) FROM outages").await, 8);
}
