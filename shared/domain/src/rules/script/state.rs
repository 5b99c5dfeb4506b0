//! The adapter for scripts.

use std::any::Any;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::{Evaluation, Interpreter, Played, Turn, delta};
use crate::rules::erased::{ErasedRules, ErasedState, State};
use crate::rules::{
    GameType, MoveError, MoveView, Movers, Outcome, PlayedMove, Position, PositionError, Random, RulesFailure, general,
};
use crate::sampling::InformationSet;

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

pub(in crate::rules) struct ScriptAdapter(pub Arc<dyn Interpreter>);

/// A state that can be shown and played on.
struct Evaluated {
    script: Arc<dyn Interpreter>,
    seats: usize,
    json: String,
    evaluation: Evaluation,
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

fn played_move(text: &str, seen_as: &[String]) -> PlayedMove {
    let view = |seen: &String| match seen.as_str() {
        MoveView::HIDDEN => MoveView::Hidden,
        _ if seen == text => MoveView::Shown,
        _ => MoveView::As(seen.clone()),
    };
    PlayedMove::general(text.to_owned(), seen_as.iter().map(view).collect())
}

impl ErasedRules for ScriptAdapter {
    fn sides(&self, seats: usize) -> Vec<String> {
        general::numbered_sides(seats)
    }

    fn set_up(&self, seats: usize, options: &Value, random: &mut Random) -> Result<State, RulesFailure> {
        Evaluated::new(&self.0, seats, self.0.set_up(seats, options, random)?)
    }

    fn parse(&self, _: &str) -> Result<State, PositionError> {
        Err(PositionError::new("this game is set up by its rules, and takes no start position"))
    }

    fn information_set(&self, view: &str, seat: usize) -> Option<Box<dyn InformationSet>> {
        self.0.information_set(view, seat)
    }
}

impl Evaluated {
    #[expect(clippy::new_ret_no_self)]
    fn new(script: &Arc<dyn Interpreter>, seats: usize, json: String) -> Result<State, RulesFailure> {
        Ok(Arc::new(Self { evaluation: script.evaluate(seats, &json)?, script: script.clone(), seats, json }))
    }
}

impl ErasedState for Evaluated {
    fn typed(&self) -> &dyn Any {
        self
    }

    fn movers(&self) -> Movers {
        self.evaluation.moving_seats()
    }

    fn view(&self, seat: Option<usize>) -> String {
        let views = &self.evaluation.views;
        seat.and_then(|seat| views.get(seat)).or(views.last()).unwrap_or(&self.json).clone()
    }

    fn legal_moves(&self, seat: usize) -> Vec<String> {
        self.evaluation.legal_moves(seat)
    }

    fn outcome(&self) -> Option<Outcome> {
        self.evaluation.outcome.clone()
    }

    fn canonical(&self, _: usize, text: &str) -> Result<String, MoveError> {
        Ok(text.trim().to_owned())
    }

    fn play(&self, seat: usize, text: &str, random: &mut Random) -> Result<(State, PlayedMove), MoveError> {
        let Self { script, seats, json, evaluation } = self;
        let text = evaluation.admit(seat, text)?;
        let Played { state, seen_as } = script.play(Turn { seats: *seats, state: json, seat, text }, random)?;
        Ok((Self::new(script, *seats, state)?, played_move(text, &seen_as)))
    }

    fn timeout_move(&self, seat: usize) -> Option<String> {
        self.evaluation.mover(seat)?.timeout_move.clone()
    }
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
