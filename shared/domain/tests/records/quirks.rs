//! The habits of other programs: forfeits, null moves, stale positions and short clocks.

use turnhall_domain::record::{Entry, Record};

use crate::{only_game, read};

/// The plies, scores, reason and warning: `2 [1.0, 0.0] recorded`, or `2 * line 1`.
fn summary(game: &Record) -> String {
    let result = game.result.as_ref().map_or("*".into(), |result| format!("{:?} {}", result.scores, result.reason));
    let warning = game.warning.as_ref().map_or(String::new(), |warning| format!(" line {}", warning.line));
    format!("{} {result}{warning}", game.entries.len())
}

#[track_caller]
fn check(file: &str, expected: &str) {
    let game = only_game(file);
    assert_eq!(summary(&game), expected, "{file}");
    let again = only_game(turnhall_domain::record::write(&game));
    assert_eq!((again.moves(), again.result, again.warning), (game.moves(), game.result, None), "{file}");
}

#[test]
fn the_sample_files_are_read_right() {
    let sample = |name| {
        only_game(std::fs::read(format!("{}/tests/records/quirks/{name}.pgn", env!("CARGO_MANIFEST_DIR"))).unwrap())
    };
    for (name, expected) in [
        ("castling_as_files", "1 *"),
        ("double_forfeit", "0 [0.0, 0.0] recorded"),
        ("double_forfeit_after_moves", "6 [0.0, 0.0] recorded"),
        ("editorial_mark", "4 [1.0, 0.0] recorded"),
        ("ep_suffix", "5 [1.0, 0.0] recorded"),
        ("null_last", "3 [1.0, 0.0] recorded"),
        ("null_middle", "3 [1.0, 0.0] recorded line 5"),
        ("result_forfeit_signs", "0 [1.0, 0.0] forfeit"),
        ("result_half", "2 [0.5, 0.5] recorded"),
        ("stale_castling", "1 [1.0, 0.0] checkmate"),
    ] {
        assert_eq!(summary(&sample(name)), expected, "{name}");
    }
    assert_eq!(sample("windows_1251").names, ["Иванов, Пётр", "Смирнова, Анна"]);
    assert!(sample("castling_as_files").start.text().contains(" KQkq "));
    let warning = sample("null_middle").warning.unwrap().to_string();
    assert!(warning.starts_with("game 1, line 5, move \"--\": a side cannot pass"), "{warning}");
}

#[test]
fn a_result_is_read_in_its_usual_spellings_as_a_tag_or_alone() {
    for (spellings, expected) in [
        (&["+/-", "+:-", "+ : -", "+ / –", "+-", "1F-0F", "1f-0"][..], "[1.0, 0.0] forfeit"),
        (&["-/+", "-:+", "- : +", "0F-1F"], "[0.0, 1.0] forfeit"),
        (&["-/-", "-:-", "0F-0F"], "[0.0, 0.0] forfeit"),
        (&["0-0", "0:0", "0 - 0", "0–0"], "[0.0, 0.0] recorded"),
        (&["1/2", "½", "0.5", "0.5-0.5", "0,5:0,5", "=", "=-="], "[0.5, 0.5] recorded"),
    ] {
        for result in spellings {
            check(&format!("[Result \"{result}\"]\n\n{result}"), &format!("0 {expected}"));
            check(&format!("[Result \"{result}\"]\n\n1. d4 d5 {result} {{end}}"), &format!("2 {expected}"));
            check(&format!("[Event \"?\"]\n\n{result}"), &format!("0 {expected}"));
        }
    }
    check("[Result \"Draw\"] 1. e4", "1 [0.5, 0.5] recorded");
    check("[Result \"Black wins\"] 1. e4", "1 [0.0, 1.0] recorded");
    check("[Result \"1-0 (time forfeit)\"] 1. e4", "1 [1.0, 0.0] recorded");
    check("[Result \"1-0 forfeit\"]", "0 [1.0, 0.0] forfeit");
    check("[GameType \"mnk-4x4-3-3p\"] a1 0-0-0", "1 [0.0, 0.0, 0.0] recorded");
    check("1. e4 e5 +/-", "2 *");
    check("1. e4 e5 =", "2 *");
    check("[Result \"-\"] 1. e4", "1 *");
    check("[Event \"?\"]\n[Result \"Ada won\"] 1. e4", "1 * line 2");
    check("[Result \"Ada won\"] 1. e4 1-0", "1 [1.0, 0.0] recorded");
}

