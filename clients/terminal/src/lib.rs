//! Turnhall's terminal commands: `play`, `replay` and `perft`. This crate is internal to Turnhall.
//!
//! Drawing, reading input and parsing commands work on plain values, and know nothing of where a game is played.

mod board;
mod cards;
mod command;
mod error;
mod family;
mod files;
mod footer;
mod input;
mod look;
mod offline;
mod online;
mod options;
mod perft;
mod play;
mod replay;
mod screen;
mod time;
mod wording;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use turnhall_domain::registry::Registry;

use crate::error::Error;
use crate::screen::Screen;

/// The subcommands that this crate adds to the `turnhall` program.
#[derive(clap::Subcommand)]
pub enum TerminalCommand {
    /// Play in the terminal, against bots or other people, offline or on a server
    Play(Box<options::Options>),
    /// Show the games of a PGN file or a move list
    Replay(replay::Options),
    /// Count the move sequences of some length, to check a move generator
    Perft(perft::Options),
}

impl TerminalCommand {
    /// Runs on the process's standard streams, with the games of `registry`.
    pub fn run(self, registry: &Registry) -> ExitCode {
        let mut screen = Screen::stdout();
        let outcome = match self {
            Self::Play(options) => play::run(&options, registry, &mut screen).map(|()| ExitCode::SUCCESS),
            Self::Replay(options) => replay::run(&options, registry, &mut screen),
            Self::Perft(options) => perft::run(&options, registry, &mut screen).map(|()| ExitCode::SUCCESS),
        };
        match outcome {
            Ok(code) => code,
            // The reader has seen enough, as `head` has.
            Err(Error::Stream(error)) if error.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
            Err(error) => {
                let _ = writeln!(std::io::stderr(), "error: {}", wording::printable(&error.to_string()));
                ExitCode::FAILURE
            }
        }
    }
}
