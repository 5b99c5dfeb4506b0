//! The manual's examples, run as they are written. Those that need a cluster are run by the end-to-end tests.

use std::path::Path;

use serde_json::Value;
use tempfile::TempDir;

use crate::{Running, page, shell};

/// The first example on a page that has this text.
fn example(path: &str, text: &str) -> String {
    let page = page(path);
    let mut blocks = page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap().1);
    blocks.find(|block| block.contains(text)).expect(text).to_owned()
}

async fn run_in(folder: &Path, script: &str) -> String {
    let (program, folder) = (env!("CARGO_BIN_EXE_turnhall"), folder.display());
    shell(&format!("turnhall() {{ env -i HOME=. '{program}' \"$@\"; }}\ncd '{folder}'\n{script}")).await
}

#[tokio::test]
async fn the_uci_example_gives_a_move() {
    let printed = run_in(TempDir::new().unwrap().path(), &example("docs/engines.md", "turnhall uci")).await;
    assert!(printed.lines().last().unwrap().starts_with("bestmove "), "{printed}");
}

#[tokio::test]
async fn a_piped_game_is_saved_under_the_name_that_the_manual_loads() {
    let folder = TempDir::new().unwrap();
    run_in(folder.path(), &example("docs/terminal.md", "| turnhall play chess")).await;
    let load = example("docs/terminal.md", "--load");
    let printed = run_in(folder.path(), load.lines().last().unwrap()).await;
    assert!(printed.contains("e4"), "{printed}");
}

#[tokio::test]
async fn a_piped_game_is_played_on_a_server() {
    let server = Running::start().await;
    let play = example("docs/terminal.md", "| turnhall play --server");
    let script = format!("S=http://{}\n{}\ncat *.pgn", server.address, play.lines().next().unwrap());
    let printed = run_in(server.folder.path(), &script).await;
    assert!(printed.contains("1. e4") && printed.contains("[Result \"0-1\"]"), "{printed}");
}

#[tokio::test]
async fn the_replay_example_prints_what_is_shown() {
    let session = example("docs/terminal.md", "replay --json");
    let (command, shown) = session.strip_prefix("$ ").unwrap().split_once('\n').unwrap();
    assert_eq!(run_in(TempDir::new().unwrap().path(), command).await, shown);
}

#[tokio::test]
async fn a_backup_is_taken_and_restored() {
    let (server, elsewhere) = (Running::start().await, TempDir::new().unwrap());
    let restore = example("docs/data.md", "turnhall restore");
    let copy = elsewhere.path().join(restore.split_whitespace().last().unwrap());
    let back_up = example("docs/data.md", "turnhall backup");
    run_in(server.folder.path(), &format!("{back_up}mv *.tar.gz '{}'", copy.display())).await;
    run_in(elsewhere.path(), &restore).await;
    let secret = |folder: &TempDir| std::fs::read(folder.path().join("turnhall-data/secret")).unwrap();
    assert_eq!(secret(&elsewhere), secret(&server.folder));
}

#[tokio::test]
async fn a_backend_signs_its_own_player_in() {
    const KEY: &str = "an-admin-key-that-is-long-enough-to-be-taken";
    let server = Running::start_with(&["--admin-key", KEY]).await;
    let script = example("docs/accounts.md", "/v1/admin/sessions").replace("$TURNHALL_ADMIN_KEY", KEY);
    let printed = shell(&script.replace("https://turnhall.example", &server.address)).await;
    let reply: Value = serde_json::from_str(&printed).unwrap();
    assert!(reply["session"]["accessToken"].is_string() && printed.contains("\"Ada\""), "{reply}");
}
