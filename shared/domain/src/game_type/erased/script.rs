//! The adapter for scripts.

use std::any::Any;
use std::sync::Arc;

use serde_json::Value;

use super::{ErasedRules, ErasedState, State};
use crate::rules::{
    MoveError, MoveView, Movers, Outcome, PlayedMove, PositionError, Random, RulesFailure, numbered_sides,
};
use crate::sampling::InformationSet;
use crate::script::{Evaluation, Interpreter, Played, Turn};

pub struct ScriptAdapter(pub Arc<dyn Interpreter>);

/// A state that can be shown and played on.
pub struct Evaluated {
    script: Arc<dyn Interpreter>,
    pub seats: usize,
    pub json: String,
    pub evaluation: Evaluation,
}

pub fn played_move(text: &str, seen_as: &[String]) -> PlayedMove {
    let view = |seen: &String| match seen.as_str() {
        MoveView::HIDDEN => MoveView::Hidden,
        _ if seen == text => MoveView::Shown,
        _ => MoveView::As(seen.clone()),
    };
    PlayedMove::general(text.to_owned(), seen_as.iter().map(view).collect())
}

impl ErasedRules for ScriptAdapter {
    fn sides(&self, seats: usize) -> Vec<String> {
        numbered_sides(seats)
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
    pub fn new(script: &Arc<dyn Interpreter>, seats: usize, json: String) -> Result<State, RulesFailure> {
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
