//! Turnhall's AI worker: bot moves and hints, from a bounded pool of search threads.
//!
//! This crate is internal to Turnhall.

mod bots;
mod convert;
mod pool;
mod service;
#[cfg(test)]
mod tests;

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use tonic::service::Routes;
use turnhall_domain::rules::Registry;
use turnhall_proto::v1::ai_service_server::AiServiceServer;
use turnhall_runtime::Context;
use turnhall_store::live::WorkQueue;

use crate::pool::SearchPool;

/// What a worker works with.
pub struct Parts {
    pub registry: Registry,
    pub bot_queue: Arc<dyn WorkQueue>,
    pub threads: NonZeroUsize,
    /// The time limit of a hint that names none.
    pub think_time: Duration,
}

struct Worker {
    context: Context,
    parts: Parts,
    pool: SearchPool,
}

/// Starts one worker.
pub fn start(context: Context, parts: Parts) -> std::io::Result<Routes> {
    let worker = Arc::new(Worker { pool: SearchPool::start(parts.threads)?, context, parts });
    worker.context.lifecycle.spawn(worker.clone().drain_bot_queue());
    Ok(Routes::new(AiServiceServer::from_arc(worker)))
}
