//! Times `hard`'s answers with four times as many games as search threads, against opponents who reply at once, through
//! real processes over gRPC. Fails if the 99th percentile is more than 50 ms past the deadline, or a bot loses on time.
//!
//! `cargo bench -p turnhall-tests --bench bots -- SECONDS` sets the length of each of the eight runs, which is 15.

#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

#[allow(dead_code, unused_imports)]
#[path = "../e2e/harness/mod.rs"]
mod harness;

use std::process::ExitCode;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use harness::{Deployment, Player, Process, await_event, remaining, watch};
use serde_json::json;
use turnhall_sdk::v1::Game;

const GAMES_FOR_EACH_THREAD: usize = 4;
const WORKERS: usize = 2;
/// Milliseconds, like every time here. It is the server's default.
const THINK_TIME: f64 = 1000.0;
const TOLERANCE: f64 = 50.0;
/// The short clock puts early deadlines behind the long one's searches.
const BULLET: [Option<&str>; 2] = [Some("60s"), Some("3s")];
const UNTIMED: [Option<&str>; 2] = [None; 2];
const BOT: usize = 1;

#[derive(Default)]
struct Tally {
    /// From sending a move until the bot's answer is streamed.
    times: Vec<f64>,
    /// Each of those, less the time that the bot had.
    overruns: Vec<f64>,
    flag_falls: usize,
}

#[tokio::main]
async fn main() -> ExitCode {
    let length = Duration::from_secs(std::env::args().find_map(|word| word.parse().ok()).unwrap_or(15));
    let each = std::thread::available_parallelism().unwrap().get().div_ceil(WORKERS);
    let threads = each * WORKERS;
    println!("{threads} threads, {} games at a time; times in ms", threads * GAMES_FOR_EACH_THREAD);

    let embedded =
        measure("embedded", Deployment::alone(&format!("--ai-threads {threads}")).await, threads, length).await;

    let flags = format!("--ai-threads {each}");
    let mut cluster = Deployment::plan(1, &flags);
    cluster.processes.extend((1..WORKERS).map(|_| Process::new("ai-worker", &flags)));
    cluster.connect_processes();
    cluster.restart().await;
    if measure("cluster", cluster, threads, length).await && embedded { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Returns whether every run met the target.
async fn measure(mode: &str, deployment: Deployment, threads: usize, length: Duration) -> bool {
    let (players, mut met) = (deployment.guests(threads * GAMES_FOR_EACH_THREAD).await, true);
    for game_type in ["chess", "gomoku"] {
        for (pace, clocks) in [("untimed", UNTIMED), ("bullet", BULLET)] {
            let end = Instant::now() + length;
            let games = players.iter().enumerate().map(|(index, player)| {
                play_until(end, player, game_type, clocks[index % clocks.len()], fastrand::Rng::with_seed(index as u64))
            });
            met &= report(&format!("{mode:<9}{game_type:<7}{pace:<8}"), &join_all(games).await);
        }
    }
    met
}

/// Plays random moves in one game after another.
async fn play_until(
    end: Instant,
    player: &Player,
    game_type: &str,
    clock: Option<&str>,
    mut rng: fastrand::Rng,
) -> Tally {
    let mut tally = Tally::default();
    let settings = json!({
        "gameType": game_type,
        "seats": [{"playerId": "me"}, {"bot": "hard"}],
        "timeControl": clock.map(|initial| json!({"initial": initial})),
        "includeLegalMoves": true,
    });
    while Instant::now() < end {
        let mut game = player.open(settings.clone()).await.unwrap();
        let mut events = watch(&player.client, &game.id).await;
        while game.result.is_none() && Instant::now() < end {
            let (text, sent) = (rng.choice(&game.legal_moves).unwrap(), Instant::now());
            // This side too may run out of time or of moves.
            let moved = player.make_move(&game.id, game.moves.len() + 1, text).await;
            if moved.is_ok_and(|moved| moved.result.is_none() || moved.sequence > game.sequence + 1) {
                let answered = game.sequence + 2;
                await_event(&mut events, "the bot's answer", |event| event.sequence >= answered).await;
                let time = sent.elapsed().as_secs_f64() * 1000.0;
                tally.times.push(time);
                tally.overruns.push(time - allowed(&game));
            }
            game = player.game(&game.id).await;
        }
        match game.result {
            Some(result) => tally.flag_falls += usize::from(result.reason == "timeout" && game.turn as usize == BOT),
            None => _ = player.resign(&game.id).await,
        }
    }
    tally
}

/// The bot's deadline as it is documented, for a clock with no increment.
fn allowed(game: &Game) -> f64 {
    game.clock.as_ref().map_or(THINK_TIME, |_| THINK_TIME.min(remaining(&game.clock)[BOT] as f64 / 25.0))
}

fn report(run: &str, tallies: &[Tally]) -> bool {
    let percentiles = |figures: fn(&Tally) -> &[f64]| {
        let mut all: Vec<f64> = tallies.iter().flat_map(figures).copied().collect();
        all.sort_by(f64::total_cmp);
        (all.len(), [50, 99, 100].map(|percent| all[(all.len() * percent).div_ceil(100) - 1]))
    };
    let (moves, [median, p99, most]) = percentiles(|tally| &tally.times);
    let (_, [_, overrun, worst]) = percentiles(|tally| &tally.overruns);
    let flag_falls: usize = tallies.iter().map(|tally| tally.flag_falls).sum();
    println!(
        "{run}{moves:>6} moves  p50 {median:>4.0}  p99 {p99:>4.0}  max {most:>4.0}  \
         past the deadline: p99 {overrun:>+4.0}  max {worst:>+4.0}  flag falls {flag_falls}"
    );
    overrun <= TOLERANCE && flag_falls == 0
}
