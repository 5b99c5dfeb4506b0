use std::io::Write;
use std::process::Stdio;

use serde_json::json;

use crate::{program, turnhall};

#[test]
fn a_game_is_shown_with_its_players_moves_board_and_result() {
    let file = "[Event \"Club night\"]\n[Date \"2024.??.??\"]\n[White \"Ada\"]\n\n1. f3 e5 2. g4 qh4";
    turnhall(&["replay", "-"], file).says(&[
        "Game 1: Chess. White (Ada) vs Black\nClub night, 2024\n",
        "1. f3 e5 2. g4 Qh4#\n",
        " 4  .  .  .  .  .  .  P [q]\n",
        "Black wins: checkmate.",
    ]);
}

#[test]
fn a_bad_game_goes_to_standard_error_and_the_rest_are_shown() {
    let run = turnhall(&["replay", "--json", "-"], "1. e4 1/2-1/2\n1. d4 d4 *\n[GameType \"tic-tac-toe\"] b2");
    assert_eq!(run.code, Some(1));
    assert!(run.stderr.starts_with("error: game 2, line 2, move \"d4\": "), "{}", run.stderr);
    let [first, last] = &run.json_lines()[..] else { panic!("{}", run.stdout) };
    assert_eq!(first["result"], json!({"scores": [0.5, 0.5], "reason": "recorded"}));
    let expected = json!({
        "gameType": "tic-tac-toe", "startPosition": ".../.../... x", "moves": ["b2"], "result": null,
        "position": ".../.x./... o", "names": ["", ""],
    });
    assert_eq!(*last, expected);
}

#[test]
fn a_missing_file_is_named() {
    let run = turnhall(&["replay", "absent.pgn"], "");
    assert_eq!(run.code, Some(1));
    assert!(run.stderr.starts_with("error: cannot read \"absent.pgn\": "), "{}", run.stderr);
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let mut command = program(&std::env::temp_dir(), &["replay", "-"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all("1. e4 *\n".repeat(1000).as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn a_game_that_is_cut_short_is_shown_with_a_warning() {
    let run = turnhall(&["replay", "--json", "-"], "1. e4 e5\n2. Nf3 -- 3. Nxe5 1-0");
    assert_eq!((run.code, &run.json_lines()[0]["moves"]), (Some(0), &json!(["e2e4", "e7e5", "g1f3"])));
    assert!(run.stderr.starts_with("warning: game 1, line 2, move \"--\": "), "{}", run.stderr);
}

#[test]
fn a_loaded_game_gives_its_warning_and_is_saved_without_the_tags_that_play_outdates() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.pgn");
    std::fs::write(&path, "[PlyCount \"5\"] [EndTime \"12:00:00\"] 1. f3 e5 2. g4 -- 3. a3").unwrap();
    crate::run(&mut program(folder.path(), &["play", "--load", "game.pgn"]), "Qh4\nsave! game.pgn\n")
        .says(&["Warning: game 1, line 1, move \"--\": ", "Black (you) wins"]);
    let saved = std::fs::read_to_string(path).unwrap();
    assert!(saved.contains("[PlyCount \"4\"]") && !saved.contains("EndTime"), "{saved}");
}
