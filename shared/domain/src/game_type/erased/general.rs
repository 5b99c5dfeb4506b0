//! The adapter for [`GeneralRules`].

use std::any::Any;
use std::sync::Arc;

use serde_json::Value;

use super::{ErasedRules, ErasedState, State};
use crate::rules::{
    GeneralRules, MoveError, MoveView, Movers, Outcome, PlayedMove, PositionError, Random, RulesFailure,
};
use crate::sampling::{self, InformationSet};

pub struct GeneralAdapter<R>(pub Arc<R>);

impl<R: GeneralRules> ErasedRules for GeneralAdapter<R> {
    fn sides(&self, seats: usize) -> Vec<String> {
        self.0.sides(seats)
    }

    fn set_up(&self, seats: usize, options: &Value, random: &mut Random) -> Result<State, RulesFailure> {
        Ok(Arc::new(RuledState { state: self.0.set_up(seats, options, random), rules: self.0.clone(), seats }))
    }

    fn parse(&self, _: &str) -> Result<State, PositionError> {
        Err(PositionError::new(format!("{} is set up by its rules, and takes no start position", self.0.name())))
    }

    fn information_set(&self, view: &str, seat: usize) -> Option<Box<dyn InformationSet>> {
        Some(sampling::typed(self.0.clone(), serde_json::from_str(view).ok()?, seat))
    }
}

struct RuledState<R: GeneralRules> {
    rules: Arc<R>,
    state: R::State,
    seats: usize,
}

impl<R: GeneralRules> RuledState<R> {
    fn with(&self, state: R::State) -> State {
        Arc::new(Self { rules: self.rules.clone(), state, seats: self.seats })
    }

    fn legal_move(&self, seat: usize, text: &str) -> Result<R::Move, MoveError> {
        let Self { rules, state, .. } = self;
        let mv = rules.parse_move(text.trim())?;
        if rules.legal_moves(state, seat).contains(&mv) {
            return Ok(mv);
        }
        let why = rules.why_illegal(&rules.view(state, Some(seat)), &mv);
        Err(why.map_or_else(MoveError::not_listed, MoveError::Illegal))
    }

    /// For each seat and then a spectator.
    fn views_of(&self, seat: usize, mv: &R::Move) -> Box<[MoveView]> {
        let view = |viewer| match viewer == Some(seat) || !self.rules.has_secrets() {
            true => MoveView::Shown,
            false => self.rules.view_move(&self.state, seat, mv, viewer),
        };
        (0..self.seats).map(Some).chain([None]).map(view).collect()
    }
}

impl<R: GeneralRules> ErasedState for RuledState<R> {
    fn typed(&self) -> &dyn Any {
        &self.state
    }

    fn movers(&self) -> Movers {
        let movers = self.rules.movers(&self.state);
        (0..self.seats).filter(|seat| movers.contains(seat)).collect()
    }

    fn view(&self, seat: Option<usize>) -> String {
        // `check` reports a view that is no JSON.
        serde_json::to_string(&self.rules.view(&self.state, seat)).unwrap_or_default()
    }

    fn legal_moves(&self, seat: usize) -> Vec<String> {
        self.rules.legal_moves(&self.state, seat).iter().map(|mv| self.rules.format_move(mv)).collect()
    }

    fn outcome(&self) -> Option<Outcome> {
        let mut outcome = self.rules.outcome(&self.state)?;
        // JSON has no such numbers, so the game could be stored and never read again.
        outcome.scores.iter_mut().chain(&mut outcome.points).filter(|it| !it.is_finite()).for_each(|it| *it = 0.0);
        Some(outcome)
    }

    fn canonical(&self, seat: usize, text: &str) -> Result<String, MoveError> {
        Ok(self.rules.format_move(&self.legal_move(seat, text)?))
    }

    fn play(&self, seat: usize, text: &str, random: &mut Random) -> Result<(State, PlayedMove), MoveError> {
        let mv = self.legal_move(seat, text)?;
        let (text, views) = (self.rules.format_move(&mv), self.views_of(seat, &mv));
        let mut after = self.state.clone();
        self.rules.play(&mut after, seat, &mv, random);
        Ok((self.with(after), PlayedMove::general(text, views)))
    }

    fn withdraw(&self, seat: usize) -> Option<State> {
        let mut after = self.state.clone();
        self.rules.withdraw(&mut after, seat).then(|| self.with(after))
    }

    fn timeout_move(&self, seat: usize) -> Option<String> {
        self.rules.timeout_move(&self.state, seat).map(|mv| self.rules.format_move(&mv))
    }
}
