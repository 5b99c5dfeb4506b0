//! A bad game is named with its line and move, and spoils no other.

use turnhall_domain::record::{self, BadFile, Problem};
use turnhall_domain::registry::Registry;

use crate::read;

#[test]
fn each_fault_is_reported_between_two_good_games() {
    for (game, line, move_text, problem, cause) in [
        ("\n1. e4 e5\n2. Ke3 Nc6 *", 6, "Ke3", Problem::IllegalMove, "not a legal move for white"),
        ("1. e4 e5 2. Sf3 *", 4, "Sf3", Problem::MalformedMove, "not a chess move"),
        ("[RulesVersion \"2\"]\n1. e4 *", 4, "", Problem::UnknownGameType, "needs version \"2\""),
        ("1. f3 e5 2. g4 Qh4# 3. a3", 4, "a3", Problem::IllegalMove, "in check"),
        ("1. e4 {oops\ne5 *", 4, "", Problem::MalformedMove, "comment is never closed"),
        ("1. e4 (1. d4\ne5 *", 4, "", Problem::MalformedMove, "variation is never closed"),
        ("1. e4 e5) *", 4, "", Problem::MalformedMove, "closes no variation"),
        ("[FEN \"8/8/8/8/8/8/8/K7 w - -\"]\n*", 4, "", Problem::InvalidPosition, "black has no king"),
        ("[Variant \"Chess960\"]\n1. e4 *", 4, "", Problem::UnsupportedVariant, "\"Chess960\""),
        ("[variant \"Atomic\"]\n1. e4 *", 4, "", Problem::UnsupportedVariant, "\"Atomic\""),
        ("[GameType \"go\"]\n1. d4 *", 4, "", Problem::UnknownGameType, "no game type \"go\""),
        ("[Player1 \"Ada\"]\n1. a3 *", 4, "", Problem::UnknownGameType, "does not name its game"),
        ("[GameType \"gomoku\"]\n1. h7 N 2. i9 *", 5, "N", Problem::MalformedMove, "\"N\""),
        ("[GameType \"gomoku\"]\n1. h8 h8 *", 5, "h8", Problem::IllegalMove, "already taken"),
        ("[GameType \"gomoku\"]\n1. h8 out:2 *", 5, "out:2", Problem::IllegalMove, "cannot leave"),
        ("[GameType \"mnk-4x4-3-4p\"]\nout:2 out:2", 5, "out:2", Problem::IllegalMove, "cannot leave"),
        ("[GameType \"tic-tac-toe\"]\na1 b1 a2 b2 a3 b3", 5, "b3", Problem::IllegalMove, "over"),
    ] {
        let games = read(format!("1. d4 *\n\n[Event \"bad\"]\n{game}\n\n[Event \"good\"]\n1. c4 {{fine}} *"));
        let [Ok(first), Err(bad), Ok(last)] = &games[..] else { panic!("{game}: {games:?}") };
        assert_eq!([first.moves(), last.moves()], [["d2d4"], ["c2c4"]]);
        assert_eq!((bad.number, bad.line, &*bad.move_text, bad.problem), (2, line, move_text, problem), "{game}");
        assert!(bad.cause.contains(cause), "{bad}");
    }
}

#[test]
fn the_message_has_the_number_line_and_move_with_any_line_end() {
    for line_end in ["\n", "\r\n", "\r"] {
        let bad = read("1. e4 {two\nlines} e5\n2. e5".replace('\n', line_end)).remove(0).unwrap_err();
        assert!(bad.to_string().starts_with("game 1, line 3, move \"e5\": "), "{bad}");
    }
}

#[test]
fn a_file_without_games_says_so() {
    let refusal = |bytes: &[u8]| record::read(bytes, &Registry::standard()).unwrap_err();
    assert_eq!(refusal(b""), BadFile::NoGames);
    assert_eq!(refusal(b"Dear Ada,\n\n1. Buy milk\n"), BadFile::NoGames);
    assert_eq!(refusal(b"PK\x03\x04[Event \"zipped\"]"), BadFile::NotText);
}
