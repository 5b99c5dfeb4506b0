//! One seed: a workload, its faults, and the verdict.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use tokio::task::{JoinSet, block_in_place};
use tokio::time::sleep;

use super::schedule::{self, Round};
use super::{Injection, Kind};
use crate::rig::{Rig, Setup};
use turnhall_proof::checker::{self, Demands};
use turnhall_proof::history::{self, Fault};
use turnhall_proof::workload::{self, Plan, Workload};

/// Once the faults are mended, this tells a stall from a slow machine.
const PATIENCE: Duration = Duration::from_secs(90);
/// Play has resumed after this many moves for each table.
const MOVES_BETWEEN_ROUNDS: u64 = 4;

/// How long and how busy each seed's run is.
#[derive(Clone, clap::Args)]
pub struct Options {
    /// The rounds of faults after the opening outage, each of one to three faults
    #[arg(long, default_value_t = 12, value_name = "N")]
    pub rounds: usize,
    /// More rounds follow until this many moves have been made
    #[arg(long, default_value_t = 5000, value_name = "N")]
    pub moves: u64,
    /// The games that are played at once, besides a tournament
    #[arg(long, default_value_t = 12, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    pub tables: u16,
    /// The mean pause before a move
    #[arg(long, default_value = "50ms", value_name = "TIME", value_parser = humantime::parse_duration)]
    pub pace: Duration,
    /// Only faults whose names hold this text, apart from the opening outage
    #[arg(long, value_name = "TEXT")]
    pub only: Option<String>,
    /// Leaves out the one fault that needs a mount namespace, and keeps the databases on the machine's disk
    #[arg(long)]
    pub without_full_disk: bool,
    /// Where the history and logs of a seed that fails are kept
    #[arg(long, env = "TURNHALL_TEST_EVIDENCE", default_value = "target/faults", value_name = "FOLDER")]
    pub evidence: PathBuf,
    /// Keeps them for a seed that passes too
    #[arg(long)]
    pub keep: bool,
}

impl Options {
    pub fn kinds(&self, cluster: bool) -> Vec<Kind> {
        let is_wanted = |kind: &Kind| self.only.as_ref().is_none_or(|text| kind.to_string().contains(text));
        let is_possible = |kind: &Kind| !(self.without_full_disk && *kind == Kind::FullDisk);
        Kind::all(cluster).into_iter().filter(is_wanted).filter(is_possible).collect()
    }
}

#[derive(Default)]
pub struct Outcome {
    /// How many there were of each kind.
    pub faults: BTreeMap<String, u64>,
    pub moves: u64,
    pub passed: bool,
    /// What was checked and found, and where the evidence is.
    pub report: String,
}

/// `name` is that of the folder for its evidence.
pub async fn run(name: &str, seed: u64, setup: Setup, options: &Options) -> Outcome {
    let setup = Setup { flags: workload::SERVER_FLAGS.join(" "), breakable: true, ..setup };
    let rig = Rig::start(&setup).await;
    let urls = rig.of_role("gateway").map(|gateway| gateway.url()).collect();
    let plan = Plan { tables: options.tables.into(), pace: options.pace, ..Plan::new(urls, seed) };
    let workload = match Workload::start(plan).await {
        Ok(workload) => Arc::new(workload),
        Err(cause) => return Outcome { report: format!("VIOLATION: {cause}\n"), ..Default::default() },
    };
    let mut trial = Trial { rig, workload, options, made: Vec::new(), violations: Vec::new() };

    let kinds = options.kinds(setup.cluster);
    for (number, round) in schedule::rounds(seed, setup.cluster, &kinds, options.rounds).enumerate() {
        let is_done = number > options.rounds && trial.workload.progress().moves >= options.moves;
        if is_done || !trial.violations.is_empty() {
            break;
        }
        trial.play(round).await;
    }
    trial.judge(&options.evidence.join(name)).await
}

struct Trial<'a> {
    rig: Arc<Rig>,
    workload: Arc<Workload>,
    options: &'a Options,
    made: Vec<(Kind, Fault)>,
    /// Those that no history shows.
    violations: Vec<String>,
}

impl Trial<'_> {
    async fn play(&mut self, Round { calm, faults }: Round) {
        let wanted = self.workload.progress().moves + MOVES_BETWEEN_ROUNDS * u64::from(self.options.tables);
        if !super::reaches(&self.workload, PATIENCE, |progress| progress.moves >= wanted).await {
            return self.violations.push(format!("play stalled for {PATIENCE:?} with no fault in force"));
        }
        sleep(calm).await;

        let mut injections = JoinSet::new();
        for planned in faults {
            let kind = planned.kind;
            let injection = Injection::make(self.rig.clone(), self.workload.clone(), planned);
            injections.spawn(async move { (kind, injection.await) });
        }
        while let Some(outcome) = injections.join_next().await {
            match outcome {
                Ok(made) => self.made.push(made),
                Err(error) => self.violations.push(format!("a fault could not be made or mended: {error}")),
            }
        }
        self.violations.extend(self.rig.casualties().await);
    }

    async fn judge(self, folder: &Path) -> Outcome {
        let Self { rig, workload, options, made, mut violations } = self;
        let history = Arc::into_inner(workload).expect("no fault in force").finish(PATIENCE).await;
        let checked = block_in_place(|| checker::check(&history, &Demands { moves: options.moves, outage: true }));
        violations.extend(rig.casualties().await);
        violations.sort();
        violations.dedup();

        let passed = checked.passed() && violations.is_empty();
        let mut outcome =
            Outcome { moves: checked.moves(), passed, report: format!("{checked}\n"), ..Default::default() };
        outcome.report.extend(violations.iter().map(|violation| format!("VIOLATION: {violation}\n")));
        made.iter().for_each(|(kind, _)| *outcome.faults.entry(kind.to_string()).or_default() += 1);
        if !passed || options.keep {
            let _ = std::fs::remove_dir_all(folder);
            let timeline: String = made.iter().map(|(_, fault)| describe(fault)).collect();
            let kept = (rig.keep_logs(folder).await)
                .and_then(|()| history.save(&folder.join("history")))
                .and_then(|()| std::fs::write(folder.join("faults.txt"), timeline))
                .and_then(|()| std::fs::write(folder.join("report.txt"), &outcome.report));
            outcome.report += &match kept {
                Ok(()) => format!("The history, the faults and the logs are in {}\n", folder.display()),
                Err(error) => format!("The evidence could not be kept in {}: {error}\n", folder.display()),
            };
        }
        outcome
    }
}

/// With its time as the logs write it.
fn describe(Fault { what, from, until, .. }: &Fault) -> String {
    let span = |time: history::Time| Duration::from_micros(time.unsigned_abs());
    let began = humantime::format_rfc3339_millis(std::time::UNIX_EPOCH + span(*from));
    format!("{began} for {:.1} s  {what}\n", span(until - from).as_secs_f64())
}
