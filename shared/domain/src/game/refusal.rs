use super::LogError;
use crate::rules::{MoveError, RulesFailure};

/// Why a command makes no event.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error(transparent)]
    Metadata(#[from] crate::metadata::BadMetadata),
    #[error("this game type has {needed} seats, and {given} were given")]
    SeatCount { needed: usize, given: usize },
    #[error("a player can be invited to only one seat")]
    InvitedTwice,
    #[error("this game type has no bots, since its rules do not list their moves")]
    NoBots,
    #[error(transparent)]
    BotLevel(#[from] crate::bot_level::AboveTop),
    #[error("only a game between different people, from the standard start and with the default options, can be rated")]
    CannotBeRated,
    #[error("the game is already over in that position ({0}); start from one that has play left")]
    FinishedPosition(String),

    #[error("you are not playing in this game")]
    NotSeated,
    #[error("the game is over ({0})")]
    GameOver(String),
    #[error("the game has not started: wait for its seats to be taken")]
    NotStarted,
    #[error("the game is paused: offer to resume it first")]
    Paused,
    #[error("that cannot be done while the game is being played")]
    UnderWay,
    #[error("it is not your turn: wait for {0} to move")]
    NotYourTurn(String),
    #[error("the game is at move {move_number} and sequence {sequence}; read it again before you move")]
    StaleMove { move_number: usize, sequence: u32 },
    #[error(transparent)]
    Move(#[from] MoveError),

    #[error("this game has no free seat; you can watch it")]
    Full,
    #[error("that seat is not free; choose another, or leave the choice out")]
    SeatTaken,
    #[error("this game is private: send its `inviteCode`, or ask to be invited")]
    Private,
    #[error("it is too late to abort this game; leaving it would be a loss")]
    CannotAbort,
    #[error("only your own import or practice board can be deleted, and only if nobody else sits in it")]
    CannotDelete,

    #[error("there is no such offer for you to answer; it may have lapsed")]
    NoSuchOffer,
    #[error("that cannot be offered now: {0}")]
    CannotOffer(&'static str),
    #[error("only a game that has ended with scores can be voided; abort one that is under way")]
    CannotVoid,
    #[error("{0}")]
    Pestering(&'static str),
    #[error("the rules allow no claim of a draw here; you can offer one")]
    NoDrawToClaim,
    #[error("undo and redo are for practice boards and games against bots; offer a takeback instead")]
    UndoNotAllowed,
    #[error("a game with secrets has no undo, since you would play on knowing what you have seen")]
    UndoWouldReveal,
    #[error("there are only {0} of your moves to undo")]
    NothingToUndo(usize),
    #[error("there are only {0} of your moves to redo")]
    NothingToRedo(usize),
    #[error("this game has had too many events besides its moves; it can only be played out or resigned")]
    TooManyNonMoveEvents,

    /// The caller should have applied what was [due](crate::decide::due) first.
    #[error("a deadline has passed and has yet to be judged; try again")]
    Overdue,
    /// The rules contradicted themselves.
    #[error(transparent)]
    Broken(#[from] LogError),
}

impl From<RulesFailure> for Refusal {
    fn from(failure: RulesFailure) -> Self {
        Self::Move(failure.into())
    }
}
