//! `turnhall game`: the commands of a script's author, and of the operator who publishes it.

mod dev;
mod rehearsal;
mod scaffold;
mod workbench;

use std::path::{Path, PathBuf};

use clap::Subcommand;
use turnhall_domain::registry::Registry;
use turnhall_script::{Effort, Pool, Report, Script};
use turnhall_sdk::v1;

use crate::StartError;
use crate::access::{Access, Connection};
use crate::output::{failure_in_lines, print, time};

#[derive(Subcommand)]
pub enum GameCommand {
    /// Make a folder with a small game to start from
    New {
        /// The game type's name in kebab-case, which is the folder's too
        name: String,
    },
    /// Play random games of a script, and report the first fault
    Check {
        /// A folder that has a rules.js, or a script's file
        path: PathBuf,
    },
    /// Serve a script with a workbench, and reload it whenever it is saved
    Dev(dev::Dev),
    /// Check a script, and give it to a running server's new games
    Publish {
        /// A folder that has a rules.js, or a script's file
        path: PathBuf,
        #[command(flatten)]
        access: Access,
    },
    /// List the versions that a server has
    Versions {
        /// Only those of this game type
        name: Option<String>,
        #[command(flatten)]
        access: Access,
    },
    /// Give new games a version that was published before, or bring a retired game type back
    Activate {
        /// The game type
        name: String,
        /// The version [default: the one that was active last]
        #[arg(value_parser = clap::value_parser!(u32).range(1..), value_name = "VERSION")]
        rules_version: Option<u32>,
        #[command(flatten)]
        access: Access,
    },
    /// Stop new games of a game type. Its running games go on, and its stored games stay
    Retire {
        /// The game type
        name: String,
        #[command(flatten)]
        access: Access,
    },
}

impl GameCommand {
    /// Whether Ctrl-C is its usual end.
    pub fn is_endless(&self) -> bool {
        matches!(self, Self::Dev(_))
    }

    pub async fn run(self, registry: Registry) -> Result<(), StartError> {
        match self {
            Self::New { name } => scaffold::create(&name, &registry),
            Self::Check { path } => {
                let (_, report) = check(&path, &registry, Effort::THOROUGH).await?;
                summary(&report).iter().try_for_each(|line| print(line))
            }
            Self::Dev(dev) => dev.run(registry).await,
            Self::Publish { path, access } => {
                // The server checks too, but does not know what the file is called.
                let (script, report) = check(&path, &registry, Effort::BRIEF).await?;
                access.run(async |server| announce(publish(server, &script).await?)).await?;
                notes(&report).try_for_each(print)
            }
            Self::Versions { name, access } => {
                access.run(async |server| list(server, name.unwrap_or_default()).await).await
            }
            Self::Activate { name, rules_version, access } => {
                let rules_version = rules_version.unwrap_or(0);
                let request = v1::ActivateGameTypeRequest { name, rules_version, ..Default::default() };
                access.run(async |server| announce(server.call(request).await?.version.unwrap_or_default())).await
            }
            Self::Retire { name, access } => {
                let request = v1::RetireGameTypeRequest { name: name.clone(), ..Default::default() };
                access.run(async |server| server.call(request).await.map(drop)).await?;
                print(&format!(
                    "Retired {name}. Its running games go on; `turnhall game activate {name}` brings it back."
                ))
            }
        }
    }
}

async fn check(path: &Path, registry: &Registry, effort: Effort) -> Result<(Script, Report), StartError> {
    let script = Script::read(path).map_err(failure_in_lines)?;
    let report = turnhall_script::check(&Pool::default(), &script, registry, effort).await;
    Ok((script, report.map_err(failure_in_lines)?))
}

fn summary(report: &Report) -> Vec<String> {
    let Report { manifest, games, finished_games, moves, .. } = report;
    let checked = match manifest.free_form_moves {
        true => "only its set-up was checked".to_owned(),
        false => format!("{moves} moves in {games} random games"),
    };
    let endless = "No game came to an end in random play. Make sure that `outcome` can give a result.";
    let notes = (*games > 0 && *finished_games == 0).then_some(endless).into_iter().chain(notes(report));
    std::iter::once(format!("{} passed: {checked}.", manifest.name)).chain(notes.map(str::to_owned)).collect()
}

/// What its author may not expect of a script.
fn notes(Report { manifest, can_sample, changes_variables, .. }: &Report) -> impl Iterator<Item = &'static str> {
    let notes = [
        (manifest.free_form_moves, "It has no `legalMoves`, so it has no bots."),
        (!manifest.free_form_moves && !can_sample, "It has no `sample`, so its bots move at random."),
        (!manifest.has_secrets, "It has no `view`, so everyone sees the whole state."),
        (
            *changes_variables,
            "It changes a variable outside `state`, such as a cache. So it is loaded afresh for each call, which is slow.",
        ),
    ];
    notes.into_iter().filter(|(holds, _)| *holds).map(|(_, note)| note)
}

async fn publish(server: &Connection, script: &Script) -> Result<v1::GameTypeVersion, StartError> {
    let (source, board) = (script.source.to_string(), script.board.to_string());
    Ok(server
        .call(v1::PublishGameTypeRequest { source, board, ..Default::default() })
        .await?
        .version
        .unwrap_or_default())
}

fn announce(version: v1::GameTypeVersion) -> Result<(), StartError> {
    print(&format!("New games of {} get version {}.", version.name, version.rules_version))
}

async fn list(server: &Connection, name: String) -> Result<(), StartError> {
    let line = |[version, status, published, hash, name]: [&str; 5]| {
        print(&format!("{version:>7}  {status:7}  {published:20}  {hash:12.12}  {name}"))
    };
    let mut request = v1::ListGameTypeVersionsRequest { name, ..Default::default() };
    loop {
        let page = server.call(request.clone()).await?;
        match (request.page_token.is_empty(), page.versions.is_empty()) {
            (true, true) => return print("No such script has been published."),
            (true, false) => line(["VERSION", "STATUS", "PUBLISHED", "HASH", "NAME"])?,
            _ => {}
        }
        for it in page.versions {
            let status = match (it.active, it.retired) {
                (true, true) => "retired",
                (true, false) => "active",
                (false, _) => "",
            };
            line([&it.rules_version.to_string(), status, &time(it.create_time), &it.hash, &it.name])?;
        }
        if page.next_page_token.is_empty() {
            return Ok(());
        }
        request.page_token = page.next_page_token;
    }
}
