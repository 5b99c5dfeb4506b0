use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::{Notify, mpsc};

type Listener = Arc<dyn Fn(&[u8]) + Send + Sync>;

/// Publish and subscribe. A message may be lost, or come from a copy of this deployment. So a listener treats it only
/// as a prompt to read the database, and also polls.
#[derive(Clone, Default)]
pub struct Bus(Arc<Shared>);

#[derive(Default)]
struct Shared {
    topics: Mutex<Topics>,
    /// Messages on their way to other processes, if there are any.
    outgoing: Option<mpsc::Sender<(String, Vec<u8>)>>,
    topic_changed: Notify,
}

#[derive(Default)]
struct Topics {
    listeners: HashMap<String, HashMap<u64, Listener>>,
    subscriptions: u64,
    /// Topics that have gained their first listener or lost their last, which the link has yet to act on.
    changed: HashSet<String>,
}

impl Bus {
    /// Never waits. Listeners in this process have the message when it returns.
    pub fn publish(&self, topic: &str, message: &[u8]) {
        self.deliver(topic, message);
        if let Some(outgoing) = &self.0.outgoing {
            let _ = outgoing.try_send((topic.to_owned(), message.to_vec()));
        }
    }

    /// Calls `listener`, which must be quick, for each message until the subscription is dropped.
    pub fn subscribe(&self, topic: String, listener: impl Fn(&[u8]) + Send + Sync + 'static) -> Subscription {
        let mut topics = self.0.topics.lock();
        if !topics.listeners.contains_key(&topic) {
            self.note_change(&mut topics, &topic);
        }
        topics.subscriptions += 1;
        let id = topics.subscriptions;
        topics.listeners.entry(topic.clone()).or_default().insert(id, Arc::new(listener));
        Subscription { bus: self.clone(), topic, id }
    }

    pub(super) fn linked(outgoing: mpsc::Sender<(String, Vec<u8>)>) -> Self {
        Self(Arc::new(Shared { outgoing: Some(outgoing), ..Shared::default() }))
    }

    pub(super) fn deliver(&self, topic: &str, message: &[u8]) {
        // Copied out, so that a listener may publish or subscribe.
        let listeners: Vec<Listener> =
            self.0.topics.lock().listeners.get(topic).into_iter().flat_map(HashMap::values).cloned().collect();
        for listener in listeners {
            listener(message);
        }
    }

    /// Every topic that has a listener, for a link that starts afresh.
    pub(super) fn all_topics(&self) -> Vec<String> {
        let mut topics = self.0.topics.lock();
        topics.changed.clear();
        topics.listeners.keys().cloned().collect()
    }

    /// Waits for topics to change, and returns those that have listeners now and those that have none.
    pub(super) async fn changed_topics(&self) -> (Vec<String>, Vec<String>) {
        self.0.topic_changed.notified().await;
        let mut topics = self.0.topics.lock();
        std::mem::take(&mut topics.changed).into_iter().partition(|topic| topics.listeners.contains_key(topic))
    }

    fn note_change(&self, topics: &mut Topics, topic: &str) {
        // A second change undoes the first, which keeps the set no larger than the topics in use.
        if self.0.outgoing.is_some() && !topics.changed.remove(topic) {
            topics.changed.insert(topic.to_owned());
            self.0.topic_changed.notify_one();
        }
    }
}

/// Keeps a listener subscribed.
pub struct Subscription {
    bus: Bus,
    topic: String,
    id: u64,
}

impl Drop for Subscription {
    fn drop(&mut self) {
        let mut topics = self.bus.0.topics.lock();
        let Some(listeners) = topics.listeners.get_mut(&self.topic) else { return };
        let _listener = listeners.remove(&self.id);
        if listeners.is_empty() {
            topics.listeners.remove(&self.topic);
            self.bus.note_change(&mut topics, &self.topic);
        }
        // Drop the listener after the lock is released, since it may own a subscription of its own.
        drop(topics);
    }
}
