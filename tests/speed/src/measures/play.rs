//! The measures that only play.

use turnhall_bench::{Load, Scripts};

use crate::deployment::Deployment;
use crate::sample::{Cost, game_type, play_all, sample, start_all, tic_tac_toe};

const CROWD: usize = 5000;

pub async fn latency(server: Deployment) {
    let (mut load, rooms) = (Load::default(), server.rooms(CROWD).await);
    load.seat(rooms, &tic_tac_toe(), Some(1000.0));
    // Enough to keep every search thread busy. They come once the games have begun.
    let cores = std::thread::available_parallelism().unwrap().get();
    sample(&load, 10, 1).await;
    server.venue.add_bot_games(&mut load, &game_type("gomoku"), "hard", 2 * cores).await.unwrap();
    println!("{}", sample(&load, 4, 20).await.0);
}

/// All on 10,000 connections.
pub async fn many_games(server: Deployment, games: usize, rate: usize) {
    let mut load = Load::default();
    let mut rooms = server.venue.rooms(&game_type("tic-tac-toe"), games, CROWD).await.unwrap();
    // In turns, since beginning a game with its head start is five times the work of a move.
    while !rooms.is_empty() {
        load.seat(rooms.split_off(rooms.len() - CROWD), &tic_tac_toe(), Some((rate * CROWD / games) as f64));
        sample(&load, 5, 1).await;
    }
    let (_, Cost { moves_per_second, server, memory, .. }) = sample(&load, (games / rate).max(5) as u64, 10).await;
    println!("{games} games at {moves_per_second:.0} moves/s: {server:.0} µs of CPU a move, {memory:.0} MB");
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
