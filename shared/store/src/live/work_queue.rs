//! A queue whose jobs' owners take turns.
//!
//! Each owner has a line of jobs. Only the first few of a line, its *window*, are *released* to the workers, who take
//! them in the order of their release. So a job waits behind one window of each other owner, however long their lines.

use std::collections::{BTreeMap, HashMap};
use std::num::NonZeroUsize;

use async_trait::async_trait;
use parking_lot::Mutex;
use tokio::sync::Notify;

use crate::StoreError;

/// Past this many jobs, those that would not be released at once are dropped.
pub(super) const MOST_JOBS: usize = 100_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Job {
    /// What the job is about. A queue has at most one job for each key.
    pub key: String,
    /// Rises from one job of a key to the next.
    pub version: u32,
    /// Whose share it takes. It has no spaces.
    pub owner: String,
    pub payload: Vec<u8>,
}

/// A job that a worker has pulled.
#[derive(Debug)]
pub struct Pulled {
    pub job: Job,
    pub(super) receipt: String,
}

/// How many jobs are waiting or being worked on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Backlog {
    /// Those within their owners' windows.
    pub released: usize,
    pub all: usize,
}

/// Jobs for whichever worker is free. A job may be lost or repeated, so its maker checks that the work got done.
#[async_trait]
pub trait WorkQueue: Send + Sync {
    /// Replaces an older job of the same key. Pushing the same job again keeps its place if it is still waiting; if it
    /// was pulled, it counts as lost and is queued again. Never waits.
    fn push(&self, job: Job);

    /// Waits for the next job. Call it only with room for the job.
    async fn pull(&self) -> Pulled;

    /// Takes the next of the jobs that no free worker has pulled, without waiting for any to come.
    async fn take_leftovers(&self, most: NonZeroUsize) -> Vec<Pulled>;

    /// Says that a job needs no more work.
    async fn finish(&self, pulled: Pulled);

    /// Leaves a job to another worker.
    async fn hand_back(&self, pulled: Pulled);

    async fn backlog(&self) -> Result<Backlog, StoreError>;
}

/// The queue of a server that runs alone.
pub struct MemoryQueue {
    state: Mutex<State>,
    arrival: Notify,
}

/// Jobs are named by their keys, and ordered by numbers from one counter.
#[derive(Default)]
struct State {
    window: usize,
    counter: u64,
    jobs: HashMap<String, Entry>,
    /// By owner.
    lines: HashMap<String, BTreeMap<u64, String>>,
    /// Released, and not yet pulled.
    ready: BTreeMap<u64, String>,
}

struct Entry {
    job: Job,
    arrival: u64,
    release: Option<u64>,
}

impl MemoryQueue {
    pub fn new(window: usize) -> Self {
        Self { state: Mutex::new(State { window, ..State::default() }), arrival: Notify::new() }
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.state.lock());
        self.arrival.notify_waiters();
    }
}

impl State {
    fn add(&mut self, job: Job) {
        if let Some(old) = self.jobs.get(&job.key) {
            let is_waiting = old.release.is_none_or(|release| self.ready.contains_key(&release));
            if old.job.version > job.version || (old.job.version == job.version && is_waiting) {
                return;
            }
            self.remove(&job.key);
        }
        let line = self.lines.entry(job.owner.clone()).or_default();
        let has_room = line.len() < self.window;
        if has_room || self.jobs.len() < MOST_JOBS {
            let key = job.key.clone();
            self.counter += 1;
            line.insert(self.counter, key.clone());
            self.jobs.insert(key.clone(), Entry { job, arrival: self.counter, release: None });
            if has_room {
                self.release(key);
            }
        }
    }

    fn release(&mut self, key: String) {
        if let Some(entry) = self.jobs.get_mut(&key).filter(|entry| entry.release.is_none()) {
            self.counter += 1;
            entry.release = Some(self.counter);
            self.ready.insert(self.counter, key);
        }
    }

    fn remove(&mut self, key: &str) {
        let Some(Entry { job, arrival, release }) = self.jobs.remove(key) else { return };
        release.and_then(|release| self.ready.remove(&release));
        let Some(line) = self.lines.get_mut(&job.owner) else { return };
        line.remove(&arrival);
        if line.is_empty() {
            self.lines.remove(&job.owner);
        } else if let Some(last_in_window) = line.values().take(self.window).next_back().cloned() {
            self.release(last_in_window);
        }
    }

    fn pull(&mut self) -> Option<Pulled> {
        let (release, key) = self.ready.pop_first()?;
        Some(Pulled { job: self.jobs.get(&key)?.job.clone(), receipt: release.to_string() })
    }

    /// Leaves alone a job that has replaced the pulled one.
    fn finish(&mut self, Pulled { job, receipt }: &Pulled) {
        if self.jobs.get(&job.key).is_some_and(|entry| entry.release == receipt.parse().ok()) {
            self.remove(&job.key);
        }
    }
}

#[async_trait]
impl WorkQueue for MemoryQueue {
    fn push(&self, job: Job) {
        self.change(|state| state.add(job));
    }

    async fn pull(&self) -> Pulled {
        loop {
            let arrival = self.arrival.notified();
            match self.take_leftovers(NonZeroUsize::MIN).await.pop() {
                Some(pulled) => return pulled,
                None => arrival.await,
            }
        }
    }

    async fn take_leftovers(&self, most: NonZeroUsize) -> Vec<Pulled> {
        let mut state = self.state.lock();
        std::iter::from_fn(|| state.pull()).take(most.get()).collect()
    }

    async fn finish(&self, pulled: Pulled) {
        self.change(|state| state.finish(&pulled));
    }

    async fn hand_back(&self, pulled: Pulled) {
        self.push(pulled.job);
    }

    async fn backlog(&self) -> Result<Backlog, StoreError> {
        let state = self.state.lock();
        let released = state.lines.values().map(|line| line.len().min(state.window)).sum();
        Ok(Backlog { released, all: state.jobs.len() })
    }
}
