//! Reading and writing saved games.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod bad_games;
mod encodings;
mod limits;
mod properties;
mod quirks;
mod results;
mod untidy_files;
mod writing;

use turnhall_domain::record::{self, BadGame, Entry, Record};
use turnhall_domain::registry::Registry;

fn read(file: impl AsRef<[u8]>) -> Vec<Result<Record, BadGame>> {
    record::read(file.as_ref(), &Registry::standard()).unwrap()
}

#[track_caller]
fn only_game(file: impl AsRef<[u8]>) -> Record {
    let mut games = read(&file);
    let text = String::from_utf8_lossy(file.as_ref());
    assert_eq!(games.len(), 1, "{text}");
    games.remove(0).unwrap_or_else(|bad_game| panic!("{bad_game}\n{text}"))
}

/// A game from the standard start, with the board's result.
fn played(game_type: &str, moves: &str) -> Record {
    let mut record = Record::new(Registry::standard().resolve(game_type).unwrap().start());
    record.entries = moves.split_whitespace().map(|text| Entry::Move { text: text.into(), clock: None }).collect();
    record.result = record.position().outcome();
    record
}
