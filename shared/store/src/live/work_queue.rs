use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use async_trait::async_trait;
use parking_lot::Mutex;
use tokio::sync::Notify;

use crate::StoreError;

/// Past this many waiting jobs, the oldest are dropped.
pub(super) const MOST_JOBS: usize = 100_000;

/// A job that a worker has pulled.
#[derive(Debug)]
pub struct Job {
    pub payload: Vec<u8>,
    pub(super) receipt: String,
}

/// Jobs for whichever worker is free. A job may be lost or repeated, so its maker checks that the work got done.
#[async_trait]
pub trait WorkQueue: Send + Sync {
    /// Never waits.
    fn push(&self, payload: Vec<u8>);

    /// Waits for the oldest job. Call it only with a thread free for the job.
    async fn pull(&self) -> Job;

    /// Takes the oldest of the jobs that no free worker has pulled, without waiting for any to come.
    async fn take_leftovers(&self, most: NonZeroUsize) -> Vec<Job>;

    /// Says that a job needs no more work.
    async fn finish(&self, job: Job);

    /// Leaves a job to another worker.
    async fn hand_back(&self, job: Job);

    /// How many jobs are waiting or being worked on.
    async fn backlog(&self) -> Result<usize, StoreError>;
}

/// The queue of a server that runs alone.
#[derive(Default)]
pub struct MemoryQueue {
    waiting: Mutex<VecDeque<Vec<u8>>>,
    in_hand: AtomicUsize,
    arrival: Notify,
}

#[async_trait]
impl WorkQueue for MemoryQueue {
    fn push(&self, payload: Vec<u8>) {
        let mut waiting = self.waiting.lock();
        if waiting.len() == MOST_JOBS {
            waiting.pop_front();
        }
        waiting.push_back(payload);
        self.arrival.notify_waiters();
    }

    async fn pull(&self) -> Job {
        loop {
            let arrival = self.arrival.notified();
            match self.take_leftovers(NonZeroUsize::MIN).await.pop() {
                Some(job) => return job,
                None => arrival.await,
            }
        }
    }

    async fn take_leftovers(&self, most: NonZeroUsize) -> Vec<Job> {
        let mut waiting = self.waiting.lock();
        let count = waiting.len().min(most.get());
        self.in_hand.fetch_add(count, Relaxed);
        waiting.drain(..count).map(|payload| Job { payload, receipt: String::new() }).collect()
    }

    async fn finish(&self, _: Job) {
        self.in_hand.fetch_sub(1, Relaxed);
    }

    async fn hand_back(&self, job: Job) {
        self.push(job.payload);
        self.in_hand.fetch_sub(1, Relaxed);
    }

    async fn backlog(&self) -> Result<usize, StoreError> {
        Ok(self.waiting.lock().len() + self.in_hand.load(Relaxed))
    }
}
