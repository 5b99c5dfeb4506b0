//! The program behind `tests/faults`.

mod faults;
mod load;
mod rig;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use faults::campaign;
use load::{neighbours, overload, soak};
use rig::Setup;
use tokio::signal::unix::{SignalKind, signal};
use turnhall_proof::checker::{self, Demands};
use turnhall_proof::history::History;

/// Plays on real Turnhall processes through seeded faults, and checks what the clients saw.
/// Exits with 0 only if nothing was violated.
#[derive(Parser)]
#[command(name = "tests/faults", bin_name = "tests/faults")]
struct Arguments {
    /// The `turnhall` to test. Without it, tests/faults builds one
    #[arg(long, env = "TURNHALL_BIN", global = true, value_name = "PROGRAM")]
    binary: Option<PathBuf>,
    /// Two replicas of each role on PostgreSQL and Redis, in place of one server
    #[arg(long, global = true)]
    cluster: bool,
    /// Puts PgBouncer, in transaction mode, in front of each PostgreSQL server of a run with faults
    #[arg(long, requires = "cluster")]
    pooler: bool,
    #[command(flatten)]
    faults: campaign::Options,
    #[command(subcommand)]
    run: Option<Run>,
}

/// What to do in place of a run with faults.
#[derive(clap::Subcommand)]
enum Run {
    /// Offers ten times what a deployment on one core can take, and crowds it with slow readers
    Overload(overload::Options),
    /// Times ordinary players' moves, bots and matches beside each kind of greedy client
    Neighbours(neighbours::Options),
    /// Plays steadily for a long time, and checks that nothing grows
    Soak(soak::Options),
    /// Checks a history that was kept
    Check {
        history: PathBuf,
        /// Tells all that happened to this game, ticket or tournament instead
        #[arg(long, value_name = "ID")]
        story: Option<String>,
    },
}

fn main() -> ExitCode {
    match start(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(cause) => {
            eprintln!("tests/faults: {cause}");
            ExitCode::FAILURE
        }
    }
}

fn start(arguments: Arguments) -> Result<(), String> {
    let own_disks = arguments.run.is_none() && !arguments.faults.each.without_full_disk;
    if own_disks {
        rig::enter_mount_namespace()?;
    }
    // Dropping the runtime drops every task, and with them the processes and their folders.
    tokio::runtime::Runtime::new().map_err(|error| error.to_string())?.block_on(async {
        let listen = |kind| signal(kind).map_err(|error| error.to_string());
        let (mut interrupt, mut terminate) = (listen(SignalKind::interrupt())?, listen(SignalKind::terminate())?);
        tokio::select! {
            outcome = dispatch(arguments, own_disks) => outcome,
            _ = interrupt.recv() => Err("interrupted".to_owned()),
            _ = terminate.recv() => Err("terminated".to_owned()),
        }
    })
}

async fn dispatch(
    Arguments { binary, cluster, pooler, faults, run }: Arguments,
    own_disks: bool,
) -> Result<(), String> {
    let setup = || {
        let binary = binary.ok_or("name the program to test with --binary")?;
        let program = binary.canonicalize().map_err(|error| format!("--binary {}: {error}", binary.display()))?;
        Ok::<_, String>(Setup { program, cluster, pooler, flags: String::new(), breakable: false, own_disks })
    };
    match run {
        None => campaign::run(setup()?, faults).await,
        Some(Run::Overload(options)) => overload::run(setup()?, options).await,
        Some(Run::Neighbours(options)) => neighbours::run(setup()?, options).await,
        Some(Run::Soak(options)) => soak::run(setup()?, options).await,
        Some(Run::Check { history, story }) => check(history, story),
    }
}

fn check(file: PathBuf, story: Option<String>) -> Result<(), String> {
    let history = History::load(&file).map_err(|error| format!("{}: {error}", file.display()))?;
    if let Some(id) = story {
        println!("{}", history.story(&id));
        return Ok(());
    }
    let report = checker::check(&history, &Demands { moves: 0, outage: false });
    println!("{report}");
    if report.passed() { Ok(()) } else { Err("the history has violations".to_owned()) }
}
