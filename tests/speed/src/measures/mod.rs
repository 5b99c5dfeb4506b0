//! Turnhall's targets, each on a fresh server.

mod backlog;
mod cards;
mod delivery;
mod endless;
mod feed;
mod growth;
mod history;
mod play;
mod receiver;
mod resume;
mod scripts;

use std::io::Write;
use std::path::Path;
use std::time::Instant;

use clap::ValueEnum;
use turnhall_sdk::{Client, v1};

use crate::deployment::Deployment;
use crate::sample::median;

#[derive(clap::Args)]
pub struct Options {
    /// [default: all]
    measures: Vec<Measure>,
    /// The share of their usual sizes at which `growth` and `scripts` run
    #[arg(long, default_value = "1")]
    scale: f64,
    /// How many times `feed` compares its two servers
    #[arg(long, default_value_t = 4, value_parser = clap::value_parser!(u8).range(1..))]
    rounds: u8,
    /// How long `feed` and `scripts` measure each load for
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..=600))]
    seconds: u64,
}

#[derive(Clone, Copy, ValueEnum)]
enum Measure {
    /// How long the disk takes to make a write last
    Fsync,
    /// 5,000 games at 1,000 moves a second, with bots thinking
    Latency,
    /// The same in a cluster
    ClusterLatency,
    /// 5,000 games against 50,000
    Games,
    /// 100,000 stored games against 1,000,000, and the time to start
    History,
    /// Early moves against late ones
    LongGame,
    /// Resuming the stream of a 4,000-move game, against reading the game
    Resume,
    /// A move in Hearts, against one on a grid for as many players
    Cards,
    /// The memory of 5,000 running games of a script, and other games beside a script that never ends
    Scripts,
    /// Whole games with the feed and a webhook against none, and how soon the receiver hears
    Feed,
    /// One game with 5,000 spectators
    Spectators,
    /// 1,000 waiting tickets against 100,000
    Backlog,
    /// Lists, lone tickets, entries and imports, each at a size and at ten times it, in both modes
    Growth,
}

pub async fn run(binary: &Path, Options { measures, scale, rounds, seconds }: Options) {
    let embedded = async || Deployment::embedded(binary).await;
    for measure in if measures.is_empty() { Measure::value_variants() } else { &measures } {
        println!("== {}", measure.to_possible_value().unwrap().get_help().unwrap());
        match measure {
            Measure::Fsync => fsync(),
            Measure::Latency => play::latency(embedded().await).await,
            Measure::ClusterLatency => play::latency(Deployment::cluster(binary).await).await,
            Measure::Games => {
                for games in [5000, 50_000] {
                    play::many_games(embedded().await, games, 1000).await;
                }
            }
            Measure::History => history::measure(embedded().await).await,
            Measure::LongGame => play::long_game(embedded().await).await,
            Measure::Resume => resume::measure(embedded().await).await,
            Measure::Cards => cards::measure(embedded().await).await,
            Measure::Scripts => {
                scripts::measure(binary, scale).await;
                endless::measure(binary, seconds).await;
            }
            Measure::Feed => feed::measure(binary, rounds, seconds).await,
            Measure::Spectators => play::spectators(embedded().await).await,
            Measure::Backlog => backlog::measure(embedded().await).await,
            Measure::Growth => {
                println!("-- one server");
                growth::measure(embedded().await, scale).await;
                println!("-- a cluster");
                growth::measure(Deployment::cluster(binary).await, scale).await;
            }
        }
    }
}

/// Makes a game in which one player has both seats, and returns its id.
async fn own_board(player: &Client, game_type: &str) -> String {
    let seats = vec![v1::SeatRequest { player_id: "me".into(), ..Default::default() }; 2];
    let board = v1::CreateGameRequest { game_type: game_type.into(), seats, ..Default::default() };
    player.call(board).await.unwrap().game.unwrap().id
}

fn fsync() {
    let mut file = tempfile::tempfile().unwrap();
    let mut write = |_| {
        let start = Instant::now();
        file.write_all(&[1; 4096]).and_then(|()| file.sync_all()).unwrap();
        start.elapsed().as_secs_f64() * 1000.0
    };
    let mut times: Vec<_> = (0..1000).map(&mut write).collect();
    times.sort_by(f64::total_cmp);
    println!("appending 4 kB and fsync: p50 {:.2} ms, p99 {:.2} ms", median(times.clone()), times[989]);
}
