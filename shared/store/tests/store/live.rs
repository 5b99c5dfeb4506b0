//! The contract of the bus.

use std::sync::Arc;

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

on_both_back_ends!(the_bus_tells_each_listener_of_its_topic_once,);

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
