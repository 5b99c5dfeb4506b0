//! A game as a pure fold of its log.
//!
//! A [`Command`] is *decided* against a [`Game`], which gives a [`Step`]: one [`Event`] and the game after it. The
//! engine commits the event, and anyone who folds the log gets the same game.

mod command;
mod event;
mod fold;
mod forfeit;
mod moves;
mod refusal;
mod setup;

use std::sync::Arc;

pub use command::{Action, Command};
pub use event::{Event, EventKind, LogError};
pub use refusal::Refusal;
pub use setup::{Occupant, Setup};

use crate::bot_level::BotLevel;
use crate::rules::{GameType, MoveDetails, Outcome, Position};
use crate::time::Moment;

/// A game after some event. Clones share its history.
#[derive(Clone, Debug)]
pub struct Game {
    setup: Arc<Setup>,
    start: Arc<Position>,
    position: Position,
    seats: Arc<Vec<Seat>>,
    plies: Vec<Arc<Ply>>,
    sequence: u32,
    create_time: Moment,
    last_event_time: Moment,
    ending: Option<Ending>,
    /// A digest of each request that has made an event.
    requests: Vec<u64>,
}

/// An event, and the game after it.
#[derive(Clone, Debug)]
pub struct Step {
    pub event: Event,
    pub game: Game,
}

/// Where a game is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Waiting,
    Active,
    Paused,
    Finished,
}

/// One side of a game, and who plays it.
#[derive(Clone, Debug, PartialEq)]
pub struct Seat {
    pub occupant: Occupant,
    /// Whether it has dropped out of a game that the others went on with.
    pub out: bool,
}

/// A move that stands.
#[derive(Clone, Debug, PartialEq)]
pub struct Ply {
    pub seat: usize,
    pub text: String,
    pub details: MoveDetails,
    pub time: Moment,
}

/// How and when a game ended.
#[derive(Clone, Debug, PartialEq)]
pub struct Ending {
    pub outcome: Outcome,
    pub time: Moment,
}

impl Game {
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    pub fn game_type(&self) -> &GameType {
        self.position.game_type()
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    pub fn seats(&self) -> &[Seat] {
        &self.seats
    }

    pub fn plies(&self) -> &[Arc<Ply>] {
        &self.plies
    }

    /// The number of the last event, from 1.
    pub fn sequence(&self) -> u32 {
        self.sequence
    }

    pub fn create_time(&self) -> Moment {
        self.create_time
    }

    pub fn last_event_time(&self) -> Moment {
        self.last_event_time
    }

    pub fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    pub fn phase(&self) -> Phase {
        if self.ending.is_some() { Phase::Finished } else { Phase::Active }
    }

    /// The level of the bot that the game is waiting for, if it is waiting for one.
    pub fn bot_to_move(&self) -> Option<BotLevel> {
        match self.seats.get(self.position.turn())?.occupant {
            Occupant::Bot(level) if self.phase() == Phase::Active => Some(level),
            _ => None,
        }
    }

    /// The seat that a player acts for: the one to move if it is theirs, or else their first that is still in play.
    fn seat_of(&self, player: &str) -> Result<usize, Refusal> {
        let in_play = |&seat: &usize| self.is_seated(player, seat) && !self.seats[seat].out;
        std::iter::once(self.position.turn()).chain(0..self.seats.len()).find(in_play).ok_or(Refusal::NotSeated)
    }

    fn is_seated(&self, player: &str, seat: usize) -> bool {
        self.seats.get(seat).is_some_and(|seat| seat.occupant.player() == Some(player))
    }

    fn check_unfinished(&self) -> Result<(), Refusal> {
        self.ending.as_ref().map_or(Ok(()), |ending| Err(Refusal::GameOver(ending.outcome.reason.clone())))
    }
}
