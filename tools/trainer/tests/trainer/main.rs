//! The subcommands from end to end, at a tiny size.

#![allow(clippy::unwrap_used)]

use std::fs;
use std::path::Path;
use std::process::Command;

/// What the program printed, or its error.
fn trainer(folder: &Path, arguments: &str) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_turnhall-trainer"));
    let output = command.current_dir(folder).args(arguments.split(' ')).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

/// The error on the fitted positions, before and after.
fn errors(report: &str) -> (f64, f64) {
    let (before, after) = report.lines().next().unwrap().split_once("error ").unwrap().1.split_once(" -> ").unwrap();
    (before.parse().unwrap(), after.parse().unwrap())
}

#[test]
fn chess_games_become_weights_that_play_and_make_a_book() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments| trainer(folder.path(), arguments).unwrap();
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    run("chess-games --games 10 --nodes 100 --seed 1 --out games");
    run("chess-games --games 2 --nodes 100 --seed 1 --out again");
    assert!(read("games").starts_with(&read("again")));

    let report = run("chess-tune games --epochs 10 --out weights.rs");
    let (before, after) = errors(&report);
    assert!(after < before, "{report}");

    run("chess-games --weights weights.rs --games 2 --nodes 100 --seed 1 --out tuned");
    assert_ne!(read("tuned"), read("again"));

    let report = run("chess-network games --weights weights.rs --epochs 20 --out network");
    let (before, after) = errors(&report);
    assert!(after < before, "{report}");
    run("chess-games --weights weights.rs --network network --games 2 --nodes 100 --seed 1 --out trained");
    assert_ne!(read("trained"), read("tuned"));

    run("chess-book weights.rs --positions 3 --nodes 500 --out book");
    assert_eq!(read("book").lines().count(), 3);
    assert!(read("book").starts_with("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - | "));
}

#[test]
fn grid_games_become_weights_and_a_won_board_gets_a_book_of_wins() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments| trainer(folder.path(), arguments).unwrap();
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    run("grid-games --games 10 --nodes 200 --seed 1 --out games");
    run("grid-games --games 2 --nodes 200 --seed 1 --out again");
    assert!(read("games").starts_with(&read("again")));

    let report = run("grid-tune games --out weights.rs");
    let (before, after) = report.trim().rsplit_once("error ").unwrap().1.split_once(" -> ").unwrap();
    assert!(after.parse::<f64>().unwrap() < before.parse().unwrap(), "{report}");
    assert!(read("weights.rs").contains("// OpenThree\n    Weight { worth: ["));

    run("grid-book mnk-4x3-3 --positions 1 --nodes 20000 --out book");
    assert!(read("book").starts_with("mnk-4x3-3 / 999"), "{}", read("book"));
}

#[test]
fn a_bad_file_is_named_with_its_fault() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("bad"), "1\n \n2;0 nonsense\n").unwrap();
    fs::write(folder.path().join("empty"), "").unwrap();
    fs::write(folder.path().join("taken"), "1 h8 h8:0\n").unwrap();
    for (arguments, cause) in [
        ("grid-tune bad --out out", "bad:3: a line must start with a result"),
        ("grid-tune taken --out out", "taken:1: "),
        ("grid-tune empty --out out", "too few positions"),
        ("grid-book chess --positions 1 --nodes 1 --out out", "chess is not a grid for two players"),
        ("chess-tune missing --out out", "cannot read missing"),
        ("chess-tune bad --out out", "bad:3: a game must start with its result"),
        ("chess-tune empty --out out", "too few positions"),
        ("chess-games --network bad --games 1 --seed 1 --out out", "bad does not hold a network"),
        ("chess-games --weights bad --games 1 --seed 1 --out out", "bad does not hold"),
    ] {
        let error = trainer(folder.path(), arguments).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
    assert!(!folder.path().join("out").exists());
}
