use thiserror::Error;

use crate::rules::quote;

/// A name that is no game type. The message says which names would work.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
pub enum UnknownGameType {
    #[error("{0}")]
    Name(String),
    /// The game exists, but not for that many seats.
    #[error("{0}")]
    SeatCount(String),
}

/// Why a game could not be registered. Each case holds the game's name.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum RegisterError {
    /// Another game has the name, or it starts with `mnk-`.
    #[error("the game type name {} is taken; choose another", quote(.0))]
    NameTaken(String),
    /// The name is not kebab-case, is too long, or ends like a number of seats.
    #[error(
        "the game type name {} must be kebab-case, such as connect-four, at most 64 characters, and not end as -4p does",
        quote(.0)
    )]
    InvalidName(String),
    /// There are fewer than two sides, too many, or two with one name.
    #[error("the game type {} needs at least two sides and at most 32, each with its own name", quote(.0))]
    InvalidSides(String),
    /// The schema of the options is no JSON Schema, or refuses its own defaults. The cause comes second.
    #[error("the options of the game type {} are unsound: {}", quote(.0), .1)]
    InvalidOptions(String, String),
}
