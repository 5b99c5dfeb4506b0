//! Turnhall's AI worker: bot moves and hints, from a bounded pool of search threads.
//!
//! This crate is internal to Turnhall.

mod bots;
mod convert;
mod draws;
mod intake;
mod pool;
mod question;
mod schedule;
mod searching;
mod service;
#[cfg(test)]
mod tests;
mod turn;

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use turnhall_proto::v1::ai_service_server;
use turnhall_runtime::Context;
use turnhall_runtime::rpc::Routes;
use turnhall_script::Catalog;
use turnhall_store::live::Live;

use crate::pool::SearchPool;

/// What a worker works with.
pub struct Parts {
    pub catalog: Catalog,
    pub live: Live,
    pub threads: NonZeroUsize,
    /// The time limit of a hint that names none.
    pub think_time: Duration,
    /// Makes every search's choice between equal moves repeatable.
    pub seed: Option<u64>,
}

struct Worker {
    context: Context,
    parts: Parts,
    pool: SearchPool,
}

impl Worker {
    /// The seed of a search that is given none. A fixed one still varies from move to move.
    fn seed_after(&self, moves: &[String]) -> u64 {
        self.parts.seed.map_or_else(|| fastrand::u64(..), |seed| seed.wrapping_add(moves.len() as u64))
    }
}

/// Starts one worker.
pub fn start(context: Context, parts: Parts) -> std::io::Result<Routes> {
    let worker = Arc::new(Worker { pool: SearchPool::start(parts.threads)?, context, parts });
    worker.context.lifecycle.spawn(worker.clone().drain_bot_queues());
    Ok(vec![ai_service_server::handlers(worker)])
}
