//! The adapter for [`Rules`].

use std::any::Any;
use std::sync::Arc;

use serde_json::Value;
use smallvec::smallvec;

use super::{ErasedRules, ErasedState, State};
use crate::rules::{MoveError, Movers, Outcome, PlayedMove, PositionError, Random, Rules, RulesFailure, quote};
use crate::walk::{self, Walk};

pub struct SimpleAdapter<R>(pub Arc<R>);

impl<R: Rules> ErasedRules for SimpleAdapter<R> {
    fn sides(&self, _: usize) -> Vec<String> {
        self.0.sides()
    }

    fn set_up(&self, _: usize, _: &Value, _: &mut Random) -> Result<State, RulesFailure> {
        Ok(Arc::new(RuledState { state: self.0.start(), rules: self.0.clone() }))
    }

    fn parse(&self, text: &str) -> Result<State, PositionError> {
        Ok(Arc::new(RuledState { state: self.0.parse_position(text.trim())?, rules: self.0.clone() }))
    }
}

struct RuledState<R: Rules> {
    rules: Arc<R>,
    state: R::State,
}

impl<R: Rules> RuledState<R> {
    fn with(&self, state: R::State) -> State {
        Arc::new(Self { rules: self.rules.clone(), state })
    }

    /// Legality is checked here, so that no game can forget to.
    fn legal_move(&self, text: &str) -> Result<R::Move, MoveError> {
        let text = text.trim();
        let mv = self.rules.parse_move(&self.state, text)?;
        if self.rules.is_legal(&self.state, &mv) {
            Ok(mv)
        } else {
            Err(MoveError::Illegal(format!("{} cannot be played here; choose one of the legal moves", quote(text))))
        }
    }
}

impl<R: Rules> ErasedState for RuledState<R> {
    fn typed(&self) -> &dyn Any {
        &self.state
    }

    fn movers(&self) -> Movers {
        smallvec![self.rules.turn(&self.state)]
    }

    fn view(&self, _: Option<usize>) -> String {
        self.rules.format_position(&self.state)
    }

    fn legal_moves(&self, _: usize) -> Vec<String> {
        self.rules.legal_moves(&self.state).iter().map(|mv| self.rules.format_move(mv)).collect()
    }

    fn outcome(&self) -> Option<Outcome> {
        self.rules.outcome(&self.state)
    }

    fn canonical(&self, _: usize, text: &str) -> Result<String, MoveError> {
        Ok(self.rules.format_move(&self.legal_move(text)?))
    }

    fn play(&self, _: usize, text: &str, _: &mut Random) -> Result<(State, PlayedMove), MoveError> {
        let mv = self.legal_move(text)?;
        let mut after = self.state.clone();
        self.rules.play(&mut after, &mv);
        let details = self.rules.details(&self.state, &mv, &after);
        Ok((self.with(after), PlayedMove { text: self.rules.format_move(&mv), details, views: None }))
    }

    fn claimable_draw(&self) -> Option<String> {
        self.rules.claimable_draw(&self.state)
    }

    fn can_win(&self, seat: usize) -> bool {
        self.rules.can_win(&self.state, seat)
    }

    fn withdraw(&self, seat: usize) -> Option<State> {
        let mut after = self.state.clone();
        self.rules.withdraw(&mut after, seat).then(|| self.with(after))
    }

    fn perft(&self, depth: u32) -> u64 {
        if depth == 0 { 1 } else { count_leaves(&*self.rules, &self.state, depth) }
    }

    fn walk(&self) -> Option<Box<dyn Walk>> {
        Some(walk::typed(Arc::clone(&self.rules), self.state.clone()))
    }
}

fn count_leaves<R: Rules>(rules: &R, state: &R::State, depth: u32) -> u64 {
    let moves = rules.legal_moves(state);
    if depth == 1 {
        return moves.len() as u64;
    }
    let leaves_after = |mv| {
        let mut next = state.clone();
        rules.play(&mut next, mv);
        count_leaves(rules, &next, depth - 1)
    };
    moves.iter().map(leaves_after).sum()
}
