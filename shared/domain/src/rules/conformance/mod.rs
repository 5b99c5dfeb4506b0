//! Plays random games to see that rules keep the promises which the server relies on.

pub(super) mod general;
pub(super) mod simple;

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;

use super::registry::is_kebab_case;
use super::{AnyRules, Registry, quote};

/// Games are begun until so many positions have been seen.
const POSITIONS: usize = 2000;
const MOST_MOVES: usize = 500;
/// Of a position's legal moves, so that a wide game takes no longer than a narrow one.
const MOVES_TRIED: usize = 12;
const RUBBISH: [&str; 9] = ["", "0", "-1", "/", "z", "é♞", "\0", "99999999999999999999", "a1 a1 a1 a1 a1 a1 a1"];

/// A promise of the rules that was broken. Its message says which, and how to get there.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Nonconformance(String);

/// As its message, which is then what a failed test prints.
impl fmt::Debug for Nonconformance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Checks a game's rules, for a test to call. It plays the same random games every time.
///
/// It finds names that the server would refuse, positions and moves that do not read back, a game that is stuck
/// without an outcome, play that differs when it is repeated, and parsers that panic on bad input. Whether these are
/// the right rules for your game is for your own tests.
///
/// Of [`GeneralRules`](super::GeneralRules) it also requires that every mover has a move, and that a sampled state gives
/// the view and the legal moves that it came from. The last line of its message is then a transcript for
/// [`replay`](super::replay).
pub fn check<Kind>(rules: impl AnyRules<Kind>) -> Result<(), Nonconformance> {
    rules.check_play()?;
    Registry::standard().register(rules).map_err(|error| Nonconformance(error.to_string()))
}

fn without_panic(play: impl FnOnce() -> Result<(), String>) -> Result<(), String> {
    catch_unwind(AssertUnwindSafe(play)).unwrap_or_else(|_| Err("the rules panicked".to_owned()))
}

fn require(holds: bool, fault: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault()) }
}

fn check_reason(reason: &str) -> Result<(), String> {
    require(is_kebab_case(reason), || format!("the reason {} is not kebab-case", quote(reason)))
}

fn damaged(text: &str, rng: &mut Rng) -> String {
    let characters: Vec<_> = text.chars().collect();
    let rubbish = rng.choice(RUBBISH).unwrap_or_default().to_owned();
    let insert = rng.choice(&characters).filter(|_| rng.bool()).map_or(rubbish, char::to_string);
    let (start, rest) = characters.split_at(rng.usize(..=characters.len()));
    let dropped = rng.choice([0, 1, 1, rest.len()]).unwrap_or_default();
    let text = String::from_iter(start) + &insert + &String::from_iter(rest.iter().skip(dropped));
    text.trim().to_owned()
}

#[cfg(test)]
mod tests {
    use crate::chess::Chess;
    use crate::grid::Grid;
    use crate::hearts::Hearts;
    use crate::rules::AnyRules;

    #[test]
    fn the_built_in_games_conform() {
        Chess.check_play().unwrap();
        Hearts.check_play().unwrap();
        for grid in [Grid::TIC_TAC_TOE, Grid::GOMOKU, Grid::from_dimensions("5x4-3-4p").unwrap()] {
            grid.check_play().unwrap();
        }
    }
}
