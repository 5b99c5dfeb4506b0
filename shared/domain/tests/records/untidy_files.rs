//! Files as people save and type them give the same games as clean ones.

use std::time::Duration;

use turnhall_domain::record::Entry;

use crate::{only_game, read};

const ITALIAN: &str = "e2e4 e7e5 g1f3 b8c6 f1c4 g8f6 e1g1";

fn moves_of_each(file: &str) -> Vec<String> {
    read(file).into_iter().map(|game| game.unwrap().moves().join(" ")).collect()
}

#[test]
fn every_encoding_and_line_end_gives_the_same_game() {
    let chess = "[White \"José Šmíd\"]\n[Black \"?\"]\n\n1. e4 ; best by test\ne5 *\n";
    let grid = "[GameType \"gomoku\"]\n[Player1 \"José Šmíd\"]\n\n1. h8 ; the centre\ni9 *\n";
    for (text, moves) in [(chess, ["e2e4", "e7e5"]), (grid, ["h8", "i9"])] {
        for line_end in ["\n", "\r\n", "\r", "\r\r\n", "\n\n", " \t\n"] {
            let text = text.replace('\n', line_end);
            let mut files = vec![encoding_rs::WINDOWS_1252.encode(&text).0.into_owned()];
            for text in [text.clone(), format!("\u{feff}{text}")] {
                files.push(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
                files.push(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
                files.push(text.into_bytes());
            }
            for file in files {
                let game = only_game(file);
                assert_eq!(game.names, ["José Šmíd", ""]);
                assert_eq!(game.moves(), moves);
            }
        }
    }
}

#[test]
fn joined_files_keep_their_own_encodings() {
    let file =
        [&b"[White \"Ren\xe9\"]\n1. e4 *\n"[..], "\u{feff}[White \"Иван\"]\n1. d4 *\n\u{1a}".as_bytes()].concat();
    let names: Vec<_> = read(file).into_iter().map(|game| game.unwrap().names.remove(0)).collect();
    assert_eq!(names, ["René", "Иван"]);
}

#[test]
fn chess_moves_are_read_however_they_are_dressed() {
    for file in [
        "1.e4 e5 2.Nf3 Nc6 3.Bc4 Nf6 4.0-0",
        "e4 e5 Nf3 Nc6 Bc4 Nf6 O-O",
        "e4, e5, Nf3, Nc6, Bc4, Nf6, O-O.",
        "1 e4 e5 2 Nf3 Nc6 3 Bc4 Nf6 4 0-0 1-0",
        "1) e4 e5\n2) Nf3 Nc6\n3) Bc4 Nf6\n4) O-O",
        "1. e4\n1... e5\n2. Nf3\n2. ... Nc6 3 . Bc4 3… Nf6 4. O–O",
        "1. E4 E5 2. NF3 NC6 3. BC4 NF6 4. O-O",
        "1. e4 e5 2. nf3 nc6 3. bc4 nf6 4. o-o",
        "1.\u{a0}e4\te5 2. N f3 N c6 3. Bc4 Nf6 4. 0 - 0",
        "1. e2-e4 e7e5 2. ♘f3 ♞c6 3. ♗c4 Ng8-f6 4. e1g1",
        "1. e4! e5?! $6 2. Nf3$1 Nc6 +/- 3. Bc4± Nf6 N = 4. O-O !! ∞",
        "{Before} 1. e4{a ( b ; c}e5 ; d { e\n% f }\n2. Nf3 Nc6 {\n[Event \"quoted\"]\n1-0} 3. Bc4 [#] Nf6 4. O-O",
        "1. e4 (1. Ke9 {)} (1. -- 1-0)) e5 2. Nf3 (\n1. d4) Nc6 3. Bc4 Nf6 4. O-O()",
        "My games (2024)\n1. Open games {draft\n[to do]\ne4 is the move\n\n[Event \"?\"]\n\n1. e4 e5 2. Nf3 Nc6 3. Bc4 Nf6 4. O-O *\nThe end",
        "```pgn\n[Variant \"From Position\"]\n1. e4 e5 2. Nf3\n\n\nNc6 3. Bc4 Nf6 4. O-O *\n```",
    ] {
        assert_eq!(moves_of_each(file), [ITALIAN], "{file}");
    }
}

#[test]
fn a_promotion_keeps_its_piece() {
    for (written, expected) in [
        ("e8Q", "e7e8q"),
        ("e8", "e7e8q"),
        ("e8n+", "e7e8n"),
        ("e8=R", "e7e8r"),
        ("e8(N)+", "e7e8n"),
        ("e8/B", "e7e8b"),
        ("e8 = N+", "e7e8n"),
        ("e8 N", "e7e8n"),
    ] {
        let game = only_game(format!("[FEN \"8/4P1k1/8/8/8/8/P7/4K3 w - - 0 1\"]\n1. {written} Kh6 *"));
        assert_eq!(game.moves(), [expected, "g7h6"], "{written}");
    }
    assert_eq!(only_game("1. e4 a6 2. e5 d5 3. exd6 e.p. c x d6").moves()[4..], ["e5d6", "c7d6"]);
}

#[test]
fn move_lists_forgive_case_and_spaces() {
    for file in [
        "[gametype \"Tic tac toe\"]\nB2 A1 C3",
        "Our game\n\n[ GAMETYPE   \" MNK-3X3-3 \" ]\n\n1. b 2, a 1!\n2. c3 {hm} (2. z9)",
        "[GameType tic-tac-toe]\n1 b2\n2 a1\n3 c3",
    ] {
        let game = only_game(file);
        assert_eq!((game.start.game_type().name(), &*game.moves().join(" ")), ("tic-tac-toe", "b2 a1 c3"));
    }
}

#[test]
fn tags_are_read_despite_their_punctuation() {
    for (tag, name) in [
        (r#"[white "Ada"][Black "Bo"]"#, "Ada"),
        (r#"[White "Ada \"A\" \\ L"]"#, r#"Ada "A" \ L"#),
        (r#"[White "Ada "A" [L]"]"#, r#"Ada "A" [L]"#),
        (r#"[White "C:\"]"#, r"C:\"),
        (r#"[White "Ada""#, "Ada"),
        ("[White “Ada”]", "Ada"),
        ("[White 'Ada']", "Ada"),
        ("[White \"A\u{1b}d\u{202e}a\"]", "Ada"),
    ] {
        let game = only_game(format!("{tag}\n1. e4"));
        assert_eq!((&*game.names[0], game.moves().len()), (name, 1), "{tag}");
    }
}

#[test]
fn games_are_told_apart_without_results_tags_or_blank_lines() {
    for file in [
        "[Event \"a\"]\n1. e4 e5\n[Event \"b\"]\n1. d4 d5",
        "1. e4 e5 1-0 1. d4 d5 0-1",
        "1. e4 e5\n\n1. d4 d5\n",
        "Round one\n1. e4 e5 *\n\nRound two\n{A comment}\n1. d4 d5 *",
    ] {
        assert_eq!(moves_of_each(file), ["e2e4 e7e5", "d2d4 d7d5"], "{file}");
    }
    assert_eq!(moves_of_each("[Event \"a\"]\n\n[Event \"b\"]\n\n1. d4"), ["", "d2d4"]);
}

#[test]
fn clocks_are_kept_from_the_main_line_only() {
    let game = only_game("1. e4 {[%eval 0.3] [%clk\n1:02:03.5]} e5 (1... c5 {[%clk 0:00:09]}) 2. Nf3 {[%clk -1]}");
    let clock = |entry: &Entry| if let Entry::Move { clock, .. } = entry { *clock } else { None };
    assert_eq!(Vec::from_iter(game.entries.iter().map(clock)), [Some(Duration::from_millis(3_723_500)), None, None]);
}
