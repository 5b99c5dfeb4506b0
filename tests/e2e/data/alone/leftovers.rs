//! The hidden copies that killed backups and restores leave.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Child, Stdio};

use crate::data::{Home, names_in};
use crate::harness::until;

fn hidden_in(folder: &Path) -> Vec<String> {
    names_in(folder).into_iter().filter(|name| name.starts_with('.')).collect()
}

/// A command that is killed when this is dropped.
struct Running(Child);

impl Running {
    fn start(home: &Home, arguments: &str) -> Self {
        let mut command = home.command(arguments);
        Self(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Returns the folder that holds the copy.
async fn await_copy_in(folder: &Path) -> String {
    let has_copy = |name: &String| folder.join(name).join("turnhall.db").exists();
    crate::harness::eventually("a copy", async || hidden_in(folder).into_iter().find(has_copy)).await
}

/// With a backup that is larger than a pipe's buffer.
async fn large_home() -> Home {
    let home = Home::new();
    home.serve().await.terminate().await;
    home.change(&["CREATE TABLE ballast AS SELECT randomblob(2000000) AS bytes"]).await;
    home
}

#[tokio::test]
async fn a_killed_backups_copy_is_removed_by_the_next_backup_or_start_wherever_it_is() {
    let home = large_home().await;
    let place = home.path("monday");
    fs::create_dir(&place).unwrap();
    let kill_a_backup = async || {
        while hidden_in(&place).is_empty() {
            let _ = fs::remove_file(place.join("saved"));
            let _backup = Running::start(&home, "backup monday/saved");
            let has_copy = |name: &String| place.join(name).join("turnhall.db").exists();
            until("a copy", async || hidden_in(&place).iter().any(has_copy) || place.join("saved").exists()).await;
        }
    };
    let is_clean = || hidden_in(&place).is_empty() && hidden_in(&home.data_dir()).is_empty();

    kill_a_backup().await;
    home.run("backup tuesday").await;
    assert!(is_clean());

    kill_a_backup().await;
    let _deployment = home.serve().await;
    until("the sweep", async || is_clean()).await;

    // As 0.1.0 left it.
    fs::create_dir(place.join(".turnhall-backup-AbCdEf")).unwrap();
    fs::write(place.join(".turnhall-backup-AbCdEf/turnhall.db"), "a copy").unwrap();
    home.run("backup monday/saved --replace").await;
    assert!(is_clean());
}

#[tokio::test]
async fn a_running_backups_copy_is_left_alone() {
    let home = large_home().await;
    let mut stalled = Running::start(&home, "backup -");
    let scratch = await_copy_in(&home.data_dir()).await;
    home.run("backup saved").await;
    assert!(home.data_dir().join(scratch).join("turnhall.db").exists());
    std::io::copy(&mut stalled.0.stdout.take().unwrap(), &mut std::io::sink()).unwrap();
    assert!(stalled.0.wait().unwrap().success());
    assert_eq!(hidden_in(&home.data_dir()), [""; 0]);
}

#[tokio::test]
async fn a_killed_restores_copy_is_removed_by_the_next_start() {
    let home = large_home().await;
    home.run("backup saved").await;
    let backup = fs::read(home.path("saved")).unwrap();
    let mut restore = Running::start(&home, "restore - --replace");
    restore.0.stdin.as_mut().unwrap().write_all(&backup[..backup.len() / 2]).unwrap();
    await_copy_in(&home.data_dir()).await;
    drop(restore);

    let _deployment = home.serve().await;
    until("the sweep", async || hidden_in(&home.data_dir()).is_empty()).await;
}
