use std::collections::VecDeque;

use async_trait::async_trait;
use parking_lot::Mutex;
use tokio::sync::Notify;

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

    /// Says that a job needs no more work.
    async fn finish(&self, job: Job);

    /// Leaves a job to another worker.
    async fn hand_back(&self, job: Job);
}

/// The queue of a server that runs alone.
#[derive(Default)]
pub struct MemoryQueue {
    waiting: Mutex<VecDeque<Vec<u8>>>,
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
            let next = self.waiting.lock().pop_front();
            match next {
                Some(payload) => return Job { payload, receipt: String::new() },
                None => arrival.await,
            }
        }
    }

    async fn finish(&self, _: Job) {}

    async fn hand_back(&self, job: Job) {
        self.push(job.payload);
    }
}
