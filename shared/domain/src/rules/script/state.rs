//! The adapter for scripts.

use std::any::Any;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::{Evaluation, Interpreter, Played, Turn};
use crate::rules::erased::{ErasedRules, ErasedState, State};
use crate::rules::{
    Draw, GameType, MoveError, MoveView, Movers, Outcome, PlayedMove, Position, PositionError, Random, RulesFailure,
    general,
};
use crate::sampling::InformationSet;

/// What an event keeps of the state that it led to. Part of the stored format.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredState {
    /// Shows whether a replay has given the same state.
    hash: u64,
    movers: Vec<usize>,
    /// What each seat and then a spectator was shown in place of the move, unless all were shown the move.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    seen_as: Vec<String>,
    /// The state itself, from which later ones are replayed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    snapshot: Option<String>,
}

/// A move as its event has it.
pub(crate) struct StoredMove<'a> {
    pub seat: usize,
    pub text: &'a str,
    pub draws: &'a [Draw],
    pub after: &'a Arc<StoredState>,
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
    /// The position before and the move, unless there is a snapshot.
    origin: Option<(Position, usize, String, Vec<Draw>)>,
}

impl StoredState {
    /// Nothing, unless the position is a script's. `played` is the move that led to it.
    pub fn of(position: &Position, played: Option<&PlayedMove>, with_snapshot: bool) -> Option<Self> {
        let Evaluated { json, evaluation, seats, .. } = position.state()?;
        let seen_as = played.filter(|played| played.views.is_some()).map(|played| {
            let viewers = (0..*seats).map(Some).chain([None]);
            viewers.map(|viewer| played.text_for(viewer.into_iter()).to_owned()).collect()
        });
        Some(Self {
            hash: hash(json),
            movers: evaluation.moving_seats().into_vec(),
            seen_as: seen_as.unwrap_or_default(),
            snapshot: with_snapshot.then(|| json.clone()),
        })
    }
}

pub(crate) fn restore_set_up(game_type: &GameType, stored: &StoredState) -> Position {
    Position::new(game_type.clone(), Some(Arc::new(Restored { stored: Arc::new(stored.clone()), origin: None })))
}

pub(crate) fn restore_move(position: &mut Position, StoredMove { seat, text, draws, after }: StoredMove) -> PlayedMove {
    let origin = after.snapshot.is_none().then(|| (position.clone(), seat, text.to_owned(), draws.to_vec()));
    *position = Position::new(position.game_type().clone(), Some(Arc::new(Restored { stored: after.clone(), origin })));
    played_move(text, &after.seen_as)
}

/// The position ready to be shown and played on, unless it is so already. Runs the script.
pub(crate) fn evaluated(position: &Position) -> Result<Option<Position>, RulesFailure> {
    let game_type = position.game_type();
    let Some(script) = game_type.interpreter().filter(|_| position.state::<Restored>().is_some()) else {
        return Ok(None);
    };
    let seats = game_type.sides().len();
    let state = Evaluated::new(script, seats, replay(&**script, seats, position)?)?;
    Ok(Some(Position::new(game_type.clone(), Some(state))))
}

/// Goes back only as far as the last snapshot.
fn replay(script: &dyn Interpreter, seats: usize, position: &Position) -> Result<String, RulesFailure> {
    let differs = || RulesFailure::new("a stored move does not give the state that it gave when it was played");
    if let Some(Evaluated { json, .. }) = position.state() {
        return Ok(json.clone());
    }
    let Restored { stored, origin } = position.state().ok_or_else(differs)?;
    let Some((before, seat, text, draws)) = origin else { return stored.snapshot.clone().ok_or_else(differs) };
    let turn = Turn { seats, state: &replay(script, seats, before)?, seat: *seat, text };
    // A failure is the better explanation of draws that were not asked for.
    let mut played = Err(MoveError::no_mover());
    let drew_the_same = Random::replay(draws, |random| played = script.play(turn, random)).is_ok();
    match played {
        Ok(Played { state, .. }) if drew_the_same && hash(&state) == stored.hash => Ok(state),
        Err(MoveError::Failed(failure)) => Err(failure),
        _ => Err(differs()),
    }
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
        self.evaluation.mover(seat).and_then(|mover| mover.legal_moves.clone()).unwrap_or_default()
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
