//! Turnhall's bots as engines for other programs: UCI for chess, and Gomocup for gomoku. This crate is internal to
//! Turnhall.

mod about;
mod gomocup;
mod lines;
mod point;
#[cfg(test)]
mod tests;
mod uci;

use std::io::{self, BufRead, ErrorKind, Write};
use std::process::ExitCode;

pub use lines::{Line, lines};
pub use point::Point;

/// The subcommands that this crate adds to a program.
#[derive(clap::Subcommand)]
pub enum EngineCommand {
    /// Be a chess engine for any program that speaks UCI
    Uci(uci::Options),
    /// Be a gomoku engine for any program that speaks Gomocup's protocol
    Gomocup(gomocup::Options),
}

impl EngineCommand {
    /// Runs on the process's standard streams.
    pub fn run(self) -> ExitCode {
        match self.serve(io::stdin().lock(), io::stdout()) {
            // A broken pipe only means that the other program has gone.
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                let _ = writeln!(io::stderr(), "error: {error}");
                ExitCode::FAILURE
            }
            _ => ExitCode::SUCCESS,
        }
    }

    /// Answers the commands of `input` until it ends, or one of them says to.
    pub fn serve(&self, input: impl BufRead, output: impl Write + Send) -> io::Result<()> {
        match self {
            Self::Uci(options) => uci::serve(options, input, output),
            Self::Gomocup(options) => gomocup::serve(options, input, output),
        }
    }
}
