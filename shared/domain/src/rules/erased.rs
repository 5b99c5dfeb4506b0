//! The adapter from typed [`Rules`] to trait objects that speak text.

use std::any::Any;
use std::sync::Arc;

use super::{MoveError, Outcome, PlayedMove, PositionError, Rules, quote};
use crate::walk::{self, Walk};

pub(super) trait ErasedRules: Send + Sync {
    fn start(self: Arc<Self>) -> Box<dyn ErasedState>;
    fn parse(self: Arc<Self>, text: &str) -> Result<Box<dyn ErasedState>, PositionError>;
}

pub(super) trait ErasedState: Send + Sync {
    fn boxed_clone(&self) -> Box<dyn ErasedState>;
    fn typed(&self) -> &dyn Any;
    fn turn(&self) -> usize;
    fn text(&self) -> String;
    fn legal_moves(&self) -> Vec<String>;
    fn outcome(&self) -> Option<Outcome>;
    fn canonical(&self, text: &str) -> Result<String, MoveError>;
    fn play(&mut self, text: &str) -> Result<PlayedMove, MoveError>;
    fn claimable_draw(&self) -> Option<String>;
    fn can_win(&self, seat: usize) -> bool;
    fn withdraw(&mut self, seat: usize) -> bool;
    fn perft(&self, depth: u32) -> u64;
    fn walk(&self) -> Box<dyn Walk>;
}

impl Clone for Box<dyn ErasedState> {
    fn clone(&self) -> Self {
        self.boxed_clone()
    }
}

impl<R: Rules> ErasedRules for R {
    fn start(self: Arc<Self>) -> Box<dyn ErasedState> {
        Box::new(RuledState { state: Rules::start(&*self), rules: self })
    }

    fn parse(self: Arc<Self>, text: &str) -> Result<Box<dyn ErasedState>, PositionError> {
        Ok(Box::new(RuledState { state: self.parse_position(text.trim())?, rules: self }))
    }
}

struct RuledState<R: Rules> {
    rules: Arc<R>,
    state: R::State,
}

impl<R: Rules> RuledState<R> {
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
    fn boxed_clone(&self) -> Box<dyn ErasedState> {
        Box::new(Self { rules: Arc::clone(&self.rules), state: self.state.clone() })
    }

    fn typed(&self) -> &dyn Any {
        &self.state
    }

    fn turn(&self) -> usize {
        self.rules.turn(&self.state)
    }

    fn text(&self) -> String {
        self.rules.format_position(&self.state)
    }

    fn legal_moves(&self) -> Vec<String> {
        self.rules.legal_moves(&self.state).iter().map(|mv| self.rules.format_move(mv)).collect()
    }

    fn outcome(&self) -> Option<Outcome> {
        self.rules.outcome(&self.state)
    }

    fn canonical(&self, text: &str) -> Result<String, MoveError> {
        Ok(self.rules.format_move(&self.legal_move(text)?))
    }

    fn play(&mut self, text: &str) -> Result<PlayedMove, MoveError> {
        let mv = self.legal_move(text)?;
        let before = self.state.clone();
        self.rules.play(&mut self.state, &mv);
        Ok(PlayedMove { text: self.rules.format_move(&mv), details: self.rules.details(&before, &mv, &self.state) })
    }

    fn claimable_draw(&self) -> Option<String> {
        self.rules.claimable_draw(&self.state)
    }

    fn can_win(&self, seat: usize) -> bool {
        self.rules.can_win(&self.state, seat)
    }

    fn withdraw(&mut self, seat: usize) -> bool {
        self.rules.withdraw(&mut self.state, seat)
    }

    fn perft(&self, depth: u32) -> u64 {
        if depth == 0 { 1 } else { count_leaves(&*self.rules, &self.state, depth) }
    }

    fn walk(&self) -> Box<dyn Walk> {
        walk::typed(Arc::clone(&self.rules), self.state.clone())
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
