//! The measures that only play.

use std::time::Duration;

use turnhall_bench::{Load, Room, Scripts};

use super::delivery::stamp_to_opponent;
use crate::deployment::Deployment;
use crate::sample::{Cost, game_type, play_all, sample, start_all, tic_tac_toe};

const CROWD: usize = 5000;
const LONG_GAMES: usize = 1000;
const LONG_GAME: usize = 300;
/// How many moves are timed at each end of a long game, and how many of them at a time.
const STRETCH: usize = 30;
const TURN: usize = 3;

pub async fn latency(server: Deployment) {
    let (mut load, mut rooms) = (Load::default(), server.rooms(CROWD).await);
    seat_in_turns(&mut load, &mut rooms, 1000, 100).await;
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
    let mut rooms = server.venue.rooms("tic-tac-toe", games, CROWD).await.unwrap();
    seat_in_turns(&mut load, &mut rooms, rate, 200).await;
    let (_, Cost { moves_per_second, server, memory, .. }) = sample(&load, (games / rate).max(5) as u64, 10).await;
    println!("{games} games at {moves_per_second:.0} moves/s: {server:.0} µs of CPU a move, {memory:.0} MB");
}

/// Brings the load up to `rate`. Beginning a game with its head start is several times the work of a move, so no more
/// than `begun_a_second` begin at once.
async fn seat_in_turns(load: &mut Load, rooms: &mut Vec<Room>, rate: usize, begun_a_second: usize) {
    // Each turn's games begin within one interval between moves, so the turns are small when that is short.
    let at_a_time = (begun_a_second * rooms.len() / rate).min(CROWD / 2);
    let rate_of_a_turn = (rate * at_a_time) as f64 / rooms.len() as f64;
    while !rooms.is_empty() {
        load.seat(rooms.split_off(rooms.len().saturating_sub(at_a_time)), &tic_tac_toe(), Some(rate_of_a_turn));
        sample(load, (at_a_time / begun_a_second) as u64, 1).await;
    }
}

/// Repeating a move brings the same reply and appends nothing, which times the reply apart from the move.
pub async fn long_game(server: Deployment) {
    let board = game_type("mnk-25x25-25");
    let scripts = Scripts::new(&board);
    let mut ages = Vec::new();
    for first in [LONG_GAME - STRETCH, 0] {
        let mut rooms = server.venue.rooms(board.name(), LONG_GAMES, LONG_GAMES).await.unwrap();
        start_all(&mut rooms).await;
        play_all(&mut rooms, &scripts, 0..first).await;
        ages.push((first, rooms, [0.0; 2]));
    }
    // Early and late take turns, so that a drift in the machine's speed falls on both.
    for done in (0..STRETCH).step_by(TURN) {
        for (first, rooms, costs) in &mut ages {
            let moves = *first + done..*first + done + TURN;
            let repeats = [moves.end - 1; TURN].into_iter();
            costs[0] += play_all(rooms, &scripts, moves).await.server;
            costs[1] += play_all(rooms, &scripts, repeats).await.server;
        }
    }
    for (first, _, costs) in ages {
        let ([new, repeated], last) = (costs.map(|cost| cost / (STRETCH / TURN) as f64), first + STRETCH);
        let rest = new - repeated;
        println!("moves {} to {last}: {new:.0} µs of CPU, {repeated:.0} when repeated, {rest:.0} apart", first + 1);
    }
}

pub async fn spectators(server: Deployment) {
    let (mut load, board) = (Load::default(), game_type("gomoku"));
    let mut rooms = server.venue.rooms(board.name(), 1, 1).await.unwrap();
    server.venue.add_spectators(&load, &mut rooms[0], CROWD).await.unwrap();
    load.seat(rooms, &Scripts::new(&board), Some(2.0));
    // The crowd takes its seats during the warm-up, and then gets the moves that fell due meanwhile.
    println!("{}", sample(&load, 12, 15).await.0);
}
