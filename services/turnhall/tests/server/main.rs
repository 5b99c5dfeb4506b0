//! The real `turnhall` program as a server, and the pages that describe it.

#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod bench;
mod game;
mod manual;
mod program;
mod readme;
mod settings;
mod start;

use std::path::Path;
use std::process::{Output, Stdio};
use std::time::Duration;

use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

/// It tells a hang from a slow machine, and measures nothing.
const PATIENCE: Duration = Duration::from_secs(60);

/// A bare `turnhall` in a folder of its own, on a free port. Dropping it kills it.
struct Running {
    _process: Child,
    address: String,
    banner: String,
    folder: TempDir,
}

impl Running {
    async fn start() -> Self {
        Self::start_with(&[]).await
    }

    async fn start_with(flags: &[&str]) -> Self {
        let folder = TempDir::new().unwrap();
        let mut command = turnhall(folder.path());
        command.args(flags);
        let mut process = command.env("TURNHALL_LISTEN", "127.0.0.1:0").stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, mut banner) = (BufReader::new(process.stdout.take().unwrap()), String::new());
        while !banner.contains("Ctrl-C") {
            let read = tokio::time::timeout(PATIENCE, output.read_line(&mut banner)).await.expect("a banner");
            assert_ne!(read.unwrap(), 0, "the server ended after {banner:?}");
        }
        let address = banner.lines().next().unwrap().split_once("http://").expect("an address").1.to_owned();
        Self { _process: process, address, banner, folder }
    }
}

/// The program, untouched by the settings of whoever runs the tests.
fn turnhall(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_turnhall"));
    command.env_clear().current_dir(folder).stdin(Stdio::null()).kill_on_drop(true);
    command
}

async fn output_of(command: &mut Command) -> Output {
    tokio::time::timeout(PATIENCE, command.kill_on_drop(true).output()).await.expect("the command to end").unwrap()
}

/// Runs shell commands that must all succeed, and returns what they print.
async fn shell(script: &str) -> String {
    let mut bash = Command::new("bash");
    let output = output_of(bash.args(["-e", "-o", "pipefail", "-c", script]).env("no_proxy", "127.0.0.1")).await;
    assert!(output.status.success(), "{script}\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// A file of the repository, by its path from the top.
fn page(path: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)).expect(path)
}
