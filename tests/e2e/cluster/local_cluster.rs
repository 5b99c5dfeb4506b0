//! `deploy/local-cluster`, as someone without Docker runs it.

use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};

use rustix::process::{Pid, Signal, kill_process, kill_process_group, test_kill_process_group};
use tempfile::{NamedTempFile, TempDir};
use turnhall_sdk::Client;

use super::{bots_move, bots_turn};
use crate::harness::{Player, SERVER, Table, eventually, result, turnhall_free};

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../deploy/local-cluster");

/// The script, in a process group of its own as in a terminal.
struct Run {
    script: Child,
    output: NamedTempFile,
}

impl Run {
    fn start(command: &mut Command) -> Self {
        let output = NamedTempFile::new().unwrap();
        let file = || output.as_file().try_clone().unwrap();
        Self {
            script: command.process_group(0).stdin(Stdio::null()).stdout(file()).stderr(file()).spawn().unwrap(),
            output,
        }
    }

    fn said(&self) -> String {
        std::fs::read_to_string(&self.output).unwrap()
    }

    fn id(&self) -> Pid {
        Pid::from_child(&self.script)
    }

    async fn client(&mut self) -> Client {
        let address = eventually("the cluster's address", async || {
            assert_eq!(self.script.try_wait().unwrap(), None, "{}", self.said());
            self.said().split_whitespace().find(|word| word.starts_with("http://")).map(str::to_owned)
        });
        Client::connect(address.await).await.unwrap()
    }

    /// Waits for the script's end, after which nothing that it started may be running.
    async fn end(&mut self) -> ExitStatus {
        let status = eventually("the script to end", async || self.script.try_wait().unwrap()).await;
        assert!(test_kill_process_group(self.id()).is_err(), "something is still running:\n{}", self.said());
        status
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        if let Ok(None) = self.script.try_wait() {
            let _ = kill_process(self.id(), Signal::TERM);
            let _ = self.script.wait();
        }
    }
}

fn script(listen: &str, temporary_files: &Path) -> Command {
    // Tests that run as a background job inherit an ignored SIGINT, which a script cannot trap.
    let mut command = turnhall_free("/usr/bin/env");
    command.args(["--default-signal=INT", SCRIPT, "--listen", listen, "--binary", SERVER]);
    command.env("TMPDIR", temporary_files);
    command
}

/// A folder that the user who runs PostgreSQL can pass through.
fn open_folder() -> TempDir {
    tempfile::Builder::new().permissions(PermissionsExt::from_mode(0o755)).tempdir().unwrap()
}

#[tokio::test]
async fn it_serves_games_until_it_is_interrupted_and_leaves_nothing_behind() {
    let folder = open_folder();
    let mut run = Run::start(&mut script("127.0.0.1:0", folder.path()));
    let client = run.client().await;
    let players = [Player::sign_in(client.with_session(None)).await, Player::sign_in(client).await];
    let table = Table::between(players, "tic-tac-toe").await;
    assert_eq!(result(&table.play("a1 a2 b1 b2 c1").await), (&[1.0, 0.0][..], "line"));
    let winner = &table.players[0];
    assert_eq!(winner.first_rating().await.rating, 1520);
    bots_move(winner, &bots_turn(winner, "easy").await).await;

    kill_process_group(run.id(), Signal::INT).unwrap();
    assert!(run.end().await.success(), "{}", run.said());
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[tokio::test]
async fn a_data_directory_keeps_games_and_tokens_and_serves_one_cluster_at_a_time() {
    let folder = open_folder();
    let start = || {
        let mut command = script("127.0.0.1:0", folder.path());
        Run::start(command.args(["--replicas", "1", "--data-dir", "my data"]).current_dir(&folder))
    };
    let mut first = start();
    let player = Player::sign_in(first.client().await).await;
    let game = player.play(player.practice("chess", "").await, "e4").await;
    let mut rival = start();
    assert!(!rival.end().await.success() && rival.said().contains("another cluster"), "{}", rival.said());
    kill_process(first.id(), Signal::TERM).unwrap();
    assert!(first.end().await.success(), "{}", first.said());

    let mut second = start();
    let player = Player { client: second.client().await.with_session(player.client.session()), ..player };
    assert_eq!(player.play(game, "e5").await.moves, ["e2e4", "e7e5"]);
}

#[tokio::test]
async fn it_says_what_is_missing_or_wrong_and_leaves_nothing_running() {
    let (folder, busy) = (open_folder(), TcpListener::bind("127.0.0.1:0").unwrap());
    let with = |arguments: &[&str]| {
        let mut command = script("127.0.0.1:0", folder.path());
        command.args(arguments);
        command
    };
    // The script's first line looks for bash on the path.
    let only_bash = TempDir::new().unwrap();
    std::os::unix::fs::symlink("/bin/bash", only_bash.path().join("bash")).unwrap();
    let mut bare = with(&[]);
    bare.env("PATH", only_bash.path());
    for (mut command, cause) in [
        (bare, "redis-server"),
        (turnhall_free(SCRIPT), "--listen"),
        (with(&["--replicas", "none"]), "--replicas"),
        (with(&["--binary", "/no/such/program"]), "--binary"),
        (with(&["--data-dir"]), "--data-dir"),
        (with(&["--listen", &busy.local_addr().unwrap().to_string(), "--replicas", "1"]), "in use"),
    ] {
        let mut run = Run::start(&mut command);
        assert!(!run.end().await.success() && run.said().contains(cause), "{cause}: {}", run.said());
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
