//! The memory that one import takes, and what becomes of many at once.

use std::time::{Duration, Instant};

use futures_util::future::join_all;
use turnhall_domain::record::{self, Entry, Record};
use turnhall_sdk::v1::import_games_request::File;
use turnhall_sdk::{Client, v1};

use super::{guest, report};
use crate::deployment::Deployment;
use crate::sample::game_type;

/// With these, 4,500 games make a file a little under the limit of 4 MiB.
const MOVES: usize = 120;
const AT_ONCE: usize = 16;

pub async fn measure(server: &Deployment, sizes: [usize; 2]) {
    let (mut memory, mut times) = ([0.0; 2], [0.0; 2]);
    for (index, games) in sizes.into_iter().enumerate() {
        let ((player, _), text) = (guest(server).await, file(games));
        // A first import is left out, since it loads code and opens connections.
        import(&player, file(1)).await.unwrap();
        let (before, start) = (reset_peak_memory(server), Instant::now());
        assert_eq!(import(&player, text).await.unwrap(), games);
        times[index] = start.elapsed().as_secs_f64() * 1000.0 / games as f64;
        memory[index] = peak_memory(server) - before;
    }
    let text = file(sizes[1]);
    println!("The larger file has {:.1} MB", text.len() as f64 / 1e6);
    report("ImportGames, peak memory with the file and the reply", "MB", sizes, "games", memory);
    report("ImportGames, time for each game", "ms", sizes, "games", times);

    let players = join_all((0..AT_ONCE).map(|_| guest(server))).await;
    let start = Instant::now();
    let attempt = async |(player, _): &(Client, String)| {
        let outcome = import(&player.with_retry_limit(Duration::ZERO), text.clone()).await;
        (outcome.map_or_else(|error| error.reason().to_owned(), |_| "imported".to_owned()), start.elapsed())
    };
    let mut outcomes = join_all(players.iter().map(attempt)).await;
    outcomes.sort();
    for alike in outcomes.chunk_by(|one, other| one.0 == other.0) {
        let (outcome, longest) = &alike[alike.len() - 1];
        println!("{AT_ONCE} of the larger at once: {} {outcome}, within {longest:.1?}", alike.len());
    }
}

/// Returns how many games it made.
async fn import(player: &Client, text: String) -> turnhall_sdk::Result<usize> {
    Ok(player.call(v1::ImportGamesRequest { file: Some(File::Text(text)), ..Default::default() }).await?.games.len())
}

/// Copies of one unfinished game of random moves.
fn file(games: usize) -> String {
    let mut random = fastrand::Rng::with_seed(1);
    loop {
        let mut position = game_type("chess").start();
        let mut game = Record::new(position.clone());
        while game.entries.len() < MOVES && position.outcome().is_none() {
            let text = random.choice(position.legal_moves()).unwrap();
            position.play(&text).unwrap();
            game.entries.push(Entry::Move { text, clock: None });
        }
        if position.outcome().is_none() {
            return (record::write(&game) + "\n").repeat(games);
        }
    }
}

/// Makes each process's peak its present size, and returns their sum.
fn reset_peak_memory(server: &Deployment) -> f64 {
    for process in &server.servers {
        std::fs::write(format!("/proc/{}/clear_refs", process.pid()), "5").unwrap();
    }
    peak_memory(server)
}

/// Of Turnhall's own processes, in millions of bytes.
fn peak_memory(server: &Deployment) -> f64 {
    let peak = |pid: u32| {
        let status = std::fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        line.trim().trim_end_matches(" kB").parse::<f64>().unwrap() * 1024.0 / 1e6
    };
    server.servers.iter().map(|process| peak(process.pid())).sum()
}
