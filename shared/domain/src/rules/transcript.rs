//! A general game as JSON: what an export holds, and how `check` reports a game that failed.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Draw, GeneralRules, Outcome, Random};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Transcript {
    pub game_type: String,
    pub rules_version: u32,
    /// A name for each seat.
    pub players: Vec<String>,
    pub options: Value,
    /// Of the set-up. Only a whole record has them, and those of its moves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub draws: Option<Vec<Draw>>,
    pub steps: Vec<TranscriptStep>,
    #[serde(skip_serializing_if = "Value::is_null")]
    pub position: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<Outcome>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum TranscriptStep {
    Move {
        seat: usize,
        #[serde(rename = "move")]
        text: String,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        draws: Vec<Draw>,
    },
    Withdrawal {
        withdrawn: usize,
    },
}

impl Transcript {
    pub fn text(&self) -> String {
        // Only a map with keys that are not text could fail, and there is none.
        serde_json::to_string(self).unwrap_or_default()
    }
}

/// Why a transcript cannot be replayed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ReplayError(String);

/// The state at the end of a *transcript*: a game that [`check`](crate::registry::check) reported, or an admin exported.
pub fn replay<R: GeneralRules>(rules: &R, transcript: &str) -> Result<R::State, ReplayError> {
    let transcript = serde_json::from_str(transcript).map_err(|error| format!("this is no transcript: {error}"));
    transcript.and_then(|transcript| play(rules, transcript)).map_err(ReplayError)
}

fn play<R: GeneralRules>(rules: &R, transcript: Transcript) -> Result<R::State, String> {
    let Transcript { players, options, draws, steps, .. } = transcript;
    let draws = draws.ok_or("this export has only what one viewer saw; an admin can export the whole record")?;
    if !rules.seats().contains(&players.len()) {
        return Err(format!("the game is not for {} players", players.len()));
    }
    let state = Random::replay(&draws, |random| rules.set_up(players.len(), &options, random));
    let mut state = state.map_err(|error| format!("the set-up: {error}"))?;
    for (number, step) in (1..).zip(steps) {
        take(rules, &mut state, players.len(), step).map_err(|cause| format!("step {number}: {cause}"))?;
    }
    Ok(state)
}

fn take<R: GeneralRules>(rules: &R, state: &mut R::State, seats: usize, step: TranscriptStep) -> Result<(), String> {
    match step {
        TranscriptStep::Withdrawal { withdrawn } if withdrawn < seats && rules.withdraw(state, withdrawn) => Ok(()),
        TranscriptStep::Withdrawal { withdrawn } => Err(format!("seat {withdrawn} cannot withdraw")),
        TranscriptStep::Move { seat, text, draws } => {
            let mv = rules.parse_move(&text).map_err(|error| error.to_string())?;
            if !rules.movers(state).contains(&seat) || !rules.legal_moves(state, seat).contains(&mv) {
                return Err(format!("seat {seat} cannot play {}", super::quote(&text)));
            }
            Random::replay(&draws, |random| rules.play(state, seat, &mv, random)).map_err(|error| error.to_string())
        }
    }
}
