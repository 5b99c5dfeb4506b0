//! Plays random games to see that rules keep the promises which the server relies on.

pub(crate) mod general;
pub(crate) mod simple;

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;

use super::quote;

/// Games are begun until so many positions have been seen.
const POSITIONS: usize = 2000;
const MOST_MOVES: usize = 500;
/// Of a position's legal moves, so that a wide game takes no longer than a narrow one.
const MOVES_TRIED: usize = 12;
const RUBBISH: [&str; 9] = ["", "0", "-1", "/", "z", "é♞", "\0", "99999999999999999999", "a1 a1 a1 a1 a1 a1 a1"];

/// A promise of the rules that was broken. Its message says which, and how to get there.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Nonconformance(pub(crate) String);

/// As its message, which is then what a failed test prints.
impl fmt::Debug for Nonconformance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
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

pub(crate) fn is_kebab_case(name: &str) -> bool {
    name.split('-').all(|word| !word.is_empty() && word.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9')))
}