#[test]
fn a_last_0_0_is_told_from_castling() {
    let (opening, lost) = ("1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5", "[0.0, 0.0] recorded");
    for (tag, ending, expected) in [
        ("0-0", "4. 0-0", format!("7 {lost}")),
        ("0-0", "4. {at last} 0-0", format!("7 {lost}")),
        ("0-0", "4. 0-0 0-0", format!("7 {lost}")),
        ("0-0", "4. 0-0 0-0 0-0", format!("8 {lost}")),
        ("0-0", "4. 0-0 0-0 *", format!("8 {lost}")),
        ("0-0", "4. O-O O-O", format!("8 {lost}")),
        ("?", "0-0", format!("6 {lost}")),
        ("?", "4. 0-0 0-0", "8 *".into()),
        ("?", "d3 d6 0-0", "9 *".into()),
        ("*", "0-0", "7 *".into()),
        ("1-0", "0-0", "7 [1.0, 0.0] recorded".into()),
    ] {
        check(&format!("[Result \"{tag}\"]\n{opening} {ending}"), &expected);
    }
    check("[FEN \"4k3/8/8/8/8/8/8/4K2R w K -\"] 0-0", "1 *");
}

#[test]
fn a_game_stops_at_a_null_move_and_says_so_if_moves_follow() {
    for null in ["--", "Z0", "z0", "0000", "@@@@", "<>", "null", "pass"] {
        check(&format!("1. e4 e5 2. Nf3 {null} {{gone}} 3. {null} (3. d4) 1-0"), "3 [1.0, 0.0] recorded");
        check(&format!("1. e4 e5\n2. {null} Nc6\n3. Nf3"), "2 * line 2");
    }
    assert_eq!(read("1. e4 -- 2. d4 *\n1. c4 -- 2. d4 *").remove(1).unwrap().warning.unwrap().number, 2);
}

#[test]
fn remarks_among_the_moves_are_passed_over() {
    for capture in ["exd6ep", "exd6e.p", "exd6EP", "exd6ep!", "exd6 ep", "exd6N", "exd6!N", "exd6 TN", "RR exd6"] {
        check(&format!("1. e4 a6 2. e5 d5 3. {capture} cxd6"), "6 *");
    }
    check("1. f3 e5 2. g4 Qh4 mate", "4 [0.0, 1.0] checkmate");
}

#[test]
fn a_start_position_loses_the_rights_that_its_pieces_contradict() {
    let start = |fen: &str| read(format!("[FEN \"{fen}\"] *")).remove(0).map(|game| game.start.text());
    for (pieces, written, meant) in [
        ("r3k3/8/8/8/8/8/8/4K2R", "KQkq -", "Kq -"),
        ("r3k3/8/8/8/8/8/8/4K2R", "Ha -", "Kq -"),
        ("r3k3/8/8/3pP3/8/8/8/3K3R", "KQkq d6", "q d6"),
        ("4k3/8/8/3pP3/8/8/8/4K3", "- c6", "- -"),
        ("4k3/8/8/3pP3/8/8/8/4K3", "- e3", "- -"),
    ] {
        assert_eq!(start(&format!("{pieces} w {written} 3 9")).unwrap(), format!("{pieces} w {meant} 3 9"));
    }
    for chess_960 in ["rk5r/8/8/8/8/8/8/RK5R w HAha -", "1r2k1r1/8/8/8/8/8/8/1R2K1R1 w GBgb -"] {
        assert!(start(chess_960).unwrap_err().cause.contains("castling rights"));
    }
}

#[test]
fn a_clock_with_two_parts_is_read_by_the_time_control_and_the_clocks_before_it() {
    for (time_control, clocks, seconds, is_guess) in [
        ("7200", ["1:59", "1:30", "0:01"], [7140, 5400, 60], false),
        ("5400+30", ["1:30", "0:21", "19:59"], [5400, 1260, 1199], false),
        ("40/7200:3600", ["2:00", "0:05", "1:04"], [7200, 300, 3840], false),
        ("5400", ["89:50", "1:59", "0:01"], [5390, 119, 1], false),
        ("120+1", ["1:59", "0:30", "0:01"], [119, 30, 1], false),
        ("900+10", ["15:05", "1:59", "0:10"], [905, 119, 10], false),
        ("?", ["2:00:00", "1:59", "1:58"], [7200, 7140, 7080], false),
        ("?", ["1:00:02", "59:40", "0:59.5"], [3602, 3580, 59], false),
        ("?", ["4:59", "1:59", "0:59"], [299, 119, 59], false),
        ("?", ["1:59", "1:58", "1:57"], [119, 118, 117], true),
    ] {
        let moves = [("e4", "e5"), ("d4", "d5"), ("c4", "c5")].into_iter().zip(clocks);
        let moves =
            moves.map(|((white, black), clock)| format!("{white} {{[%clk {clock}]}} {black} {{[%clk {clock}]}}"));
        let game = only_game(format!("[TimeControl \"{time_control}\"]\n{}", Vec::from_iter(moves).join(" ")));
        let left = |entry: &Entry| if let Entry::Move { clock, .. } = entry { clock.unwrap().as_secs() } else { 0 };
        assert_eq!(Vec::from_iter(game.entries.iter().map(left)), seconds.map(|left| [left; 2]).concat(), "{clocks:?}");
        assert_eq!(game.warning.is_some_and(|warning| warning.cause.contains("TimeControl")), is_guess, "{clocks:?}");
    }
}
