//! Many seeds side by side, and their totals.

use std::collections::BTreeMap;
use std::time::Instant;

use futures_util::{StreamExt, stream};
use tokio_util::task::AbortOnDropHandle;

use super::run::{self, Outcome};
use crate::rig::Setup;

#[derive(Clone, clap::Args)]
#[group(id = "campaign")]
pub struct Options {
    /// Decides the faults, their moments and the players' choices
    #[arg(long, default_value_t = 1, value_name = "N")]
    pub seed: u64,
    /// Runs this many seeds, from --seed up
    #[arg(long, default_value_t = 1, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    pub seeds: u16,
    /// Runs each seed on one server and on a cluster
    #[arg(long, conflicts_with = "cluster")]
    pub both: bool,
    /// How many runs go side by side
    #[arg(long, default_value_t = 4, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    pub jobs: u16,
    #[command(flatten)]
    pub each: run::Options,
}

/// Fails if any run did.
pub async fn run(setup: Setup, options: Options) -> Result<(), String> {
    let modes = if options.both { vec![true, false] } else { vec![setup.cluster] };
    if modes.iter().any(|&cluster| options.each.kinds(cluster).is_empty()) {
        return Err("no fault of this mode has --only's text in its name".to_owned());
    }
    let seeds = (0..options.seeds).map(|offset| options.seed.wrapping_add(offset.into()));
    let runs = seeds.flat_map(|seed| modes.iter().map(move |&cluster| (seed, cluster)));
    let runs = runs.map(|(seed, cluster)| run_one(seed, Setup { cluster, ..setup.clone() }, options.each.clone()));
    let outcomes: Vec<_> = stream::iter(runs).buffer_unordered(options.jobs.into()).collect().await;

    let mut faults = BTreeMap::<_, u64>::new();
    for (kind, count) in outcomes.iter().flat_map(|(_, outcome)| &outcome.faults) {
        *faults.entry(kind).or_default() += count;
    }
    faults.iter().for_each(|(kind, count)| println!("{count:6}  {kind}"));
    let (count, moves): (u64, u64) = (faults.values().sum(), outcomes.iter().map(|(_, outcome)| outcome.moves).sum());
    let failed: Vec<_> = outcomes.iter().filter(|(_, outcome)| !outcome.passed).map(|(name, _)| &**name).collect();
    let (runs, passed) = (outcomes.len(), outcomes.len() - failed.len());
    println!("{passed} of {runs} runs passed, with {count} faults of {} kinds and {moves} moves", faults.len());
    if failed.is_empty() { Ok(()) } else { Err(format!("these failed: {}", failed.join(", "))) }
}

async fn run_one(seed: u64, setup: Setup, options: run::Options) -> (String, Outcome) {
    let name = format!("{}-{seed}", if setup.cluster { "cluster" } else { "embedded" });
    let (began, folder) = (Instant::now(), name.clone());
    let task = AbortOnDropHandle::new(tokio::spawn(async move { run::run(&folder, seed, setup, &options).await }));
    let outcome = task.await.unwrap_or_else(|error| Outcome { report: format!("{error}\n"), ..Default::default() });
    let (verdict, faults) = (if outcome.passed { "passed" } else { "FAILED" }, outcome.faults.values().sum::<u64>());
    let (moves, seconds) = (outcome.moves, began.elapsed().as_secs());
    println!("== {name} {verdict}: {faults} faults and {moves} moves in {seconds} s\n{}", outcome.report);
    (name, outcome)
}
