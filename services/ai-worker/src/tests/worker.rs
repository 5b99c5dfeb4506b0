//! Jobs on their way from the queue to the engine.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use prost::Message;
use turnhall_proto::internal::v1::make_bot_move_request::Action;
use turnhall_proto::internal::v1::{BotJob, OutdatedBotJob};
use turnhall_store::live::{Job, OUTDATED_BOT_JOBS};
use turnhall_testkit::{Stores, on_both_back_ends, until};

use super::rig::Rig;
use crate::intake::BOT_ONLY_SLOTS_FOR_EACH_THREAD;
use crate::schedule::Kind;

/// A turn whose deadline has passed, and in which `a3` wins at once.
fn late_job(rig: &Rig, game_id: &str) -> BotJob {
    BotJob { moves: ["a1", "b1", "a2", "b2"].map(str::to_owned).into(), ..rig.job(game_id, "tic-tac-toe", 0) }
}

on_both_back_ends!(
    a_late_job_still_gets_a_real_move_for_its_sequence,
    a_worker_whose_threads_are_taken_takes_what_no_other_does,
    a_job_in_hand_at_shutdown_goes_to_another_worker,
    a_persons_game_passes_any_number_of_bot_only_ones,
    bot_only_games_move_on_while_people_keep_every_thread,
);

async fn a_late_job_still_gets_a_real_move_for_its_sequence(stores: Stores) {
    let mut rig = Rig::draining(&stores).await;
    rig.queue(late_job(&rig, "game"));
    let sent = rig.sent.recv().await.unwrap();
    assert_eq!((&*sent.game_id, sent.sequence, sent.action), ("game", 5, Some(Action::Move("a3".into()))));
}

async fn a_worker_whose_threads_are_taken_takes_what_no_other_does(stores: Stores) {
    let mut rig = Rig::draining(&stores).await;
    for game in ["unanswered", "unanswered", "last"] {
        rig.queue(late_job(&rig, game));
        assert_eq!(rig.next_game().await, game);
    }
}

async fn a_job_in_hand_at_shutdown_goes_to_another_worker(stores: Stores) {
    let (mut leaving, heir) = (Rig::draining(&stores).await, Rig::new(&stores).await);
    let job = late_job(&heir, "unanswered");
    heir.queue(job.clone());
    assert_eq!(leaving.next_game().await, "unanswered");
    leaving.bots.lifecycle.shut_down(Duration::MAX).await;
    assert_eq!(heir.bots.live.bot_queue().pull().await.job.payload, job.encode_to_vec());
}

async fn a_persons_game_passes_any_number_of_bot_only_ones(stores: Stores) {
    let mut rig = Rig::draining(&stores).await;
    for owner in 0..1000 {
        rig.queue(BotJob { bot_only: true, owner: owner.to_string(), ..late_job(&rig, "unanswered") });
    }
    for _ in 0..BOT_ONLY_SLOTS_FOR_EACH_THREAD {
        assert_eq!(rig.next_game().await, "unanswered");
    }
    rig.queue(late_job(&rig, "person"));
    assert_eq!(rig.next_game().await, "person");
}

async fn bot_only_games_move_on_while_people_keep_every_thread(stores: Stores) {
    let mut rig = Rig::draining(&stores).await;
    let person = rig.endless_search(Kind::Turn);
    rig.await_search().await;
    (0..20).for_each(|_| rig.queue(BotJob { bot_only: true, ..late_job(&rig, "bots") }));
    for _ in 0..20 {
        assert_eq!(rig.next_game().await, "bots");
    }
    assert!(!person.is_finished());
}

#[tokio::test]
async fn a_free_worker_gets_a_job_before_a_busy_one_and_the_stream_counts_the_jobs_in_hand() {
    let stores = Stores::cluster();
    let mut busy = Rig::draining(&stores).await;
    busy.queue(late_job(&busy, "unanswered"));
    busy.next_game().await;
    let mut free = Rig::draining(&stores).await;
    for game in ["first", "second", "third"] {
        // Both workers also wait for the turns of bot-only games.
        let is_waiting = async || stores.redis().command(&["INFO", "clients"]).contains("blocked_clients:3");
        until("the free worker to wait for a job", is_waiting).await;
        busy.queue(late_job(&busy, game));
        assert_eq!(free.next_game().await, game);
    }
    until("one job to be left", async || stores.redis().command(&["XLEN", "bot-jobs"]) == "1").await;
}

#[tokio::test]
async fn a_job_that_is_called_off_sends_nothing_and_leaves_the_queue() {
    let stores = Stores::cluster();
    let mut rig = Rig::draining(&stores).await;
    let call_off = |sequence| {
        let notice = OutdatedBotJob { game_id: "over".into(), sequence };
        rig.bots.live.bus().publish(OUTDATED_BOT_JOBS, &notice.encode_to_vec());
    };
    rig.queue(rig.job("over", "endless", 2000));
    rig.await_search().await;
    call_off(4);
    rig.await_search().await;
    call_off(5);
    until("the queue to empty", async || stores.redis().command(&["XLEN", "bot-jobs"]) == "0").await;
    assert!(rig.sent.try_recv().is_err());
}

#[tokio::test]
async fn a_job_that_cannot_be_done_costs_only_itself_and_leaves_the_queue() {
    let stores = Stores::cluster();
    let mut rig = Rig::draining(&stores).await;
    rig.bots.live.bot_queue().push(Job { payload: vec![255], ..Job::default() });
    for job in [
        BotJob { start_position: "any".into(), ..rig.job("bad", "endless", 0) },
        rig.job("bad", "unknown", 0),
        BotJob { level: "unknown".into(), ..late_job(&rig, "bad") },
        late_job(&rig, "refused"),
    ] {
        rig.queue(job);
    }
    assert_eq!(rig.next_game().await, "refused");
    until("the queue to empty", async || stores.redis().command(&["XLEN", "bot-jobs"]) == "0").await;
    rig.queue(late_job(&rig, "good"));
    assert_eq!(rig.next_game().await, "good");
}

#[tokio::test]
async fn a_search_that_panics_is_run_once_more_and_then_a_random_move_keeps_the_game_going() {
    let rig = Rig::new(&Stores::embedded()).await;
    for (panics, left) in [(1, 0), (10, 8)] {
        rig.endless.panics.store(panics, Relaxed);
        assert!(matches!(rig.decide(rig.job("game", "endless", 500)).await, Action::Move(_)));
        assert_eq!(rig.endless.panics.load(Relaxed), left);
    }
    let offer = BotJob { draw_offered: true, ..rig.job("game", "endless", 2000) };
    assert_eq!(rig.decide(offer).await, Action::AcceptDraw(false));
}
