//! AI workers come and go, and the bot queue shares the work among those that are there.

use std::time::{Duration, Instant};

use futures_util::future::join_all;

use super::{assert_within, bots_move, bots_turn};
use crate::harness::{Deployment, Process, eventually, until};

const JOB: &str = "bot-turn";

#[tokio::test]
async fn a_worker_added_under_load_takes_its_share() {
    add_a_worker_under_load().await;
}

#[tokio::test]
#[ignore = "slow"]
async fn a_worker_added_under_load_takes_its_share_within_ten_seconds() {
    assert_within(10, "a new worker's share", add_a_worker_under_load().await);
}

/// Returns the time from the new worker's start until it has a third of at least twenty jobs.
async fn add_a_worker_under_load() -> Duration {
    let flags = "--ai-threads 1 --bot-think-time 200ms";
    let mut cluster = Deployment::plan(1, flags);
    cluster.restart_logging().await;
    let player = cluster.guest().await;
    let load = join_all((0..4).map(async |_| {
        loop {
            bots_move(&player, &bots_turn(&player, "hard").await).await;
        }
    }));
    let adding = async {
        until("the load", async || cluster.replica("ai-worker", 0).calls(JOB) >= 4).await;
        // Nothing that is running is told of it.
        cluster.processes.push(Process::new("ai-worker", flags));
        cluster.connect_processes();
        cluster.log_calls();
        let (start, before) = (Instant::now(), cluster.replica("ai-worker", 0).calls(JOB));
        cluster.replica("ai-worker", 1).restart().await;
        until("both workers to have a share", async || {
            let [old, new] = [0, 1].map(|index| cluster.replica("ai-worker", index).calls(JOB));
            let all = old - before + new;
            all >= 20 && (all..=2 * all).contains(&(3 * new))
        })
        .await;
        start.elapsed()
    };
    tokio::select! {
        _ = load => unreachable!(),
        taken = adding => taken,
    }
}

#[tokio::test]
async fn the_job_of_a_worker_killed_in_mid_search_is_claimed_by_another() {
    let mut cluster = Deployment::plan(2, "--bot-think-time 2s");
    cluster.restart_logging().await;
    let player = cluster.guest().await;
    let game = bots_turn(&player, "hard").await;
    let searching = async || cluster.replicas("ai-worker").position(|worker| worker.calls(JOB) > 0);
    let victim = eventually("the search to begin", searching).await;
    cluster.replica("ai-worker", victim).kill();

    // A job that the sweep had queued again would have a trace of its own.
    let trace = cluster.replica("ai-worker", victim).trace_of(JOB);
    cluster.replica("ai-worker", 1 - victim).await_log(&trace).await;
    bots_move(&player, &game).await;
    until("the queue to empty", async || cluster.redis().command(&["XLEN", "bot-jobs"]) == "0").await;
}

#[tokio::test]
async fn a_worker_takes_more_jobs_than_it_has_threads_for_and_hands_them_back_at_sigterm() {
    let mut cluster = Deployment::plan(1, "--bot-think-time 2s --ai-threads 1");
    cluster.restart_logging().await;
    let player = cluster.guest().await;
    let games = join_all((0..3).map(|_| bots_turn(&player, "hard"))).await;
    let pulled = |cluster: &Deployment| {
        cluster.redis().command(&["XPENDING", "bot-jobs", "workers"]).lines().next().unwrap().to_owned()
    };
    // A job that Redis is still sending is not handed back. Another worker claims that one as abandoned.
    until("the worker to begin every job", async || cluster.replica("ai-worker", 0).calls(JOB) >= games.len()).await;
    until("the worker to hold several jobs", async || pulled(&cluster).parse::<usize>().unwrap() > 1).await;

    cluster.replica("ai-worker", 0).terminate().await;
    assert_eq!(pulled(&cluster), "0");
    let unanswered = join_all(games.iter().map(async |game| player.game(&game.id).await.moves.is_empty())).await;
    let queued: usize = cluster.redis().command(&["XLEN", "bot-jobs"]).parse().unwrap();
    assert!(queued >= unanswered.into_iter().filter(|&waits| waits).count());
    cluster.replica("ai-worker", 0).restart().await;
    join_all(games.iter().map(|game| bots_move(&player, game))).await;
}

#[tokio::test]
async fn one_trace_runs_from_the_gateway_through_the_engine_and_a_worker_and_back() {
    let mut cluster = Deployment::plan(1, "");
    cluster.restart_logging().await;
    let player = cluster.guest().await;
    let game = player.play(player.create("chess", &["me", "easy"], "").await.unwrap(), "e4").await;
    until("the bot's answer", async || player.game(&game.id).await.moves.len() == 2).await;

    let steps =
        [("gateway", "MakeMove"), ("game-engine", "MakeMove"), ("ai-worker", JOB), ("game-engine", "MakeBotMove")];
    let traces = steps.map(|(role, name)| cluster.replica(role, 0).trace_of(name));
    assert!(traces.iter().all(|trace| *trace == traces[0]), "{traces:?}");
    assert_ne!(traces[0], cluster.replica("gateway", 0).trace_of("CreateGame"));
}
