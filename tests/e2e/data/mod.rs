//! An operator's work on the data: migrations, backups, restores, the move to PostgreSQL, and retention.

mod alone;
mod cluster;
mod scenarios;
pub mod world;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;
use turnhall_store::{Database, sql};
use turnhall_testkit::Postgres;

use crate::harness::{Deployment, SERVER, server_command, soon, turnhall_free, until};

const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// A deployment, with the way in which its operator backs it up and restores it.
trait Site {
    fn deployment(&self) -> &Deployment;
    async fn back_up(&self);
    async fn restore(&mut self);
}

/// A working directory for the commands, with the default data folder in it.
pub struct Home(TempDir);

impl Home {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn data_dir(&self) -> PathBuf {
        self.path("turnhall-data")
    }

    async fn serve(&self) -> Deployment {
        Deployment::alone(&format!("--data-dir {}", self.data_dir().display())).await
    }

    /// `arguments` are separated by spaces.
    fn command(&self, arguments: &str) -> Command {
        let mut command = server_command();
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command
    }

    /// Returns what it prints.
    pub async fn run(&self, arguments: &str) -> String {
        success(self.command(arguments)).await
    }

    /// Returns what it says as it fails.
    async fn refusal(&self, arguments: &str) -> String {
        failure(self.command(arguments)).await
    }

    /// Runs statements on the folder's database.
    async fn change(&self, statements: &[&'static str]) {
        let database = self.database().await;
        for statement in statements {
            database.execute(sql!(statement)).await.unwrap();
        }
        database.close().await;
    }

    /// Waits until the services have told one another everything.
    pub async fn await_deliveries(&self) {
        const UNDELIVERED: &str = "SELECT 1 FROM game_outbox UNION SELECT 1 FROM tournament_outbox \
                                   UNION SELECT 1 FROM account_outbox UNION SELECT 1 FROM matchmaking_outbox";
        let database = self.database().await;
        until("every notice", async || database.fetch::<(i64,)>(sql!(UNDELIVERED)).await.unwrap().is_empty()).await;
        database.close().await;
    }

    async fn database(&self) -> Database {
        Database::sqlite(&self.data_dir().join("turnhall.db")).await.unwrap()
    }
}

/// A script that finds `turnhall`, and whose PostgreSQL tools reach this server.
pub fn bash(postgres: &Postgres, home: &Home, script: &str) -> Command {
    let mut bash = turnhall_free("bash");
    bash.args(["-e", "-o", "pipefail", "-c", &format!("turnhall() {{ '{SERVER}' \"$@\"; }}\n{script}")])
        .current_dir(home.path(""));
    // `pg_dump` refuses a server that is newer than itself.
    if let Ok(programs) = std::env::var("TURNHALL_TEST_POSTGRES") {
        bash.env("PATH", format!("{programs}:{}", std::env::var("PATH").unwrap()));
    }
    bash.env("PGHOST", "127.0.0.1").env("PGPORT", postgres.address().port().to_string()).env("PGUSER", "turnhall");
    bash
}

async fn output(command: Command) -> Output {
    let mut command = tokio::process::Command::from(command);
    soon("a command to end", command.kill_on_drop(true).output()).await.unwrap()
}

pub async fn success(command: Command) -> String {
    let output = output(command).await;
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

async fn failure(command: Command) -> String {
    let output = output(command).await;
    assert!(output.status.code() == Some(1) && output.stdout.is_empty(), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

/// The names in a folder, in order.
fn names_in(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        folder.read_dir().unwrap().map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[track_caller]
fn assert_says(said: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| said.contains(part)), "expected {parts:?} in: {said}");
}
