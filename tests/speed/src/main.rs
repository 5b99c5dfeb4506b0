//! Measures Turnhall against its peers and its targets, on servers that it starts. `docs/performance.md` has the method.

#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod compare;
mod deployment;
mod measures;
mod peers;
mod sample;
mod usage;

use std::path::PathBuf;

use clap::Parser;

// As in `turnhall bench`. The generator's time comes out of the server's, whichever server that is.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
struct CommandLine {
    /// The server under test
    #[arg(long, env = "TURNHALL_BIN", global = true, default_value = "target/release/turnhall")]
    binary: PathBuf,
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Run Turnhall, Colyseus and boardgame.io in turn, on the same work
    Compare(compare::Options),
    /// Measure Turnhall against its targets
    Measure(measures::Options),
}

// One thread, which leaves the most to the server.
#[tokio::main(flavor = "current_thread")]
async fn main() {
    let CommandLine { binary, command } = CommandLine::parse();
    let binary = binary.canonicalize().expect("a built server");
    match command {
        Command::Compare(options) => compare::run(&binary, options).await,
        Command::Measure(options) => measures::run(&binary, options).await,
    }
}
