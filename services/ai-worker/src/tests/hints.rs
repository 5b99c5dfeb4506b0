//! Hints on real threads. A search that is not stopped when it should be runs for an hour, and so hangs its test.

use std::sync::atomic::Ordering::Relaxed;

use futures_util::poll;
use tonic_types::StatusExt;
use turnhall_runtime::Reason;
use turnhall_testkit::{Stores, refusal};

use super::rig::Rig;
use crate::schedule::{Kind, WAITING_HINTS_FOR_EACH_THREAD};

#[tokio::test]
async fn a_turn_or_a_hint_stops_a_bot_only_search_which_answers_with_what_it_has() {
    for kind in [Kind::Turn, Kind::Hint] {
        let rig = Rig::new(&Stores::embedded()).await;
        let bot_only = rig.endless_search(Kind::BotOnly);
        rig.await_search().await;
        let _person = rig.endless_search(kind);
        bot_only.await.unwrap();
    }
}

#[tokio::test]
async fn a_hint_gets_a_share_of_the_only_thread_beside_a_game() {
    let rig = Rig::new(&Stores::embedded()).await;
    let game = rig.endless_search(Kind::Turn);
    rig.await_search().await;
    assert!(!rig.suggest("chess").await.unwrap().r#move.is_empty());
    game.await.unwrap();
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_search_runs_at_a_lower_priority_than_the_rest() {
    use super::rig::niceness;
    for (kind, added) in [(Kind::Turn, 10), (Kind::BotOnly, 19)] {
        let (before, rig) = (niceness(), Rig::new(&Stores::embedded()).await);
        let _game = rig.endless_search(kind);
        rig.await_search().await;
        assert_eq!((rig.endless.niceness.load(Relaxed), niceness()), ((before + added).min(19), before));
    }
}

#[tokio::test]
async fn a_search_whose_caller_leaves_frees_its_thread() {
    let rig = Rig::new(&Stores::embedded()).await;
    let game = rig.endless_search(Kind::Turn);
    rig.await_search().await;
    game.abort();
    assert!(game.await.is_err());
    // With an hour to go, this hint ends only if it gets the thread.
    assert!(rig.hints.pool.search(rig.question("tic-tac-toe", Kind::Hint)).await.is_ok());
}

#[tokio::test]
async fn past_the_bound_the_heaviest_callers_hint_is_refused_with_a_retry_time() {
    let rig = Rig::new(&Stores::embedded()).await;
    let _game = rig.endless_search(Kind::Turn);
    rig.await_search().await;
    let hint = |_| Box::pin(rig.hints.pool.search(rig.question("tic-tac-toe", Kind::Hint)));
    let mut waiting: Vec<_> = (0..WAITING_HINTS_FOR_EACH_THREAD).map(hint).collect();
    for hint in &mut waiting {
        assert!(poll!(hint).is_pending());
    }
    let refused = hint(0).await;
    assert!(refused.as_ref().unwrap_err().get_details_retry_info().unwrap().retry_delay.is_some());
    assert_eq!(refusal(refused), Reason::Overloaded);
    // Another caller takes the place of Ann's newest.
    assert!(rig.suggest("tic-tac-toe").await.is_ok());
    assert_eq!(refusal(waiting.pop().unwrap().await), Reason::Overloaded);
}

#[tokio::test]
async fn a_hint_survives_one_panic_and_the_thread_any_number() {
    let rig = Rig::new(&Stores::embedded()).await;
    rig.endless.panics.store(1, Relaxed);
    assert!(rig.suggest("endless").await.is_ok());
    rig.endless.panics.store(2, Relaxed);
    assert_eq!(refusal(rig.hints.pool.search(rig.question("endless", Kind::Hint)).await), Reason::Internal);
    assert!(rig.hints.pool.search(rig.question("tic-tac-toe", Kind::Hint)).await.is_ok());
}
