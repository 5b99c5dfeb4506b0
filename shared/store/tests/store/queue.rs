//! The contract of the work queue.

use std::num::NonZeroUsize;

use futures_util::FutureExt;
use turnhall_runtime::Lifecycle;
use turnhall_store::live::{BOT_ONLY_WINDOW, Backlog, Job, WorkQueue};
use turnhall_testkit::{Stores, on_both_back_ends, until};

on_both_back_ends!(
    the_queue_gives_each_job_to_one_worker_in_order,
    leftovers_are_taken_in_order_up_to_a_count_and_never_waited_for,
    a_job_is_in_the_backlog_until_it_is_finished,
    a_job_waits_behind_one_window_of_a_long_line,
    a_key_has_one_job_the_newest_and_a_repeat_keeps_its_place,
    a_job_that_is_replaced_in_a_workers_hands_leaves_its_successor_alone,
);

/// Its key is its number.
pub fn job(owner: &str, number: u8) -> Job {
    Job { key: number.to_string(), version: 1, owner: owner.into(), payload: vec![number] }
}

/// Does this many jobs, and returns their payloads.
async fn work(queue: &dyn WorkQueue, count: usize) -> Vec<u8> {
    let mut done = Vec::new();
    for _ in 0..count {
        let pulled = queue.pull().await;
        done.extend(&pulled.job.payload);
        queue.finish(pulled).await;
    }
    done
}

async fn await_backlog(queue: &dyn WorkQueue, released: usize, all: usize) {
    until("the backlog", async || queue.backlog().await.unwrap() == Backlog { released, all }).await;
}

async fn the_queue_gives_each_job_to_one_worker_in_order(stores: Stores) {
    let lifecycle = Lifecycle::default();
    let workers = [stores.live(&lifecycle).await.bot_queue(), stores.live(&lifecycle).await.bot_queue()];
    let first = Job { payload: vec![0, 255], ..job("ann", 0) };
    assert!(workers[1].pull().now_or_never().is_none());
    let (awaited, ()) = tokio::join!(workers[1].pull(), async { workers[0].push(first.clone()) });
    assert_eq!(awaited.job, first);

    workers[1].hand_back(awaited).await;
    (1..=6).for_each(|number| workers[0].push(job("ann", number)));
    for (turn, job) in [first].into_iter().chain((1..=6).map(|number| job("ann", number))).enumerate() {
        let pulled = workers[turn % 2].pull().await;
        assert_eq!(pulled.job, job);
        workers[turn % 2].finish(pulled).await;
    }
}

async fn a_job_is_in_the_backlog_until_it_is_finished(stores: Stores) {
    let queue = stores.live(&Lifecycle::default()).await.bot_queue();
    (0..3).for_each(|number| queue.push(job("ann", number)));
    await_backlog(&*queue, 3, 3).await;
    let jobs = (queue.pull().await, queue.pull().await);
    queue.hand_back(jobs.0).await;
    assert_eq!(queue.backlog().await.unwrap(), Backlog { released: 3, all: 3 });
    queue.finish(jobs.1).await;
    assert_eq!(queue.backlog().await.unwrap(), Backlog { released: 2, all: 2 });
}

async fn leftovers_are_taken_in_order_up_to_a_count_and_never_waited_for(stores: Stores) {
    let (queue, two) = (stores.live(&Lifecycle::default()).await.bot_queue(), 2.try_into().unwrap());
    assert!(queue.take_leftovers(two).await.is_empty());
    (0..6).for_each(|number| queue.push(job("ann", number)));
    let mut taken = Vec::new();
    until("every job", async || {
        let jobs = queue.take_leftovers(two).await;
        assert!(jobs.len() <= 2);
        taken.extend(jobs.into_iter().flat_map(|pulled| pulled.job.payload));
        taken.len() == 6
    })
    .await;
    assert_eq!(taken, [0, 1, 2, 3, 4, 5]);
}

async fn a_job_waits_behind_one_window_of_a_long_line(stores: Stores) {
    let queue = stores.live(&Lifecycle::default()).await.bot_only_queue();
    (0..100).for_each(|number| queue.push(job("ann", number)));
    // One name begins with the other.
    queue.push(job("anna", 200));
    await_backlog(&*queue, BOT_ONLY_WINDOW + 1, 101).await;
    let mut expected = Vec::from_iter(0..100);
    expected.insert(BOT_ONLY_WINDOW, 200);
    assert_eq!(work(&*queue, 101).await, expected);
    await_backlog(&*queue, 0, 0).await;
}

async fn a_key_has_one_job_the_newest_and_a_repeat_keeps_its_place(stores: Stores) {
    let queue = stores.live(&Lifecycle::default()).await.bot_only_queue();
    (0..12).chain((0..12).rev()).for_each(|number| queue.push(job("ann", number)));
    for number in [0, 10] {
        queue.push(Job { version: 2, payload: vec![100 + number], ..job("ann", number) });
        queue.push(job("ann", number));
    }
    queue.push(job("ann", 12));
    await_backlog(&*queue, BOT_ONLY_WINDOW, 13).await;
    assert_eq!(work(&*queue, 13).await, [1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 100, 110, 12]);
    await_backlog(&*queue, 0, 0).await;
}

async fn a_job_that_is_replaced_in_a_workers_hands_leaves_its_successor_alone(stores: Stores) {
    let queue = stores.live(&Lifecycle::default()).await.bot_queue();
    for version in [1, 2] {
        queue.push(job("ann", 0));
        let replaced = queue.pull().await;
        queue.push(Job { version, ..job("ann", 0) });
        let successor = queue.pull().await;
        assert_eq!(successor.job.version, version);
        queue.finish(replaced).await;
        assert_eq!(queue.backlog().await.unwrap(), Backlog { released: 1, all: 1 });
        queue.finish(successor).await;
    }
    assert!(queue.take_leftovers(NonZeroUsize::MIN).await.is_empty());
}

/// A worker of 0.1.0 deletes the stream's entry, and knows nothing of the lines.
#[tokio::test]
async fn a_line_moves_on_when_its_released_jobs_vanish_from_the_stream() {
    let stores = Stores::cluster();
    let queue = stores.live(&Lifecycle::default()).await.bot_only_queue();
    (0..10).for_each(|number| queue.push(job("ann", number)));
    await_backlog(&*queue, BOT_ONLY_WINDOW, 10).await;
    stores.redis().command(&["XTRIM", "bot-only-jobs", "MAXLEN", "0"]);
    queue.push(job("ann", 9));
    assert_eq!(work(&*queue, 2).await, [8, 9]);
    assert_eq!(stores.redis().command(&["KEYS", "*bot-only-jobs*"]), "bot-only-jobs");
}
