//! Seeded random games and random input.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use turnhall_domain::game_type::Position;
use turnhall_domain::registry::Registry;

use crate::{game, played};

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

/// The mark that has a line, found by trying every line in the position's text.
fn rescan(position: &Position, length: i32) -> Option<String> {
    let text = position.text();
    let rows: Vec<_> = text.split(' ').next().unwrap().split('/').map(str::as_bytes).collect();
    let at = |row: i32, column: i32| rows.get(usize::try_from(row).ok()?)?.get(usize::try_from(column).ok()?).copied();
    let cells = (0..rows.len() as i32).flat_map(|row| (0..rows[0].len() as i32).map(move |column| (row, column)));
    cells.into_iter().find_map(|(row, column)| {
        let mark = at(row, column).filter(|&mark| mark != b'.')?;
        let is_line = |(down, right)| (0..length).all(|i| at(row + i * down, column + i * right) == Some(mark));
        [(0, 1), (1, 0), (1, 1), (1, -1)].into_iter().any(is_line).then(|| char::from(mark).to_string())
    })
}

/// Width, height and line length. Squares whose side is K find wins their own way, so they come up often.
fn shapes() -> impl Strategy<Value = (i32, i32, i32)> {
    let any_up_to = |side: i32| (3..=side, 3..=side).prop_flat_map(|(w, h)| (Just(w), Just(h), 2..=w.max(h).min(6)));
    prop_oneof![4 => (3..=5).prop_map(|side| (side, side, side)), 8 => any_up_to(8), 1 => any_up_to(25)]
}

/// Any Unicode, or the characters that the notations use, which get further into the parsers.
fn noise() -> impl Strategy<Value = String> {
    prop_oneof![
        vec(any::<char>(), 0..200).prop_map(String::from_iter),
        "[a-hBNKQRxoO0-9=+#./ é♞-]{0,7}",
        "mnk-[0-9]{0,3}x[0-9]{0,22}-[0-9]{0,2}(-[0-9]p?)?",
    ]
}

fn check_message(result: Result<impl Sized, impl ToString>) {
    if let Err(error) = result {
        let message = error.to_string();
        assert!(message.chars().count() < 220 && !message.contains(char::is_control), "{message:?}");
    }
}

const SAMPLES: [(&str, &str); 4] = [
    ("chess", "r3k2r/1P6/8/3pP3/8/8/6p1/R3K2R w KQkq d6 0 9"),
    ("chess", "4k3/8/8/8/8/8/8/R3K3 b Q - 9999 9999"),
    ("tic-tac-toe", "..o/.x./... x"),
    ("mnk-4x3-2-4p", "xx../..../y..z y -o"),
];

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn grid_wins_match_a_rescan(
        (width, height, length) in shapes(),
        players in 2..=4_usize,
        picks in vec(any::<Index>(), 625),
        (leaves_at, leaver) in (0..30_usize, 0..4_usize),
    ) {
        let rules = game(&format!("mnk-{width}x{height}-{length}-{players}p"));
        let mut position = rules.start();
        for (made, pick) in picks.iter().enumerate() {
            if made == leaves_at {
                position.withdraw(leaver);
            }
            position.play(pick.get::<String>(&position.legal_moves())).unwrap();
            let outcome = position.outcome();
            let winner = outcome.as_ref().and_then(|outcome| outcome.scores.iter().position(|&score| score == 1.0));
            prop_assert_eq!(winner.map(|seat| rules.sides()[seat].clone()), rescan(&position, length));
            prop_assert_eq!(outcome.is_some(), winner.is_some() || made as i32 + 1 == width * height);
            let reread = rules.position(&position.text()).unwrap();
            prop_assert_eq!((reread.text(), &reread.outcome()), (position.text(), &outcome));
            if outcome.is_some() {
                break;
            }
        }
    }

    #[test]
    fn chess_reads_back_what_it_writes(picks in vec(any::<Index>(), 150)) {
        let mut position = game("chess").start();
        for pick in picks {
            let (before, moves) = (position.clone(), position.legal_moves());
            if moves.is_empty() {
                break;
            }
            let played = position.play(pick.get::<String>(&moves)).unwrap();
            prop_assert_eq!(&played.text, pick.get(&moves));
            prop_assert_eq!(before.canonical(&played.details.notation), Ok(played.text));
            prop_assert_eq!(game("chess").position(&position.text()).unwrap().text(), position.text());
        }
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn any_text_gets_an_answer_or_a_short_message(text in noise(), (name, from) in select(&SAMPLES[..])) {
        check_message(Registry::standard().resolve(&text));
        check_message(game(name).position(&text));
        check_message(played(name, from, "").play(&text));
    }

    #[test]
    fn a_damaged_position_is_refused_or_playable(
        (name, from) in select(&SAMPLES[..]),
        edits in vec((any::<Index>(), "[pnkqPRKQxoyz1-9a-hw./ é\\x00-]{0,2}"), 1..3),
    ) {
        let mut pieces: Vec<_> = from.chars().map(String::from).collect();
        for (place, replacement) in edits {
            *place.get_mut(&mut pieces) = replacement;
        }
        let result = game(name).position(&pieces.concat());
        if let Ok(position) = &result {
            for mv in position.legal_moves() {
                prop_assert_eq!(position.clone().play(&mv).map(|played| played.text), Ok(mv));
            }
        }
        check_message(result);
    }
}

#[test]
fn huge_input_gets_a_short_message() {
    for text in ["x", "8/", "é ", "\u{0}", "a1"].map(|unit| unit.repeat(200_000)) {
        for (name, from) in SAMPLES {
            check_message(game(name).position(&format!("{text} x")));
            check_message(game(name).position(&format!("{text} w - -")));
            check_message(played(name, from, "").play(&text));
        }
    }
}
