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

use crate::bots::Bots;
use crate::pool::SearchPool;
use crate::question::Seeds;
use crate::service::Hints;
use crate::turn::Turns;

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

/// Starts one worker.
pub fn start(context: Context, parts: Parts) -> std::io::Result<Routes> {
    let (bots, hints) = wire(&context, parts)?;
    context.lifecycle.spawn(bots.drain_queues());
    Ok(vec![ai_service_server::handlers(hints)])
}

/// Bots and hints share one pool of threads.
fn wire(context: &Context, parts: Parts) -> std::io::Result<(Arc<Bots>, Arc<Hints>)> {
    let Parts { catalog, live, threads, think_time, seed } = parts;
    let (pool, seeds, registry) = (Arc::new(SearchPool::start(threads)?), Seeds(seed), catalog.registry.clone());
    let turns = Turns { clock: context.clock.clone(), catalog, pool: pool.clone(), seeds };
    let bots = Bots { lifecycle: context.lifecycle.clone(), peers: context.peers.clone(), live, threads, turns };
    Ok((Arc::new(bots), Arc::new(Hints { peers: context.peers.clone(), registry, pool, seeds, think_time })))
}
