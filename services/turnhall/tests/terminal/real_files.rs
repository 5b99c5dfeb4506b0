//! Agreement with python-chess, on files that other programs saved and on ours.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use serde_json::{Value, json};
use turnhall_domain::record::{self, Entry, Record};
use turnhall_domain::registry::Registry;

use crate::{run, turnhall};

/// For each outside file, the plies, final FEN and result of each of its games.
fn expected_readings() -> BTreeMap<PathBuf, Vec<String>> {
    let data = std::env::var_os("TURNHALL_TEST_DATA").expect("TURNHALL_TEST_DATA should be set");
    let folder = std::path::absolute(data).unwrap().join("pgn");
    let mut files = BTreeMap::<_, Vec<_>>::new();
    for row in std::fs::read_to_string(folder.join("expected.tsv")).unwrap().lines().skip(1) {
        let columns: Vec<_> = row.split('\t').collect();
        files.entry(folder.join(columns[0])).or_default().push(columns[2..].join(" "));
    }
    assert_eq!(files.values().flatten().count(), 230);
    files
}

fn pgn_result(white_score: Option<f64>) -> &'static str {
    match white_score {
        None => "*",
        Some(1.0) => "1-0",
        Some(0.0) => "0-1",
        Some(_) => "1/2-1/2",
    }
}

fn check_with_python_chess(games: &[Record]) {
    let file: String = games.iter().map(record::write).collect();
    let python = run(Command::new("python3").args(["-c", include_str!("read_pgn.py")]), file);
    let readings = python.json_lines();
    assert_eq!(readings.len(), games.len(), "python-chess, which tests/run installs, said: {}", python.stderr);
    for (game, reading) in games.iter().zip(readings) {
        let seconds = |entry: &Entry| {
            if let Entry::Move { clock, .. } = entry { clock.map(|clock| clock.as_secs()) } else { None }
        };
        let expected = json!({
            "errors": [],
            "moves": game.moves(),
            "clocks": Value::from_iter(game.entries.iter().map(seconds)),
            "position": game.position().text(),
            "result": pgn_result(game.result.as_ref().map(|result| result.scores[0])),
            "names": Value::from_iter(game.names.iter().map(|name| if name.is_empty() { "?" } else { name })),
        });
        assert_eq!(reading, expected);
    }
}

#[test]
#[ignore = "needs TURNHALL_TEST_DATA"]
fn replay_reads_the_outside_data_as_python_chess_does() {
    for (file, expected) in expected_readings() {
        let replay = turnhall(&["replay", "--json", file.to_str().unwrap()], "");
        let reading = |game: &Value| {
            let (plies, position) = (game["moves"].as_array().unwrap().len(), game["position"].as_str().unwrap());
            format!("{plies} {position} {}", pgn_result(game["result"]["scores"][0].as_f64()))
        };
        assert_eq!((replay.code, &*replay.stderr), (Some(0), ""), "{file:?}");
        assert_eq!(Vec::from_iter(replay.json_lines().iter().map(reading)), expected, "{file:?}");
    }
}

#[test]
#[ignore = "needs TURNHALL_TEST_DATA"]
fn python_chess_reads_our_exports_of_the_outside_data() {
    let files = expected_readings();
    let read = |file| record::read(&std::fs::read(file).unwrap(), &Registry::standard()).unwrap();
    check_with_python_chess(&Vec::from_iter(files.keys().flat_map(read).map(Result::unwrap)));
}

#[test]
fn python_chess_reads_our_own_games() {
    let chess = Registry::standard().resolve("chess").unwrap();
    let promotions = chess.position("r3k2r/1PP3P1/8/8/3pP3/8/1pp3p1/R3K2R b KQkq e3 0 30").unwrap();
    let game = |stride: usize| {
        let mut game = Record::new(if stride.is_multiple_of(2) { chess.start() } else { promotions.clone() });
        let mut position = game.start.clone();
        while position.outcome().is_none() && game.entries.len() < 10 * stride {
            let (mut moves, ply) = (position.legal_moves(), game.entries.len());
            let text = moves.swap_remove((stride + ply * ply * stride) % moves.len());
            position.play(&text).unwrap();
            game.entries
                .push(Entry::Move { text, clock: (stride > 9).then(|| Duration::from_secs(90_000 - ply as u64)) });
        }
        Record { names: vec!["Zoë [GM]".into(), String::new()], result: position.outcome(), ..game }
    };
    check_with_python_chess(&Vec::from_iter((0..30).map(game)));
}
