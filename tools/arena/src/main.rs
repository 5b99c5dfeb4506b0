//! Measures Turnhall's bots against each other, against outside engines and on test positions.

mod adjudication;
mod boards;
mod contest;
mod elo;
mod files;
mod game;
mod hearts;
mod jobs;
mod openings;
mod player;
mod puzzles;
mod referee;
mod report;
mod tactics;
mod turn;

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;
use turnhall_domain::game_type::GameType;
use turnhall_domain::registry::{Registry, UnknownGameType};
use turnhall_engine::EngineCommand;

/// Every error here ends as a message.
type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Measures Turnhall's bots.
///
/// A PLAYER is a level (easy, novice, medium, advanced, hard or a number), mcts, uci:COMMAND[,OPTION=VALUE…] or
/// gomocup:COMMAND[,KEY=VALUE…].
#[derive(Parser)]
#[command(name = "turnhall-arena", version)]
enum Command {
    /// Play each opening from every seat, and report the score and the difference in Elo
    Match(Box<contest::Options>),
    /// Count the chess positions of an EPD file in which the best move is found
    Tactics(tactics::Options),
    /// Play out won gomoku positions against a defender, and count the wins
    Puzzles(puzzles::Options),
    /// Check that no result on a solved board is worse than the board's value
    Boards(boards::Options),
    /// Play Hearts against OpenSpiel or another level, or check its rules against OpenSpiel's
    Hearts(hearts::Options),
    #[command(flatten)]
    Engine(EngineCommand),
}

fn main() -> ExitCode {
    let report = match Command::parse() {
        Command::Match(options) => contest::run(&options),
        Command::Tactics(options) => tactics::run(&options),
        Command::Puzzles(options) => puzzles::run(&options),
        Command::Boards(options) => boards::run(&options),
        Command::Hearts(options) => hearts::run(&options),
        Command::Engine(command) => return command.run(),
    };
    match report.and_then(|lines| Ok(writeln!(std::io::stdout(), "{}", lines.join("\n"))?)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            tell(&format!("error: {error}"));
            ExitCode::FAILURE
        }
    }
}

/// Writes to standard error, which nobody need be reading.
fn tell(line: &str) {
    let _ = writeln!(std::io::stderr(), "{line}");
}

fn game_type(name: &str) -> std::result::Result<GameType, UnknownGameType> {
    Registry::standard().resolve(name)
}
