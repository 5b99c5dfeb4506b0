//! Hints on real threads. A search that is not stopped when it should be runs for an hour, and so hangs its test.

use std::sync::atomic::Ordering::Relaxed;

use futures_util::poll;
use tonic_types::StatusExt;
use turnhall_runtime::Reason;
use turnhall_testkit::{Stores, refusal};

use super::rig::Rig;
use crate::schedule::{Priority, WAITING_HINTS_FOR_EACH_THREAD};

#[tokio::test]
async fn a_game_stops_a_running_hint_which_answers_with_what_it_has() {
    let rig = Rig::new(&Stores::embedded()).await;
    let hint = rig.endless_search(Priority::Hint);
    rig.await_search().await;
    let _game = rig.endless_search(Priority::Game);
    hint.await.unwrap();
}

#[tokio::test]
async fn a_hint_is_answered_while_a_game_keeps_the_only_thread() {
    let rig = Rig::new(&Stores::embedded()).await;
    let game = rig.endless_search(Priority::Game);
    rig.await_search().await;
    assert!(!rig.suggest("chess").await.unwrap().r#move.is_empty());
    rig.await_search().await;
    assert!(!game.is_finished());
}

#[tokio::test]
async fn a_search_whose_caller_leaves_frees_its_thread() {
    let rig = Rig::new(&Stores::embedded()).await;
    let game = rig.endless_search(Priority::Game);
    rig.await_search().await;
    game.abort();
    assert!(game.await.is_err());
    // With an hour to go, this hint ends only if it gets the thread.
    assert!(rig.worker.pool.search(rig.question("tic-tac-toe", Priority::Hint)).await.is_ok());
}

#[tokio::test]
async fn hints_past_the_bound_are_refused_with_a_retry_time_until_one_leaves() {
    let rig = Rig::new(&Stores::embedded()).await;
    let _game = rig.endless_search(Priority::Game);
    rig.await_search().await;
    let hint = |_| Box::pin(rig.worker.pool.search(rig.question("tic-tac-toe", Priority::Hint)));
    let mut waiting: Vec<_> = (0..WAITING_HINTS_FOR_EACH_THREAD).map(hint).collect();
    for hint in &mut waiting {
        assert!(poll!(hint).is_pending());
    }
    let refused = rig.suggest("tic-tac-toe").await;
    assert!(refused.as_ref().unwrap_err().get_details_retry_info().unwrap().retry_delay.is_some());
    assert_eq!(refusal(refused), Reason::Overloaded);
    waiting.pop();
    assert!(rig.suggest("tic-tac-toe").await.is_ok());
}

#[tokio::test]
async fn a_hint_survives_one_panic_and_the_thread_any_number() {
    let rig = Rig::new(&Stores::embedded()).await;
    rig.endless.panics.store(1, Relaxed);
    assert!(rig.suggest("endless").await.is_ok());
    rig.endless.panics.store(2, Relaxed);
    assert_eq!(refusal(rig.worker.pool.search(rig.question("endless", Priority::Hint)).await), Reason::Internal);
    assert!(rig.worker.pool.search(rig.question("tic-tac-toe", Priority::Hint)).await.is_ok());
}
