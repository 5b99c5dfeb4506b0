//! A stretch of play, and what it cost.

use std::time::Duration;

use futures_util::{StreamExt, stream};
use tokio::time::{Instant, sleep};
use turnhall_bench::{Figures, Load, Scripts, Table};
use turnhall_domain::game_type::GameType;
use turnhall_domain::registry::Registry;

use crate::usage::Usage;

/// Games in play at once, where the generator goes as fast as replies come.
pub const AT_ONCE: usize = 100;

#[derive(Clone, Copy)]
pub struct Cost {
    pub moves_per_second: f64,
    /// Microseconds of CPU for a move.
    pub server: f64,
    pub generator: f64,
    /// The server's, in millions of bytes.
    pub memory: f64,
}

impl Cost {
    fn since(before: Usage, moves: u64, seconds: f64) -> Self {
        let (server, generator) = before.spent_on_each(moves);
        let memory = Usage::now().server_memory.max(before.server_memory);
        Self { moves_per_second: moves as f64 / seconds, server, generator, memory }
    }
}

pub fn game_type(name: &str) -> GameType {
    Registry::standard().resolve(name).unwrap()
}

pub fn tic_tac_toe() -> Scripts {
    Scripts::new(&game_type("tic-tac-toe"))
}

/// Lets a load warm up, and measures it. A run with an error is no measure.
pub async fn sample(load: &Load, warm_up: u64, seconds: u64) -> (Figures, Cost) {
    sleep(Duration::from_secs(warm_up)).await;
    let before = Usage::now();
    load.restart_figures();
    sleep(Duration::from_secs(seconds)).await;
    let figures = load.figures();
    assert!(figures.errors.is_empty(), "{figures}");
    let cost = Cost::since(before, figures.moves, figures.seconds);
    (figures, cost)
}

/// Whole games, one after another at each table.
pub async fn whole_games(tables: Vec<impl Table>, scripts: &Scripts, seconds: u64) -> Cost {
    let mut load = Load::default();
    load.seat(tables, scripts, None);
    let (_, cost) = sample(&load, 3, seconds).await;
    let figures = load.stop().await;
    assert!(figures.errors.is_empty(), "{figures}");
    cost
}

pub async fn start_all(tables: &mut [impl Table]) {
    stream::iter(tables).for_each_concurrent(AT_ONCE, async |table| table.start().await.unwrap()).await;
}

/// Plays these moves, by their index, of games that have begun.
pub async fn play_all(
    tables: &mut [impl Table],
    scripts: &Scripts,
    moves: impl ExactSizeIterator<Item = usize> + Clone,
) -> Cost {
    let (count, before, start) = (tables.len() * moves.len(), Usage::now(), Instant::now());
    let playing = stream::iter(tables).enumerate().for_each_concurrent(AT_ONCE, async |(number, table)| {
        for index in moves.clone() {
            table.play(index, &scripts.get(number)[index], Instant::now()).await.unwrap();
        }
    });
    playing.await;
    Cost::since(before, count as u64, start.elapsed().as_secs_f64())
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}
