//! An operator's work on the data: migrations, backups, restores, the move to PostgreSQL, and retention.

mod alone;
mod cluster;
mod scenarios;
mod world;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;
use turnhall_store::{Database, sql};

use crate::harness::{Deployment, server_command, soon};

const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// A deployment, with the way in which its operator backs it up and restores it.
trait Site {
    fn deployment(&self) -> &Deployment;
    async fn back_up(&self);
    async fn restore(&mut self);
}

/// A working directory for the commands, with the default data folder in it.
struct Home(TempDir);

impl Home {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn data_dir(&self) -> PathBuf {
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
    async fn run(&self, arguments: &str) -> String {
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

    async fn database(&self) -> Database {
        Database::sqlite(&self.data_dir().join("turnhall.db")).await.unwrap()
    }
}

async fn output(command: Command) -> Output {
    let mut command = tokio::process::Command::from(command);
    soon("a command to end", command.kill_on_drop(true).output()).await.unwrap()
}

async fn success(command: Command) -> String {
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
