//! Makes the numbers and opening books of Turnhall's bots from their own games. Every run is seeded and counts nodes,
//! not time, so it repeats exactly.

mod adam;
mod chess;
mod chess_book;
mod chess_games;
mod chess_network;
mod chess_tune;
mod files;
mod grid;
mod grid_book;
mod grid_games;
mod grid_tune;
mod held_out;

use std::process::ExitCode;

use clap::Parser;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Parser)]
#[command(about)]
enum Command {
    /// Play the chess engine against itself, and write the positions to tune on
    ChessGames(chess_games::Options),
    /// Fit the chess evaluation to those games, and write the source file of its weights
    ChessTune(chess_tune::Options),
    /// Train the network that is added to that evaluation, and write its file
    ChessNetwork(chess_network::Options),
    /// Search the likeliest chess openings, and write the book
    ChessBook(chess_book::Options),
    /// Play the grid search against itself at gomoku, and write the games to tune on
    GridGames(grid_games::Options),
    /// Fit the grid evaluation and move order to those games, and write the source file of their weights
    GridTune(grid_tune::Options),
    /// Search the likeliest openings of some grids, and write the book
    GridBook(grid_book::Options),
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::ChessGames(options) => chess_games::run(&options),
        Command::ChessTune(options) => chess_tune::run(&options),
        Command::ChessNetwork(options) => chess_network::run(&options),
        Command::ChessBook(options) => chess_book::run(&options),
        Command::GridGames(options) => grid_games::run(&options),
        Command::GridTune(options) => grid_tune::run(&options),
        Command::GridBook(options) => grid_book::run(&options),
    };
    result.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
