//! PGN and move lists, in any encoding.

use std::time::Duration;

use turnhall_domain::record::{self, Entry, Record};
use turnhall_domain::registry::Registry;

use crate::{Target, check_refusal};

pub const SAVED_GAMES: Target = Target {
    name: "saved-games",
    seeds: &[
        "1. f3 e5 2. g4 Qh4# 0-1\n\n[Event \"Second\"]\n\n1. e4 1/2-1/2",
        "\u{feff}[White \"Zoë \\\"Z\\\"\"]\r\n[Black \"?\"]\r\n[Result \"1-0\"]\r\n[TimeControl \"300+2\"]\r\n\
         [Termination \"time forfeit\"]\r\n[EndReason \"timeout\"]\r\n[Date \"2024.02.29\"]\r\n\r\n\
         % escaped\r\n1. e4 {[%clk 0:04:58.5]} e5!? $1 (1... c5 (1... e6) 2. Nf3) 2. Nf3 ; rest\r\n1-0",
        "[Variant \"From Position\"]\n[SetUp \"1\"]\n[FEN \"r3k2r/1P6/8/8/8/8/8/R3K2R b KQkq - 0 40\"]\n\n40... O-O 41. b8=Q *",
        "[GameType \"tic-tac-toe\"]\n[X \"ada\"]\n[Position \"..o/.x./... x\"]\n\n1. a1 b1 *",
        "[GameType \"mnk-5x5-4-3p\"]\n[Result \"0-0-1\"]\n[TimeControl \"1/30\"]\n\n1. a1 b1 \"c1\" out:2 2. a2 c2 *",
    ],
    check: |input| {
        let games = record::read(input, &Registry::standard()).map_err(check_refusal).unwrap_or_default();
        let games: Vec<_> = games.into_iter().filter_map(|game| game.map_err(check_refusal).ok()).collect();
        games.iter().for_each(check_export);
        !games.is_empty()
    },
};

/// A game that is imported and exported again is the same one game, whatever its tags hold.
fn check_export(game: &Record) {
    let text = record::write(game);
    let games = record::read(text.as_bytes(), &Registry::standard()).unwrap();
    let [Ok(again)] = &games[..] else { panic!("{text}\nis read as {games:?}") };
    let facts = |game: &Record| {
        let Record { start, entries, names, result, time_control, .. } = game.clone();
        (start, entries.into_iter().map(in_whole_seconds).collect::<Vec<_>>(), names, result, time_control)
    };
    assert_eq!(facts(again), facts(game), "{text}");
}

/// As a file has its clocks.
fn in_whole_seconds(entry: Entry) -> Entry {
    match entry {
        Entry::Move { text, clock } => {
            Entry::Move { text, clock: clock.map(|left| Duration::from_secs(left.as_secs())) }
        }
        withdrawal @ Entry::Withdrawal { .. } => withdrawal,
    }
}
