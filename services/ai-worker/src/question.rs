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
