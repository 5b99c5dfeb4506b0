//! What other games' moves wait, beside clients who keep sending a move that loops endlessly in a script.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use futures_util::future::join_all;
use tempfile::TempDir;
use tokio::time::Instant;
use turnhall_bench::{Load, Percentiles, Wait};
use turnhall_sdk::Client;

use crate::deployment::Deployment;
use crate::sample::{sample, tic_tac_toe};

const OTHERS: [&str; 2] = ["tic-tac-toe", "script-tic-tac-toe"];
/// For each of those: its tables, and their moves a second.
const TABLES: usize = 20;
const RATE: f64 = 100.0;
const WARM_UP: u64 = 2;

const ENDLESS: &str = r#"export default {
  name: "endless",
  players: { min: 2, max: 2 },
  setup: () => ({}),
  movers: () => [0],
  play(state, { move }) {
    while (move === "loop");
  },
  outcome: () => null,
};"#;

pub async fn measure(binary: &Path, seconds: u64) {
    let server = Deployment::with_scripts(binary, scripts().path()).await;
    let mut loads = OTHERS.map(|_| Load::default());
    for (load, game_type) in loads.iter_mut().zip(OTHERS) {
        load.seat(server.venue.rooms(game_type, TABLES, TABLES).await.unwrap(), &tic_tac_toe(), Some(RATE));
    }
    println!("Until the opponent has a move, at {RATE} moves/s in each game type:");
    for count in [0, 1, 4] {
        let clients = join_all((0..count).map(|_| server.guest())).await;
        let end = Instant::now() + Duration::from_secs(WARM_UP + seconds);
        let (samples, refusals) = tokio::join!(
            join_all(loads.iter().map(|load| sample(load, WARM_UP, seconds))),
            join_all(clients.iter().map(|client| keep_looping(client, end))),
        );
        let mut reasons = BTreeMap::<_, u64>::new();
        refusals.into_iter().flatten().for_each(|reason| *reasons.entry(reason).or_default() += 1);
        match count {
            0 => println!("  alone"),
            _ => println!("  beside {count} looping, whose moves were refused as {reasons:?}"),
        }
        for (game_type, (figures, _)) in OTHERS.into_iter().zip(samples) {
            let Percentiles { p50, p99, .. } = figures.latency_ms[&Wait::Opponent];
            println!("    {game_type}: p50 {p50:.1} ms, p99 {p99:.1} ms");
        }
    }
}

/// Returns the reason for each refusal.
async fn keep_looping(client: &Client, end: Instant) -> Vec<String> {
    let (game_id, mut reasons) = (super::own_board(client, "endless").await, Vec::new());
    let client = client.with_retry_limit(Duration::ZERO);
    while Instant::now() < end {
        reasons.push(client.play_move(&game_id, 1, "loop").await.unwrap_err().reason().to_owned());
    }
    reasons
}

/// The tic-tac-toe of the comparison gets its one import pasted in, so that this needs no bundler.
fn scripts() -> TempDir {
    let import = r#"import { hasLine } from "./lines.js";"#;
    let sound = include_str!("../../peers/script.js").replace(import, include_str!("../../peers/lines.js"));
    let folder = TempDir::new().unwrap();
    for (name, source) in [("endless.js", ENDLESS), ("script-tic-tac-toe.js", &sound)] {
        std::fs::write(folder.path().join(name), source).unwrap();
    }
    folder
}
