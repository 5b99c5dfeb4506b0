//! Why an event cannot be run as asked.

const LONGEST_EXCERPT: usize = 40;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("{0}")]
    UnknownFormat(String),
    /// Holds the fewest allowed.
    #[error("a tournament needs at least {0} entrants")]
    TooFewEntrants(usize),
    /// Holds the most allowed.
    #[error("this format takes at most {0} entrants")]
    TooManyEntrants(usize),
    /// Holds the most that the field allows.
    #[error("too many rounds for this field, which allows at most {0}; play fewer rounds or wait for more entrants")]
    TooManyRounds(usize),
    #[error("{0}")]
    InvalidRules(String),
}

/// The start of a caller's text. A refusal travels in a header, which has room for only so much.
pub fn excerpt(text: &str) -> String {
    text.chars().take(LONGEST_EXCERPT).collect()
}
