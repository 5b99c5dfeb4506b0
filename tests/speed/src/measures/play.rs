//! The measures that only play.

use std::time::Duration;

use turnhall_bench::{Load, Room, Scripts};

use super::delivery::stamp_to_opponent;
use crate::deployment::Deployment;
use crate::sample::{Cost, game_type, play_all, sample, start_all, tic_tac_toe};

const CROWD: usize = 5000;
const BEGUN_A_SECOND: usize = 200;

pub async fn latency(server: Deployment) {
    let (mut load, mut rooms) = (Load::default(), server.rooms(CROWD).await);
    seat_in_turns(&mut load, &mut rooms, 1000, 200.0).await;
    // Enough to keep every search thread busy. They come once the games have begun.
    let cores = std::thread::available_parallelism().unwrap().get();
    server.venue.add_bot_games(&mut load, &game_type("gomoku"), "hard", 2 * cores).await.unwrap();
    println!("{}", sample(&load, 4, 20).await.0);
    let waits = stamp_to_opponent(&server.servers[0].url(), Duration::from_secs(15)).await;
    let [p50, p99] = [50, 99].map(|percent| waits[waits.len() * percent / 100]);
    println!("From a move's stamp, before its commit, to a watcher: p50 {p50:.1} ms, p99 {p99:.1} ms");
}

/// All on 10,000 connections.
pub async fn many_games(server: Deployment, games: usize, rate: usize) {
    let mut load = Load::default();
    let mut rooms = server.venue.rooms(&game_type("tic-tac-toe"), games, CROWD).await.unwrap();
    // Each turn's games begin within one interval between moves, so the turns are small when that is short.
    let at_a_time = (BEGUN_A_SECOND * games / rate).min(CROWD / 2);
    seat_in_turns(&mut load, &mut rooms, at_a_time, (rate * at_a_time) as f64 / games as f64).await;
    let (_, Cost { moves_per_second, server, memory, .. }) = sample(&load, (games / rate).max(5) as u64, 10).await;
    println!("{games} games at {moves_per_second:.0} moves/s: {server:.0} µs of CPU a move, {memory:.0} MB");
}

/// Beginning a game with its head start is several times the work of a move. `rate` is that of each turn's games.
async fn seat_in_turns(load: &mut Load, rooms: &mut Vec<Room>, at_a_time: usize, rate: f64) {
    while !rooms.is_empty() {
        load.seat(rooms.split_off(rooms.len().saturating_sub(at_a_time)), &tic_tac_toe(), Some(rate));
        sample(load, (at_a_time / BEGUN_A_SECOND) as u64, 1).await;
    }
}

pub async fn long_game(server: Deployment) {
    let board = game_type("mnk-25x25-25");
    let (mut rooms, scripts) = (server.venue.rooms(&board, 300, 300).await.unwrap(), Scripts::new(&board));
    start_all(&mut rooms).await;
    for first in (0..300).step_by(50) {
        let cost = play_all(&mut rooms, &scripts, first..first + 50).await;
        println!("moves {} to {}: {:.0} µs of CPU a move", first + 1, first + 50, cost.server);
    }
}

pub async fn spectators(server: Deployment) {
    let (mut load, board) = (Load::default(), game_type("gomoku"));
    let mut rooms = server.venue.rooms(&board, 1, 1).await.unwrap();
    server.venue.add_spectators(&load, &mut rooms[0], CROWD).await.unwrap();
    load.seat(rooms, &Scripts::new(&board), Some(2.0));
    println!("{}", sample(&load, 4, 15).await.0);
}
