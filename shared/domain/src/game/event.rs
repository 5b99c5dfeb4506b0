//! The stored form of a game's log.
//!
//! These types *are* the format: an event is their JSON, and every later release must read it. Add kinds and optional
//! fields; never rename or remove one. Events hold player ids, not names, and outcomes as facts.

use serde::{Deserialize, Serialize};

use super::Setup;
use crate::rules::Outcome;
use crate::time::Moment;

const FORMAT: u32 = 1;

/// One thing that happened in a game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    #[serde(rename = "v")]
    pub(super) format: u32,
    #[serde(rename = "at")]
    pub time: Moment,
    #[serde(rename = "is")]
    pub kind: EventKind,
    /// The request that made it, if that had an id. It names the player and the action too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request: Option<String>,
    /// The result, if it ended the game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub result: Option<Outcome>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum EventKind {
    /// The first event of every log, and no other.
    Created(Box<Setup>),
    Moved {
        #[serde(rename = "move")]
        text: String,
    },
    /// A seat lost by something other than a move. Without a result, the others play on.
    Forfeited { seat: usize, reason: String },
}

/// Why a log cannot be folded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LogError {
    #[error("an event is in a form that this release does not know: {0}")]
    UnknownForm(String),
    #[error("version {1} of the rules of {0} is not registered")]
    UnknownRules(String, u32),
    #[error("event {0} does not fit the game: {1}")]
    Misfit(u32, String),
}

impl Event {
    pub(super) fn new(time: Moment, kind: EventKind) -> Self {
        Self { format: FORMAT, time, kind, request: None, result: None }
    }

    pub fn encode(&self) -> String {
        // Only a map with keys that are not text could fail, and there is none.
        serde_json::to_string(self).unwrap_or_default()
    }

    pub fn decode(text: &str) -> Result<Self, LogError> {
        match serde_json::from_str::<Self>(text) {
            Ok(event) if event.format == FORMAT => Ok(event),
            Ok(event) => Err(LogError::UnknownForm(format!("format {}", event.format))),
            Err(error) => Err(LogError::UnknownForm(error.to_string())),
        }
    }
}
