use super::LogError;
use crate::rules::MoveError;

/// Why a command makes no event.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error("this game type has {needed} seats, and {given} were given")]
    SeatCount { needed: usize, given: usize },
    #[error("only a game between two different people from the standard start can be rated")]
    CannotBeRated,
    #[error("the game is already over in that position ({0}); start from one that has play left")]
    FinishedPosition(String),

    #[error("you are not playing in this game")]
    NotSeated,
    #[error("the game is over ({0})")]
    GameOver(String),
    #[error("it is not your turn: wait for {0} to move")]
    NotYourTurn(String),
    #[error("the game is at move {move_number} and sequence {sequence}; read it again before you move")]
    StaleMove { move_number: usize, sequence: u32 },
    #[error(transparent)]
    Move(#[from] MoveError),

    /// The rules contradicted themselves.
    #[error(transparent)]
    Broken(#[from] LogError),
}
