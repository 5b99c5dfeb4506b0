//! Refusals. Each message is a sentence for the person who sent the input.

use thiserror::Error;

/// Why a move was refused.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum MoveError {
    /// The text is not a move in this game's notation.
    #[error("{0}")]
    Malformed(String),
    /// The text is well formed, but names no single move that can be played here.
    #[error("{0}")]
    Illegal(String),
    #[doc(hidden)]
    #[error(transparent)]
    Failed(#[from] RulesFailure),
}

impl MoveError {
    pub(crate) fn no_mover() -> Self {
        Self::Illegal("that seat cannot move now".to_owned())
    }

    pub(crate) fn not_listed() -> Self {
        Self::Illegal("that cannot be played here; choose a legal move".to_owned())
    }
}

/// A fault in a script. Its message is all that a player may be told.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[error("the game's rules failed, and nothing has changed")]
pub struct RulesFailure {
    /// For the script's author. It may hold a game's secrets.
    pub cause: String,
    /// The limit on time that stopped the script, if one did. Another try may then do better.
    pub overrun: Option<Overrun>,
}

/// A limit on the time of a script's call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overrun {
    /// The script did too much work.
    CpuTime,
    /// The machine may just have been busy.
    RealTime,
}

impl RulesFailure {
    pub fn new(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), overrun: None }
    }
}

/// Why a position was refused.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[error("{0}")]
pub struct PositionError(String);

impl PositionError {
    /// An error whose message names the cause.
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }
}

/// The start of some input, escaped and in quotes, so that it is safe in a message or a log line.
pub fn quote(input: &str) -> String {
    const LONGEST: usize = 40;
    let mut shown = String::new();
    for character in input.chars() {
        let escaped = if character == '\'' { character.to_string() } else { character.escape_debug().to_string() };
        if shown.chars().count() + escaped.chars().count() > LONGEST {
            shown.push('…');
            break;
        }
        shown += &escaped;
    }
    format!("\"{shown}\"")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_quote_escapes_what_would_end_it_and_keeps_an_apostrophe() {
        assert_eq!(super::quote("O'Brien \"\n"), r#""O'Brien \"\n""#);
    }
}
