//! A game whose secrets are unique strings, so that a test can look for them anywhere.
//!
//! In each round all give up one of their secrets at the same time, and then each gets a new one. The word
//! `secret-4-1-…` belongs to seat 1 of a game for four, and `secret-4-stock-…` to nobody.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use turnhall::rules::{GeneralRules, MoveError, MoveView, Outcome, Random};

pub struct Whispers;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Table {
    rounds_left: u64,
    hands: Vec<Vec<String>>,
    given: Vec<Option<String>>,
    stock: String,
    leak: String,
}

fn secret(seats: usize, owner: impl std::fmt::Display, random: &mut Random) -> String {
    format!("secret-{seats}-{owner}-{:x}{:x}", random.below(1 << 30), random.below(1 << 30))
}

impl GeneralRules for Whispers {
    type State = Table;
    type Move = String;
    type View = Table;

    fn name(&self) -> String {
        "whispers".into()
    }

    fn title(&self) -> String {
        "Whispers".into()
    }

    fn seats(&self) -> RangeInclusive<usize> {
        2..=4
    }

    fn options_schema(&self) -> Option<Value> {
        let rounds = json!({"type": "integer", "minimum": 1, "maximum": 5, "default": 2});
        let leak = json!({"enum": ["none", "view", "move", "log"], "default": "none"});
        Some(json!({"type": "object", "properties": {"rounds": rounds, "leak": leak}, "additionalProperties": false}))
    }

    fn set_up(&self, seats: usize, options: &Value, random: &mut Random) -> Table {
        Table {
            rounds_left: options["rounds"].as_u64().unwrap_or_default(),
            hands: (0..seats).map(|seat| vec![secret(seats, seat, random), secret(seats, seat, random)]).collect(),
            given: vec![None; seats],
            stock: secret(seats, "stock", random),
            leak: options["leak"].as_str().unwrap_or_default().to_owned(),
        }
    }

    fn movers(&self, table: &Table) -> Vec<usize> {
        (0..table.given.len()).filter(|&seat| table.given[seat].is_none()).collect()
    }

    fn legal_moves(&self, table: &Table, seat: usize) -> Vec<String> {
        table.hands[seat].clone()
    }

    fn parse_move(&self, text: &str) -> Result<String, MoveError> {
        Ok(text.to_owned())
    }

    fn format_move(&self, word: &String) -> String {
        word.clone()
    }

    fn play(&self, table: &mut Table, seat: usize, word: &String, random: &mut Random) {
        if table.leak == "log" {
            eprintln!("{word}");
        }
        table.hands[seat].retain(|kept| kept != word);
        table.given[seat] = Some(word.clone());
        if self.movers(table).is_empty() {
            let seats = table.hands.len();
            table.hands.iter_mut().enumerate().for_each(|(seat, hand)| hand.push(secret(seats, seat, random)));
            (table.rounds_left, table.given) = (table.rounds_left - 1, vec![None; seats]);
        }
    }

    /// The earlier seat does better.
    fn outcome(&self, table: &Table) -> Option<Outcome> {
        let scores = (0..table.hands.len()).map(|seat| 0.6 - 0.1 * seat as f64);
        (table.rounds_left == 0).then(|| Outcome::new(scores.collect(), "last-round"))
    }

    fn view(&self, table: &Table, viewer: Option<usize>) -> Table {
        let mut view = table.clone();
        for seat in (0..table.hands.len()).filter(|&seat| Some(seat) != viewer) {
            view.hands[seat].iter_mut().chain(&mut view.given[seat]).for_each(String::clear);
        }
        if table.leak != "view" {
            view.stock.clear();
        }
        view
    }

    fn view_move(&self, before: &Table, _: usize, _: &String, _: Option<usize>) -> MoveView {
        if before.leak == "move" { MoveView::Shown } else { MoveView::Hidden }
    }
}
