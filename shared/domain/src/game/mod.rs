//! A game as a pure fold of its log.
//!
//! A [`Command`], or the passing of time, is *decided* against a [`Game`], which gives a [`Step`]: one [`Event`] and
//! the game after it. The engine commits the event, and anyone who folds the log gets the same game.

mod absence;
mod bot_only;
mod bots;
mod clock;
mod command;
mod creation;
mod deadlines;
mod dodge;
mod event;
mod fold;
mod forfeit;
mod history;
mod imported;
mod list;
mod moves;
mod offer_kind;
mod offers;
mod opening;
mod own_time;
mod ply;
mod refusal;
mod room;
mod saved;
mod secret;
mod setup;
mod timing;
mod tournament;
mod turns;
mod undo;
mod uptime;
mod view;
mod void;

use std::sync::Arc;

pub use bots::{BotAction, BotDuty};
pub use clock::ClockFace;
pub use command::{Action, Command};
pub use event::{Effect, Event, EventKind, LogError};
pub use forfeit::score_forfeit;
pub use history::Plies;
pub use imported::Imported;
pub use offer_kind::OfferKind;
pub use offers::Offer;
pub use own_time::CLOCK_SKEW;
pub use ply::{Ply, SeenMove};
pub use refusal::Refusal;
pub use room::{DELETED, EXPIRED};
pub use secret::Secret;
pub use setup::{Occupant, Origin, Setup};
pub use timing::Timing;
pub use uptime::{Outage, Uptime};
pub use view::{GameView, Viewer};

use crate::bot_level::BotLevel;
use crate::game_type::{GameType, Position};
pub use crate::record::NO_SHOW;
use crate::rules::Outcome;
use crate::time::Moment;

/// A game after some event. Clones share its history, so they cost the same however long it is.
#[derive(Clone, Debug, PartialEq)]
pub struct Game {
    setup: Arc<Setup>,
    position: Position,
    seats: Arc<Vec<Seat>>,
    history: history::History,
    turns: turns::Turns,
    offers: offers::Offers,
    opening: opening::Opening,
    sequence: u32,
    /// The event since which the game has had its [`BotDuty`], if it has one.
    duty_sequence: u32,
    create_time: Moment,
    /// When the last seat was taken.
    start_time: Option<Moment>,
    last_event_time: Moment,
    /// When the game began, was paused or was resumed, whichever was last.
    phase_time: Moment,
    paused: bool,
    ending: Option<Ending>,
    rematch_id: Option<String>,
    is_void: bool,
    /// Counted because no game's rules limit them.
    non_move_events: u32,
    /// A digest of each request that has made an event.
    requests: list::List<u64>,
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

impl Phase {
    pub const ALL: [Self; 4] = [Self::Waiting, Self::Active, Self::Paused, Self::Finished];
}

/// One side of a game, and who plays it.
#[derive(Clone, Debug, PartialEq)]
pub struct Seat {
    pub occupant: Occupant,
    /// Whether it has dropped out of a game that the others went on with.
    pub out: bool,
    /// The bot that has played the seat since then, where the rules cannot do without it.
    pub substitute: Option<BotLevel>,
    /// Whether the start position has the game go on without it.
    withdrawn_at_start: bool,
}

impl Seat {
    /// The bot that makes the seat's moves, if one does.
    pub fn bot(&self) -> Option<BotLevel> {
        if let Occupant::Bot(level) = self.occupant { Some(level) } else { self.substitute }
    }

    /// The person who makes them, if one does.
    pub fn person(&self) -> Option<&str> {
        self.occupant.player().filter(|_| !self.out)
    }

    fn is_in_play(&self) -> bool {
        !self.out && !self.withdrawn_at_start
    }
}

/// How and when a game ended.
#[derive(Clone, Debug, PartialEq)]
pub struct Ending {
    pub outcome: Outcome,
    pub time: Moment,
    /// Whether a move brought it about.
    by_move: bool,
}

impl Game {
    /// The pool whose ratings apply.
    pub fn rating_pool(&self) -> &str {
        self.setup.rating_pool.as_deref().unwrap_or(self.game_type().name())
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    pub fn game_type(&self) -> &GameType {
        self.position.game_type()
    }

    pub fn seats(&self) -> &[Seat] {
        &self.seats
    }

    /// The moves that stand.
    pub fn plies(&self) -> Plies<'_> {
        self.history.plies()
    }

    /// The number of the last event, from 1.
    pub fn sequence(&self) -> u32 {
        self.sequence
    }

    pub fn create_time(&self) -> Moment {
        self.create_time
    }

    pub fn start_time(&self) -> Option<Moment> {
        self.start_time
    }

    pub fn last_event_time(&self) -> Moment {
        self.last_event_time
    }

    pub fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    pub fn phase(&self) -> Phase {
        match self.ending {
            Some(_) => Phase::Finished,
            None if !self.is_full() => Phase::Waiting,
            None if self.paused => Phase::Paused,
            None => Phase::Active,
        }
    }

    /// The seats that may move, now or when a pause ends.
    pub fn movers(&self) -> impl Iterator<Item = usize> {
        let is_under_way = matches!(self.phase(), Phase::Active | Phase::Paused);
        self.turns.iter().filter(move |_| is_under_way).map(|turn| turn.seat)
    }

    /// The people among them.
    pub fn moving_players(&self) -> impl Iterator<Item = &str> {
        self.movers().filter_map(|seat| self.person_in(seat))
    }

    /// The first seat that may move, or that could when play stopped.
    pub fn turn(&self) -> usize {
        self.turns.first().map_or(0, |turn| turn.seat)
    }

    /// Whether a player sits in any seat, even one that is out.
    pub fn has_player(&self, player: &str) -> bool {
        self.seats.iter().any(|seat| seat.occupant.player() == Some(player))
    }

    /// The seat that a player acts for: their first mover, or else their first that is still in play.
    fn seat_of(&self, player: &str) -> Result<usize, Refusal> {
        self.movers_first().find(|&seat| self.person_in(seat) == Some(player)).ok_or(Refusal::NotSeated)
    }

    fn movers_first(&self) -> impl Iterator<Item = usize> {
        self.turns.iter().map(|turn| turn.seat).chain(0..self.seats.len())
    }

    fn person_in(&self, seat: usize) -> Option<&str> {
        self.seats.get(seat)?.person()
    }

    fn is_seated(&self, player: &str, seat: usize) -> bool {
        self.seats.get(seat).is_some_and(|seat| seat.occupant.player() == Some(player))
    }

    fn is_full(&self) -> bool {
        self.seats.iter().all(|seat| seat.occupant.is_taken())
    }

    /// Refuses a command that the game's phase does not allow, by naming the phase.
    fn require(&self, allowed: &[Phase]) -> Result<(), Refusal> {
        match (self.phase(), &self.ending) {
            (phase, _) if allowed.contains(&phase) => Ok(()),
            (_, Some(ending)) => Err(Refusal::GameOver(ending.outcome.reason.clone())),
            (Phase::Waiting, _) => Err(Refusal::NotStarted),
            (Phase::Paused, _) => Err(Refusal::Paused),
            _ => Err(Refusal::UnderWay),
        }
    }
}
