use std::time::Duration;

use turnhall_domain::record::{self, Entry, Record};
use turnhall_domain::registry::Registry;
use turnhall_domain::rules::{MoveError, Outcome, PositionError, Rules};
use turnhall_domain::time::Moment;
use turnhall_domain::time_control::TimeControl;

use crate::{only_game, played};

#[test]
fn chess_is_written_in_the_export_format() {
    let chess = Registry::standard().resolve("chess").unwrap();
    let timed = |text: &str, seconds| Entry::Move { text: text.into(), clock: Some(Duration::from_secs(seconds)) };
    let game = Record {
        entries: vec![timed("a8b7", 3725), timed("e1g1", 59), timed("b7b6", 7)],
        names: vec!["Ada \"\\\"]\n[Result \"1-0".into(), String::new()],
        result: Some(Outcome::win(2, 1, "timeout")),
        time_control: Some(TimeControl::Fischer {
            initial: Duration::from_secs(300),
            increment: Duration::from_millis(500),
        }),
        date: Some(Moment(1_709_211_909_000)),
        tags: [("ECO", "A00"), ("Site", "Here"), ("FEN", "ignored"), ("no name", "x")]
            .map(|(name, value)| (name.into(), value.into()))
            .into(),
        ..Record::new(chess.position("k7/8/8/8/8/8/8/4K2R b K - 3 40").unwrap())
    };
    let expected = r#"[Event "?"]
[Site "Here"]
[Date "2024.02.29"]
[Round "?"]
[White "Ada \"\\\"] [Result \"1-0"]
[Black "?"]
[Result "0-1"]
[SetUp "1"]
[FEN "k7/8/8/8/8/8/8/4K2R b K - 3 40"]
[UTCDate "2024.02.29"]
[UTCTime "13:05:09"]
[TimeControl "300+0.5"]
[Termination "time forfeit"]
[EndReason "timeout"]
[ECO "A00"]

40... Kb7 {[%clk 1:02:05]} 41. O-O {[%clk 0:00:59]} 41... Kb6 {[%clk 0:00:07]}
0-1

"#;
    assert_eq!(record::write(&game), expected);
    assert_eq!((record::extension(&chess), record::media_type(&chess)), ("pgn", "application/x-chess-pgn"));
}

#[test]
fn a_move_list_numbers_rounds_and_notes_who_left() {
    let mut game = played("mnk-4x4-3-3p", "a1 b1 c1 b2 c2 b3");
    game.entries.insert(3, Entry::Withdrawal { seat: 0 });
    game.result = game.position().outcome();
    let text = record::write(&game);
    assert!(text.starts_with("[GameType \"mnk-4x4-3-3p\"]\n[Player1 \"?\"]\n"), "{text}");
    assert!(text.ends_with("\n\n1. a1 b1 c1 out:1 2. b2 c2 3. b3 0-1-0\n\n"), "{text}");
    assert_eq!(only_game(text).entries, game.entries);
}

#[test]
fn every_kind_of_ending_survives() {
    let results = [
        None,
        Some(Outcome::new(Vec::new(), "aborted")),
        Some(Outcome::new(vec![0.0, 0.0], "abandonment")),
        Some(Outcome::win(2, 0, "recorded")),
        Some(Outcome::draw(2, "agreement")),
    ];
    for result in results {
        for game in [played("chess", "e2e4"), played("gomoku", "")] {
            assert_eq!(only_game(record::write(&Record { result: result.clone(), ..game })).result, result);
        }
    }
}

#[test]
fn tags_that_mean_nothing_to_turnhall_are_passed_on() {
    let tags = ["[Date \"1851.06.21\"]", "[TimeControl \"40/7200:3600\"]", "[Termination \"adjudication\"]"];
    let text = record::write(&only_game(format!("{}\n1. e4 1-0", tags.join("\n"))));
    assert!(tags.iter().all(|tag| text.contains(tag)), "{text}");
}

/// A game whose moves look like everything else in a file.
struct Mimic;

const MIMICRY: [&str; 9] = ["3", "1.", "1-0", "*", "out:1", "a b", "(x)", "{\"\\", "plain"];

impl Rules for Mimic {
    type State = usize;
    type Move = &'static str;

    fn name(&self) -> String {
        "mimic".into()
    }
    fn title(&self) -> String {
        "Mimic".into()
    }
    fn sides(&self) -> Vec<String> {
        vec!["first".into(), "second".into()]
    }
    fn start(&self) -> usize {
        0
    }
    fn parse_position(&self, text: &str) -> Result<usize, PositionError> {
        text.parse().map_err(|_| PositionError::new("write the number of moves made"))
    }
    fn format_position(&self, made: &usize) -> String {
        made.to_string()
    }
    fn turn(&self, made: &usize) -> usize {
        made % 2
    }
    fn legal_moves(&self, _: &usize) -> Vec<&'static str> {
        MIMICRY.into()
    }
    fn parse_move(&self, _: &usize, text: &str) -> Result<&'static str, MoveError> {
        MIMICRY.into_iter().find(|&known| known == text).ok_or(MoveError::Malformed("unknown".into()))
    }
    fn format_move(&self, mv: &&'static str) -> String {
        (*mv).into()
    }
    fn play(&self, made: &mut usize, _: &&'static str) {
        *made += 1;
    }
    fn outcome(&self, _: &usize) -> Option<Outcome> {
        None
    }
}

#[test]
fn a_plugged_in_game_may_spell_its_moves_in_any_way() {
    let mut registry = Registry::standard();
    registry.register(Mimic).unwrap();
    let mut game = Record::new(registry.resolve("mimic").unwrap().position("5").unwrap());
    game.entries = MIMICRY.map(|text| Entry::Move { text: text.into(), clock: None }).into();
    let again = record::read(record::write(&game).as_bytes(), &registry).unwrap().remove(0).unwrap();
    assert_eq!(again.moves(), MIMICRY);
    assert_eq!((again.position().text(), again.result), ("14".into(), None));
}

#[test]
fn a_tag_means_the_same_before_and_after_an_export() {
    let per_move = Some(TimeControl::PerMove(Duration::from_secs(30)));
    for tags in [
        "[White \"\u{1}?\"] [TimeControl \"\u{1}1/30\"]".to_owned(),
        format!("[White \"?{0}x\"] [TimeControl \"1/30{0}x\"]", " ".repeat(record::LONGEST_VALUE)),
    ] {
        let game = only_game(format!("{tags}\n\n1. e4 *"));
        for game in [only_game(record::write(&game)), game] {
            assert_eq!((game.names[0].as_str(), game.time_control), ("", per_move), "{tags}");
        }
    }
}
