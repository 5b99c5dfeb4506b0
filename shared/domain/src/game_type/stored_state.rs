//! A script's states in a log. An event stores enough for the log to be folded without running the script.

use std::any::Any;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::erased::script::{Evaluated, played_move};
use super::erased::{ErasedState, State};
use super::{GameType, Position, delta};
use crate::rules::{MoveError, Movers, Outcome, PlayedMove, Random, RulesFailure};

/// What an event keeps of the state that it led to. Part of the stored format.
///
/// The state is stored and not replayed, so that no mistake in a script and no new interpreter can lose a move.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredState {
    /// Shows whether the state has been put together rightly.
    hash: u64,
    movers: Vec<usize>,
    /// What each seat and then a spectator was shown in place of the move, unless all were shown the move.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    seen_as: Vec<String>,
    /// The whole state, or else its delta.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    snapshot: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    delta: Vec<String>,
}

/// A state that has come from a log. It has only its movers, until it is [`evaluated`].
struct Restored {
    stored: Arc<StoredState>,
    /// The position that its delta applies to.
    before: Option<Position>,
}

impl StoredState {
    /// Nothing, unless the position is a script's. `played` is the move that led to it. Without `before` it is a snapshot.
    pub fn of(position: &Position, played: Option<&PlayedMove>, before: Option<&Position>) -> Option<Self> {
        let Evaluated { json, evaluation, seats, .. } = position.state()?;
        let seen_as = played.filter(|played| played.views.is_some()).map(|played| {
            let viewers = (0..*seats).map(Some).chain([None]);
            viewers.map(|viewer| played.text_for(viewer.into_iter()).to_owned()).collect()
        });
        let before = before.and_then(Position::state::<Evaluated>);
        Some(Self {
            hash: hash(json),
            movers: evaluation.moving_seats().into_vec(),
            seen_as: seen_as.unwrap_or_default(),
            snapshot: before.is_none().then(|| json.clone()),
            delta: before.map(|before| delta::between(&before.json, json)).unwrap_or_default(),
        })
    }
}

pub(crate) fn restore_set_up(game_type: &GameType, stored: &Arc<StoredState>) -> Position {
    Position::new(game_type.clone(), Some(Arc::new(Restored { stored: stored.clone(), before: None })))
}

pub(crate) fn restore_move(position: &mut Position, text: &str, after: &Arc<StoredState>) -> PlayedMove {
    let restored = Restored { stored: after.clone(), before: after.snapshot.is_none().then(|| position.clone()) };
    *position = Position::new(position.game_type().clone(), Some(Arc::new(restored)));
    played_move(text, &after.seen_as)
}

/// The position ready to be shown and played on, unless it is so already. Runs the script.
pub(crate) fn evaluated(position: &Position) -> Result<Option<Position>, RulesFailure> {
    let game_type = position.game_type();
    let Some(script) = game_type.interpreter().filter(|_| position.state::<Restored>().is_some()) else {
        return Ok(None);
    };
    let json = json_of(position).ok_or_else(|| RulesFailure::new("a stored state is damaged"))?;
    Ok(Some(Position::new(game_type.clone(), Some(Evaluated::new(script, game_type.sides().len(), json)?))))
}

/// The position with only what it takes to be [`evaluated`] again, if it has more.
pub(crate) fn unevaluated(position: &Position) -> Option<Position> {
    Some(restore_set_up(position.game_type(), &Arc::new(StoredState::of(position, None, None)?)))
}

/// Goes back only as far as the last snapshot.
fn json_of(position: &Position) -> Option<String> {
    if let Some(Evaluated { json, .. }) = position.state() {
        return Some(json.clone());
    }
    let Restored { stored, before } = position.state()?;
    let json = stored.snapshot.clone().or_else(|| delta::apply(&json_of(before.as_ref()?)?, &stored.delta))?;
    (hash(&json) == stored.hash).then_some(json)
}

fn hash(state: &str) -> u64 {
    Sha256::digest(state).first_chunk().map_or(0, |bytes| u64::from_be_bytes(*bytes))
}

impl ErasedState for Restored {
    fn typed(&self) -> &dyn Any {
        self
    }

    fn movers(&self) -> Movers {
        self.stored.movers.iter().copied().collect()
    }

    fn view(&self, _: Option<usize>) -> String {
        String::new()
    }

    fn legal_moves(&self, _: usize) -> Vec<String> {
        Vec::new()
    }

    fn outcome(&self) -> Option<Outcome> {
        None
    }

    fn canonical(&self, _: usize, text: &str) -> Result<String, MoveError> {
        Ok(text.trim().to_owned())
    }

    fn play(&self, _: usize, _: &str, _: &mut Random) -> Result<(State, PlayedMove), MoveError> {
        Err(RulesFailure::new("the state has not been evaluated").into())
    }
}
