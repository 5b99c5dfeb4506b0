//! `turnhall game dev`: a throwaway server that publishes a script whenever it is saved.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use turnhall_domain::registry::Registry;
use turnhall_runtime::auth::random_text;
use turnhall_runtime::telemetry::logs::{self, Format};
use turnhall_script::{CONSOLE_TARGET, Effort, Script, ScriptError};
use turnhall_sdk::v1;

use super::workbench::Workbench;
use crate::access::Connection;
use crate::output::{failure, failure_in_lines, print};
use crate::{Server, StartError};

/// Reading the files this often needs nothing of the file system, and so works in a container or on a share too.
const POLL_PAUSE: Duration = Duration::from_millis(50);

#[derive(Args)]
pub struct Dev {
    /// A folder that has a rules.js, or a script's file
    path: PathBuf,
    /// The address to serve on
    #[arg(long, default_value = "127.0.0.1:8080", value_name = "ADDRESS")]
    listen: SocketAddr,
    /// Do not open the workbench in a browser
    #[arg(long)]
    no_open: bool,
}

type Saved = Result<Script, ScriptError>;

struct Session {
    path: PathBuf,
    registry: Registry,
    workbench: Workbench,
    server: Connection,
    /// The game type that was published last.
    name: Option<String>,
}

impl Dev {
    pub async fn run(self, registry: Registry) -> Result<(), StartError> {
        let mut saved = Ok(Script::read(&self.path).map_err(failure_in_lines)?);
        logs::start(Format::Text, &[CONSOLE_TARGET]);
        let (data, key) = (tempfile::tempdir().map_err(failure)?, random_text().map_err(failure)?);
        let (mut builder, workbench) = (Server::builder(), Workbench::default());
        (builder.registry, builder.workbench) = (Ok(registry.clone()), Some(workbench.routes()));
        let builder = builder.listen(self.listen).data_dir(&data).setting("admin-key", &key);
        let server = builder.setting("rate-limits", "off").start().await?;

        let site = format!("http://{}", server.local_address());
        let connection = Connection::open(&site, &key).await?;
        let mut session = Session { path: self.path, registry, workbench, server: connection, name: None };
        let mut is_live = session.reload(&saved).await?;
        print(&format!("The site is at {site}"))?;
        print(&format!("The workbench is at {site}/workbench"))?;
        if !self.no_open {
            // The address has been printed for those who have no browser here.
            let _ = open::that_detached(format!("{site}/workbench"));
        }
        loop {
            let checking = async {
                session.check_further(saved.as_ref().ok().filter(|_| is_live)).await;
                std::future::pending().await
            };
            saved = tokio::select! {
                changed = session.next_save(&saved) => changed,
                never = checking => never,
            };
            is_live = session.reload(&saved).await?;
        }
    }
}

impl Session {
    /// Returns whether new games now get it.
    async fn reload(&mut self, saved: &Saved) -> Result<bool, StartError> {
        let published = match saved {
            Ok(script) => self.publish(script).await,
            Err(error) => Err(failure_in_lines(error)),
        };
        self.workbench.show(saved.as_ref().ok(), published.as_ref().err().map(StartError::to_string)).await;
        let version = match published {
            Ok(version) => version,
            Err(problem) => {
                eprintln!("error: {problem}");
                return Ok(false);
            }
        };
        if let Some(name) = self.name.replace(version.name.clone()).filter(|earlier| *earlier != version.name) {
            self.server.call(v1::RetireGameTypeRequest { name, ..Default::default() }).await?;
        }
        super::announce(version).map(|()| true)
    }

    async fn publish(&self, script: &Script) -> Result<v1::GameTypeVersion, StartError> {
        self.check(script, Effort::BRIEF).await?;
        super::publish(&self.server, script).await
    }

    async fn check(&self, script: &Script, effort: Effort) -> Result<(), StartError> {
        turnhall_script::check(self.workbench.pool(), script, &self.registry, effort)
            .await
            .map(drop)
            .map_err(failure_in_lines)
    }

    /// Finds the rarer faults that publishing would, while the author is already playing.
    async fn check_further(&self, script: Option<&Script>) {
        if let Some(script) = script
            && let Err(problem) = self.check(script, Effort::USUAL).await
        {
            eprintln!("error: {problem}");
            self.workbench.show(None, Some(problem.to_string())).await;
        }
    }

    /// Waits until two readings agree, since an editor may empty a file before it writes it.
    async fn next_save(&self, known: &Saved) -> Saved {
        let mut previous = known.clone();
        loop {
            tokio::time::sleep(POLL_PAUSE).await;
            let read = Script::read(&self.path);
            if read != *known && read == previous {
                return read;
            }
            previous = read;
        }
    }
}
