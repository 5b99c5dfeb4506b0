//! The contracts of the bus and the work queue.

use std::sync::Arc;

use futures_util::FutureExt;
use parking_lot::Mutex;
use turnhall_runtime::{Lifecycle, ids};
use turnhall_store::live::{Bus, Subscription};
use turnhall_testkit::{Stores, on_both_back_ends, until};

/// Keeps what is published on a topic.
pub struct Listener {
    topic: &'static str,
    heard: Arc<Mutex<Vec<Vec<u8>>>>,
    _subscription: Subscription,
}

impl Listener {
    pub fn on(bus: &Bus, topic: &'static str) -> Self {
        let heard = Arc::new(Mutex::new(Vec::new()));
        let keep = heard.clone();
        let _subscription = bus.subscribe(topic.to_owned(), move |message| keep.lock().push(message.to_vec()));
        Self { topic, heard, _subscription }
    }

    /// Publishes a marker until it arrives, since any one message may be lost. Returns what else has been heard.
    pub async fn sync_with(&self, sender: &Bus) -> Vec<Vec<u8>> {
        let marker = format!("marker {}", ids::new_id()).into_bytes();
        until("a message to arrive", async || {
            sender.publish(self.topic, &marker);
            self.heard.lock().contains(&marker)
        })
        .await;
        self.heard.lock().drain(..).filter(|message| !message.starts_with(b"marker")).collect()
    }
}

on_both_back_ends!(
    the_bus_tells_each_listener_of_its_topic_once,
    the_queue_gives_each_job_to_one_worker_in_order,
    leftovers_are_taken_in_order_up_to_a_count_and_never_waited_for,
    a_job_is_in_the_backlog_until_it_is_finished,
);

async fn the_bus_tells_each_listener_of_its_topic_once(stores: Stores) {
    let lifecycle = Lifecycle::default();
    let (here, there) = (stores.live(&lifecycle).await, stores.live(&lifecycle).await);
    let (here, there) = (here.bus(), there.bus());
    let [local, remote, leaver] = [here, there, there].map(|bus| Listener::on(bus, "chess"));
    let other = Listener::on(there, "gomoku");
    local.sync_with(there).await;
    remote.sync_with(here).await;
    let heard_after_leaving = leaver.heard.clone();
    drop(leaver);
    heard_after_leaving.lock().clear();

    let messages = [b"e4".to_vec(), Vec::new(), vec![0, 255]];
    messages.iter().for_each(|message| here.publish("chess", message));
    assert_eq!(remote.sync_with(here).await, messages);
    // A marker from the far side comes after any echo of this side's own messages.
    assert_eq!(local.sync_with(there).await, messages);
    assert!(other.sync_with(here).await.is_empty() && heard_after_leaving.lock().is_empty());

    drop(remote);
    assert!(Listener::on(there, "chess").sync_with(here).await.is_empty());
}

async fn the_queue_gives_each_job_to_one_worker_in_order(stores: Stores) {
    let lifecycle = Lifecycle::default();
    let workers = [stores.live(&lifecycle).await.bot_queue(), stores.live(&lifecycle).await.bot_queue()];
    assert!(workers[1].pull().now_or_never().is_none());
    let (awaited, ()) = tokio::join!(workers[1].pull(), async { workers[0].push(vec![0, 255]) });
    assert_eq!(awaited.payload, [0, 255]);

    workers[1].hand_back(awaited).await;
    (1..=6).for_each(|number| workers[0].push(vec![number]));
    for (turn, payload) in [vec![0, 255]].into_iter().chain((1..=6).map(|number| vec![number])).enumerate() {
        let job = workers[turn % 2].pull().await;
        assert_eq!(job.payload, payload);
        workers[turn % 2].finish(job).await;
    }
}

async fn a_job_is_in_the_backlog_until_it_is_finished(stores: Stores) {
    let queue = stores.live(&Lifecycle::default()).await.bot_queue();
    (0..3).for_each(|number| queue.push(vec![number]));
    until("every job", async || queue.backlog().await.unwrap() == 3).await;
    let jobs = (queue.pull().await, queue.pull().await);
    queue.hand_back(jobs.0).await;
    assert_eq!(queue.backlog().await.unwrap(), 3);
    queue.finish(jobs.1).await;
    assert_eq!(queue.backlog().await.unwrap(), 2);
}

async fn leftovers_are_taken_in_order_up_to_a_count_and_never_waited_for(stores: Stores) {
    let (queue, two) = (stores.live(&Lifecycle::default()).await.bot_queue(), 2.try_into().unwrap());
    assert!(queue.take_leftovers(two).await.is_empty());
    (0..6).for_each(|number| queue.push(vec![number]));
    let mut taken = Vec::new();
    until("every job", async || {
        let jobs = queue.take_leftovers(two).await;
        assert!(jobs.len() <= 2);
        taken.extend(jobs.into_iter().flat_map(|job| job.payload));
        taken.len() == 6
    })
    .await;
    assert_eq!(taken, [0, 1, 2, 3, 4, 5]);
}
