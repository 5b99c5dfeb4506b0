use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::rules::Outcome;
use crate::time::as_optional_millis;
use crate::time_control::TimeControl;

/// What a file said about a game. Its moves were refereed; the rest are its claims. Part of the [stored format](super::Event).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Imported {
    pub(super) entries: Vec<ImportedEntry>,
    /// One for each seat.
    pub names: Vec<String>,
    pub(super) tags: Vec<(String, String)>,
    /// Only kept to be exported again: play goes on untimed.
    pub(super) time_control: Option<TimeControl>,
    pub result: Option<Outcome>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum ImportedEntry {
    Move(String, #[serde(with = "as_optional_millis")] Option<Duration>),
    Withdrawal(usize),
}
