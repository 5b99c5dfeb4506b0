//! The conformance check, on a game that has one fault at a time.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use turnhall_domain::registry::check;
use turnhall_domain::rules::{MoveError, Outcome, PositionError, Rules};

/// Add one or two to the total; whoever reaches nine wins.
struct Race {
    fault: &'static str,
    plays: AtomicU8,
}

impl Rules for Race {
    type State = (u8, usize);
    type Move = u8;

    fn name(&self) -> String {
        if self.fault == "name" { "The Race" } else { "race" }.into()
    }
    fn title(&self) -> String {
        "Race".into()
    }
    fn sides(&self) -> Vec<String> {
        vec!["hare".into(), "tortoise".into()]
    }
    fn start(&self) -> (u8, usize) {
        (0, 0)
    }
    fn parse_position(&self, text: &str) -> Result<(u8, usize), PositionError> {
        match text.split_once(' ').map(|(total, turn)| (total.parse(), turn.parse())) {
            Some((Ok(total @ 0..=9), Ok(_))) if self.fault == "forgets the turn" => Ok((total, 0)),
            Some((Ok(total @ 0..=9), Ok(turn))) if turn < 2 || self.fault == "takes any turn" => Ok((total, turn)),
            _ => Err(PositionError::new("write the total and the seat to move")),
        }
    }
    fn format_position(&self, (total, turn): &(u8, usize)) -> String {
        format!("{total} {turn}")
    }
    fn turn(&self, &(_, turn): &(u8, usize)) -> usize {
        turn
    }
    fn legal_moves(&self, &(total, _): &(u8, usize)) -> Vec<u8> {
        (1..=(9 - total).min(2)).chain((self.fault == "lists twice").then_some(1)).collect()
    }
    fn is_legal(&self, state: &(u8, usize), step: &u8) -> bool {
        self.fault == "allows anything" || self.legal_moves(state).contains(step)
    }
    fn parse_move(&self, _: &(u8, usize), text: &str) -> Result<u8, MoveError> {
        assert!(self.fault != "panics" || text.is_ascii());
        text.parse().map_err(|_| MoveError::Malformed("write 1 or 2".into()))
    }
    fn format_move(&self, step: &u8) -> String {
        (step + u8::from(self.fault == "misspells")).to_string()
    }
    fn play(&self, state: &mut (u8, usize), step: &u8) {
        let luck = if self.fault == "rolls dice" { self.plays.fetch_add(1, Relaxed) % 2 } else { 0 };
        *state = (state.0 + step + luck, 1 - state.1);
    }
    fn outcome(&self, &(total, turn): &(u8, usize)) -> Option<Outcome> {
        let seats = if self.fault == "scores three" { 3 } else { 2 };
        (total == 9 && self.fault != "never ends").then(|| Outcome::win(seats, 1 - turn, "finish-line"))
    }
}

#[test]
fn each_fault_is_found_and_named() {
    let verdict = |fault| check(Race { fault, plays: AtomicU8::new(0) });
    assert_eq!(verdict(""), Ok(()));
    for (fault, expected) in [
        ("name", "must be kebab-case"),
        ("forgets the turn", "reads back as another position, after the moves ["),
        ("takes any turn", "`turn` is no seat"),
        ("lists twice", "\"1\" is listed twice"),
        ("allows anything", "`is_legal` and `legal_moves` disagree"),
        ("panics", "é♞"),
        ("misspells", "`parse_move` does not read"),
        ("rolls dice", "the same moves gave two positions"),
        ("scores three", "for each seat"),
        ("never ends", "neither a legal move nor an outcome"),
    ] {
        let message = verdict(fault).unwrap_err().to_string();
        assert!(message.contains(expected), "{fault}: {message}");
    }
}
