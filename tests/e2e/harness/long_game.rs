//! A game that is long enough to be interrupted: each player fills a row, and the first gets there first.

use std::ops::RangeInclusive;

pub const GAME_TYPE: &str = "mnk-10x3-10";
pub const LAST_MOVE: usize = 19;

pub fn move_text(number: usize) -> String {
    format!("{}{}", char::from(b'a' + (number as u8 - 1) / 2), 2 - number % 2)
}

/// The moves with these numbers, separated by spaces.
pub fn moves(numbers: RangeInclusive<usize>) -> String {
    numbers.map(move_text).collect::<Vec<_>>().join(" ")
}
