//! What a search is asked.

use tokio::sync::oneshot;
use tonic::Status;
use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::game_type::{Observation, Position};
use turnhall_search::Answer;

use crate::schedule::Claim;

/// What a search knows of its game.
#[derive(Clone)]
pub enum Knowledge {
    Position(Position),
    Observation(Observation),
}

#[derive(Clone)]
pub struct Question {
    pub knowledge: Knowledge,
    pub level: BotLevel,
    pub seed: u64,
    pub claim: Claim,
}

pub struct Task {
    pub question: Question,
    pub answer: oneshot::Sender<Result<Answer, Status>>,
}

/// Picks the seed of a search whose caller gave none: at random, unless the operator has fixed one.
#[derive(Clone, Copy)]
pub struct Seeds(pub Option<u64>);

impl Seeds {
    /// A fixed seed still varies from move to move.
    pub fn after(self, moves: &[String]) -> u64 {
        self.0.map_or_else(|| fastrand::u64(..), |seed| seed.wrapping_add(moves.len() as u64))
    }
}
