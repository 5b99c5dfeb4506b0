use std::time::Duration;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use turnhall_domain::record::{self, Entry, Record};
use turnhall_domain::registry::Registry;
use turnhall_domain::rules::Outcome;
use turnhall_domain::time_control::TimeControl;

use crate::{played, read};

const GAME_TYPES: &[&str] = &["chess", "tic-tac-toe", "gomoku", "mnk-5x4-4-3p", "mnk-6x6-4-4p"];
const NAME: &str = r#"([a-zé][a-z "“”\\\[\]{}();%*é王]{0,12}[a-z"”\\\]])?"#;
const PIECES: &[&str] = &[
    "[",
    "]",
    "\"",
    "\\",
    "{",
    "}",
    "(",
    ")",
    ";",
    "%",
    "$",
    "*",
    "\n",
    "\r",
    " ",
    "1",
    ".",
    "-",
    "0",
    "½",
    "…",
    "é",
    "“",
    "e4",
    "e8",
    "N",
    "=",
    "out:",
    "[%clk ",
    ":",
    "[FEN \"",
    "[GameType \"gomoku\"]",
    "[TimeControl \"",
    "1e999",
    "\0",
];

/// A random legal game, with clocks, withdrawals and a start some way in.
fn games() -> impl Strategy<Value = Record> {
    let steps = vec((any::<Index>(), 0..30_usize, proptest::option::of(0..400_000_u64)), 0..120);
    (select(GAME_TYPES), steps, 0..4_usize, vec(NAME, 4), 0..3_u64).prop_map(|(name, steps, lead, names, kind)| {
        let mut game = played(name, "");
        let mut position = game.start.clone();
        for (number, (choice, seat, clock)) in steps.into_iter().enumerate() {
            if position.outcome().is_some() {
                break;
            }
            if position.can_win(seat) && position.withdraw(seat) {
                game.entries.push(Entry::Withdrawal { seat });
                continue;
            }
            let text = choice.get(&position.legal_moves()).clone();
            position.play(&text).unwrap();
            game.entries.push(Entry::Move { text, clock: clock.map(Duration::from_secs) });
            if number < lead {
                game = Record::new(position.clone());
            }
        }
        let seats = game.names.len();
        game.names = names[..seats].into();
        game.result = position.outcome().or((kind == 0).then(|| Outcome::win(seats, 1, "resignation")));
        let [initial, per_move] = [1, 2].map(|wanted| Duration::from_millis(if kind == wanted { 90_250 } else { 0 }));
        game.time_control = TimeControl::from_parts(initial, Duration::ZERO, per_move).unwrap();
        game
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn written_games_are_read_back(games in vec(games(), 1..4)) {
        let file: String = games.iter().map(record::write).collect();
        prop_assert!(file.lines().all(|line| line.starts_with('[') || line.len() < 80));
        let again = read(&file);
        prop_assert_eq!(again.len(), games.len());
        for (game, again) in games.iter().zip(again) {
            let again = again.unwrap();
            prop_assert_eq!(record::write(&again), record::write(game));
            prop_assert_eq!((again.start.text(), &again.entries), (game.start.text(), &game.entries));
            prop_assert_eq!((&again.names, &again.result, again.time_control), (&game.names, &game.result, game.time_control));
        }
    }

    #[test]
    fn whatever_is_read_from_a_damaged_file_is_a_legal_game(
        game in games(),
        damage in vec((any::<Index>(), 0..6_usize, vec(select(PIECES), 0..6), any::<Option<u8>>()), 1..6),
    ) {
        let mut file = record::write(&game).into_bytes();
        for (place, removed, pieces, byte) in damage {
            let start = place.index(file.len());
            file.splice(start..file.len().min(start + removed), pieces.concat().bytes().chain(byte));
        }
        for game in record::read(&file, &Registry::standard()).into_iter().flatten().flatten() {
            let again = crate::only_game(record::write(&game));
            prop_assert_eq!((again.moves(), again.result), (game.moves(), game.result));
        }
    }

    #[test]
    fn noise_is_refused_with_a_line_in_the_file(pieces in vec(select(PIECES), 0..200), bytes in vec(any::<u8>(), 0..200)) {
        for file in [pieces.concat().into_bytes(), bytes] {
            let lines = 1 + file.iter().filter(|byte| b"\r\n".contains(byte)).count();
            for bad in record::read(&file, &Registry::standard()).into_iter().flatten().filter_map(Result::err) {
                prop_assert!((1..=lines).contains(&bad.line), "{}", bad);
                prop_assert!(!bad.to_string().contains(char::is_control));
            }
        }
    }
}
