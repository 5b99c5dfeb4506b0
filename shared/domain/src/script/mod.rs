//! Games that are written as scripts. An [`Interpreter`] runs them, and is all that this crate knows of JavaScript.
//!
//! A script is slow and may fail, so it is run only to decide a step or to *evaluate* a state.

mod move_list;

pub use move_list::MoveList;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::rules::{MoveError, MoveView, Movers, Outcome, Random, RulesFailure};
use crate::sampling::InformationSet;

/// What is known of a script without running it. It is stored with each version.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Manifest {
    pub name: String,
    pub title: String,
    pub min_seats: usize,
    pub max_seats: usize,
    pub has_secrets: bool,
    /// Whether it lacks `legalMoves`.
    pub free_form_moves: bool,
    pub options_schema: Option<Value>,
    pub has_board: bool,
    /// Of the source and the board.
    pub hash: String,
}

/// Runs one version of a script. States and views are JSON.
pub trait Interpreter: Send + Sync {
    fn set_up(&self, seats: usize, options: &Value, random: &mut Random) -> Result<String, RulesFailure>;

    fn play(&self, turn: Turn, random: &mut Random) -> Result<Played, MoveError>;

    fn evaluate(&self, seats: usize, state: &str) -> Result<Evaluation, RulesFailure>;

    fn information_set(&self, view: &str, seat: usize) -> Option<Box<dyn InformationSet>>;
}

/// A move to play, and where.
#[derive(Clone, Copy)]
pub struct Turn<'a> {
    pub seats: usize,
    pub state: &'a str,
    pub seat: usize,
    pub text: &'a str,
}

#[derive(PartialEq)]
pub struct Played {
    pub state: String,
    /// What each seat and then a spectator is shown in place of the move. Empty if the game is open.
    pub seen_as: Vec<String>,
}

/// All that the server asks of a state. It is worked out before the state is stored, so a move that leads to a state
/// which cannot be shown is refused.
#[derive(PartialEq)]
pub struct Evaluation {
    pub outcome: Option<Outcome>,
    /// In seat order. Empty once there is an outcome.
    pub movers: Box<[Mover]>,
    /// For each seat and then a spectator. Empty if the game is open.
    pub views: Box<[String]>,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Mover {
    pub seat: usize,
    /// Absent if the script does not list them.
    pub legal_moves: Option<MoveList>,
    pub timeout_move: Option<String>,
}

impl Evaluation {
    /// The longest move, in bytes.
    pub const LONGEST_MOVE: usize = 4096;

    pub fn mover(&self, seat: usize) -> Option<&Mover> {
        self.movers.iter().find(|mover| mover.seat == seat)
    }

    /// None, unless the seat is a mover and the script lists them.
    pub fn legal_moves(&self, seat: usize) -> Vec<String> {
        self.mover(seat).and_then(|mover| mover.legal_moves.as_ref()).map(MoveList::to_vec).unwrap_or_default()
    }

    pub fn moving_seats(&self) -> Movers {
        self.movers.iter().map(|mover| mover.seat).collect()
    }

    /// A seat's move without surrounding spaces, if the script may be given it.
    pub fn admit<'a>(&self, seat: usize, text: &'a str) -> Result<&'a str, MoveError> {
        let (mover, text) = (self.mover(seat).ok_or_else(MoveError::no_mover)?, text.trim());
        if ["", MoveView::HIDDEN].contains(&text) || text.len() > Self::LONGEST_MOVE {
            let longest = Self::LONGEST_MOVE;
            return Err(MoveError::Malformed(format!("a move is a text of 1 to {longest} bytes, other than `?`")));
        }
        match &mover.legal_moves {
            Some(moves) if !moves.iter().any(|legal| legal == text) => Err(MoveError::not_listed()),
            _ => Ok(text),
        }
    }
}
