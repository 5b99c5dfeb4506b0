//! What every command-line program is expected to do.

use tempfile::TempDir;

use crate::{output_of, turnhall};

/// Returns the exit code, and what went to each output.
async fn run(arguments: &str) -> (i32, String, String) {
    let folder = TempDir::new().unwrap();
    let output = output_of(turnhall(folder.path()).args(arguments.split_whitespace())).await;
    let [printed, said] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), printed, said)
}

#[tokio::test]
async fn the_version_is_one_line() {
    assert_eq!(run("--version").await, (0, format!("turnhall {}\n", env!("CARGO_PKG_VERSION")), String::new()));
}

#[tokio::test]
async fn the_help_of_every_command_has_an_example() {
    let (code, help, _) = run("--help").await;
    assert!(code == 0 && help.contains("Examples:"), "{help}");
    for command in turnhall_testkit::commands_in(&help) {
        let (code, help, _) = run(&format!("{command} --help")).await;
        assert!(code == 0 && help.contains(&format!("Examples:\n  turnhall {command}")), "{help}");
    }
}

#[tokio::test]
async fn the_short_help_is_a_short_page_that_points_to_the_long_one() {
    for arguments in ["-h", "serve -h"] {
        let (_, help, _) = run(arguments).await;
        assert!(help.lines().count() <= 50 && help.contains("--listen") && help.contains("serve --help"), "{help}");
    }
}

#[tokio::test]
async fn completions_know_the_commands_and_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let (code, script, _) = run(&format!("completions {shell}")).await;
        assert!(code == 0 && script.contains("move-to-postgres") && script.contains("data-dir"), "{shell}");
    }
}

#[tokio::test]
async fn wrong_usage_exits_with_2_and_a_failure_with_1() {
    let wrong = ["--no-such-flag", "no-such-command", "restore", "completions cmd", "bench --games many"];
    let failing = ["restore missing.tar.gz", "replay missing.pgn", "backup of-nothing.tar.gz"];
    for (expected, arguments) in wrong.map(|it| (2, it)).into_iter().chain(failing.map(|it| (1, it))) {
        let (code, printed, said) = run(arguments).await;
        assert!(code == expected && printed.is_empty() && said.starts_with("error: "), "{arguments}: {code} {said}");
    }
}

#[tokio::test]
async fn a_closed_pipe_is_no_error() {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("game.pgn"), "1. e4 e5 *").unwrap();
    for arguments in ["--help", "--version", "completions bash", "replay game.pgn", "perft --depth 2", "play chess"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = turnhall(folder.path());
        let process = command.args(arguments.split(' ')).stdout(writer).stderr(std::process::Stdio::piped());
        let output = process.spawn().unwrap().wait_with_output().await.unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{arguments}: {output:?}");
    }
}
