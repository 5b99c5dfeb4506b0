//! Rules as trait objects that speak text: the one interface that the server knows, and an adapter onto it for each
//! way of writing a game.

mod general;
pub mod script;
mod simple;

use std::any::Any;
use std::sync::Arc;

pub(super) use general::GeneralAdapter;
pub(super) use script::ScriptAdapter;
use serde_json::Value;
pub(super) use simple::SimpleAdapter;

use crate::rules::{MoveError, Movers, Outcome, PlayedMove, PositionError, Random, RulesFailure};
use crate::sampling::InformationSet;
use crate::walk::Walk;

/// A state never changes, so that the copies of a game can share it. A move gives a new one.
pub type State = Arc<dyn ErasedState>;

pub(super) trait ErasedRules: Send + Sync {
    fn sides(&self, seats: usize) -> Vec<String>;
    fn set_up(&self, seats: usize, options: &Value, random: &mut Random) -> Result<State, RulesFailure>;
    fn parse(&self, text: &str) -> Result<State, PositionError>;

    fn information_set(&self, _view: &str, _seat: usize) -> Option<Box<dyn InformationSet>> {
        None
    }
}

/// The methods that take a seat and a move are called only for a mover.
pub trait ErasedState: Send + Sync {
    fn typed(&self) -> &dyn Any;
    fn movers(&self) -> Movers;
    fn view(&self, seat: Option<usize>) -> String;
    fn legal_moves(&self, seat: usize) -> Vec<String>;
    fn outcome(&self) -> Option<Outcome>;
    fn canonical(&self, seat: usize, text: &str) -> Result<String, MoveError>;
    fn play(&self, seat: usize, text: &str, random: &mut Random) -> Result<(State, PlayedMove), MoveError>;

    fn withdraw(&self, _seat: usize) -> Option<State> {
        None
    }

    fn timeout_move(&self, _seat: usize) -> Option<String> {
        None
    }

    fn claimable_draw(&self) -> Option<String> {
        None
    }

    fn can_win(&self, _seat: usize) -> bool {
        true
    }

    fn perft(&self, _depth: u32) -> u64 {
        0
    }

    fn walk(&self) -> Option<Box<dyn Walk>> {
        None
    }
}
