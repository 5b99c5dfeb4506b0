//! Why a file, or one game in it, was refused.

use std::fmt;

use super::{LARGEST_FILE, MOST_GAMES};
use crate::rules::quote;

/// Why no game of a file was read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadFile {
    /// It has more than [`LARGEST_FILE`] bytes.
    #[error("the file is larger than {} MiB; split it into smaller files", LARGEST_FILE >> 20)]
    TooLarge,
    /// It has more than [`MOST_GAMES`] games.
    #[error("the file has more than {MOST_GAMES} games; split it into smaller files")]
    TooManyGames,
    /// Nothing in it is a tag or a move.
    #[error("the file has no games; it should hold PGN, or a move list that starts like [GameType \"gomoku\"]")]
    NoGames,
    /// It is an archive or a word processor's document.
    #[error("the file is compressed or is a document, not plain text; unpack it or save it as text")]
    NotText,
}

/// A game that was refused or, as a [warning](super::Record::warning), was not read whole or with certainty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadGame {
    /// Its place in the file, from 1.
    pub number: usize,
    /// The line of the fault, from 1.
    pub line: usize,
    /// The start of the move as written, or empty if the fault is not in a move.
    pub move_text: String,
    /// The kind of fault.
    pub problem: Problem,
    /// The fault in words.
    pub cause: String,
}

/// The kinds of fault in a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    /// A move cannot be played, or could be either of two.
    IllegalMove,
    /// Something among the moves is no move, a comment or variation is not closed, or a result or clock is unclear.
    MalformedMove,
    /// The start position was refused.
    InvalidPosition,
    /// The registry has no such game type, or not that version of its rules.
    UnknownGameType,
    /// It is a chess variant, such as Chess960.
    UnsupportedVariant,
    /// It has too many moves, or variations nested too deep.
    TooLong,
}

impl BadGame {
    pub(super) fn new(line: usize, problem: Problem, cause: impl fmt::Display) -> Self {
        Self { number: 0, line, move_text: String::new(), problem, cause: cause.to_string() }
    }

    pub(super) fn at_move(self, text: &str) -> Self {
        Self { move_text: super::tag::clean(text).chars().take(40).collect(), ..self }
    }
}

impl fmt::Display for BadGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "game {}, line {}", self.number, self.line)?;
        if !self.move_text.is_empty() {
            write!(f, ", move {}", quote(&self.move_text))?;
        }
        write!(f, ": {}", self.cause)
    }
}

impl std::error::Error for BadGame {}
