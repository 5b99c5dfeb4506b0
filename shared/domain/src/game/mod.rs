//! A game as a pure fold of its log.
//!
//! This module holds the state, and only `fold.rs` changes it. [`decide`](crate::decide) reads a [`Game`] and gives a
//! [`Step`]: one [`Event`] and the game after it. The engine commits the event, and anyone who folds the log gets the
//! same game.

pub mod access;
mod event;
mod fold;
mod history;
mod imported;
mod list;
mod offer_kind;
mod offers;
mod opening;
mod ply;
mod refusal;
pub mod saved;
mod seats;
mod secret;
mod setup;
mod timing;
mod turns;
mod uptime;
mod view;

use std::sync::Arc;

pub use event::{Effect, Event, EventKind, LogError};
pub(crate) use history::CHECKPOINT_SPACING;
pub use history::Plies;
pub use imported::Imported;
pub use offer_kind::OfferKind;
pub use offers::Offer;
pub use ply::{Ply, SeenMove};
pub use refusal::Refusal;
pub use seats::{Seat, Seats};
pub use secret::Secret;
pub use setup::{Occupant, Origin, Setup};
pub use timing::Timing;
pub(crate) use turns::Turn;
pub use uptime::{Outage, Uptime};
pub(crate) use uptime::{RECONNECT_TIME, excused};
pub use view::{GameView, Viewer};

use crate::bot_level::BotLevel;
use crate::game_type::{GameType, Observation, Position};
pub use crate::record::NO_SHOW;
use crate::rules::Outcome;
use crate::time::Moment;

/// A game after some event. Clones share its history, so they cost the same however long it is.
#[derive(Clone, Debug, PartialEq)]
pub struct Game {
    setup: Arc<Setup>,
    position: Position,
    seats: Seats,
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

/// What a game is waiting for a bot to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BotDuty {
    pub seat: usize,
    pub level: BotLevel,
    /// The offer of a draw that it is to answer. Without one, it is to move.
    pub draw_offer: Option<u32>,
    /// The sequence at which the bot was first asked, which its answer names. Other movers' moves do not change it.
    pub sequence: u32,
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

    pub fn seats(&self) -> &Seats {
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
            None if !self.seats.is_full() => Phase::Waiting,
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
        self.movers().filter_map(|seat| self.seats.person_in(seat))
    }

    /// The first seat that may move, or that could when play stopped.
    pub fn turn(&self) -> usize {
        self.turns.first().map_or(0, |turn| turn.seat)
    }

    /// The offers that wait for an answer.
    pub fn offers(&self) -> &[Offer] {
        &self.offers.pending
    }

    pub fn rematch_id(&self) -> Option<&str> {
        self.rematch_id.as_deref()
    }

    pub fn is_void(&self) -> bool {
        self.is_void
    }

    /// How many moves can be redone, counting every side's.
    pub fn redoable_plies(&self) -> usize {
        if self.ending.is_some() { 0 } else { self.history.redoable().len() }
    }

    /// The reason for which a player may claim a draw now.
    pub fn claimable_draw(&self) -> Option<String> {
        (self.phase() == Phase::Active).then(|| self.position.claimable_draw()).flatten()
    }

    /// Whether some seat has yet to make its first move.
    pub fn is_opening(&self) -> bool {
        self.seats.iter().enumerate().any(|(index, seat)| seat.is_in_play() && !self.has_moved(index))
    }

    /// Whether the game has ended with scores, by a move or too late for an abort. No other game changes a rating.
    pub fn was_played(&self) -> bool {
        self.ending.as_ref().is_some_and(|it| !it.outcome.scores.is_empty() && (it.by_move || !self.can_abort()))
    }

    /// Whether it has a result that goes to the ratings.
    pub fn is_rateable(&self) -> bool {
        self.setup.rated && self.was_played()
    }

    /// An offer is answered before a move is made, since the move would decline it. Bots move one at a time.
    pub fn bot_duty(&self) -> Option<BotDuty> {
        let sequence = self.duty_sequence;
        let duty =
            |seat: usize, draw_offer| Some(BotDuty { seat, level: self.seats.get(seat)?.bot()?, draw_offer, sequence });
        let draw = self.offers().iter().find(|offer| offer.kind == OfferKind::Draw);
        draw.and_then(|offer| offer.awaiting.iter().find_map(|&seat| duty(seat, Some(offer.id))))
            .or_else(|| self.movers().find_map(|seat| duty(seat, None)).filter(|_| self.phase() == Phase::Active))
    }

    /// What the bot on duty knows.
    pub fn bot_observation(&self) -> Option<Observation> {
        self.bot_duty().map(|duty| self.position.observation(duty.seat))
    }

    /// Replicas' clocks differ a little, and a log's times must not run backwards.
    pub fn not_before_last_event(&self, now: Moment) -> Moment {
        now.max(self.last_event_time)
    }

    pub fn seen_by(&self, viewer: Viewer) -> GameView<'_> {
        GameView { game: self, viewer }
    }

    /// With its secrets. Outside this crate a position is shown only by a [`GameView`].
    pub(crate) fn position(&self) -> &Position {
        &self.position
    }

    pub(crate) fn history(&self) -> &history::History {
        &self.history
    }

    pub(crate) fn turns(&self) -> &[Turn] {
        &self.turns
    }

    pub(crate) fn phase_time(&self) -> Moment {
        self.phase_time
    }

    pub(crate) fn non_move_events(&self) -> u32 {
        self.non_move_events
    }

    /// Each offer that has not been agreed to, with the number of moves that stood when it was made.
    pub(crate) fn fruitless_offers(&self) -> &[(Offer, usize)] {
        &self.offers.fruitless
    }

    /// Whether a request has made an event already.
    pub(crate) fn has_request(&self, key: &str) -> bool {
        self.requests.contains(&fold::digest(key))
    }

    /// Whether the seat's player was away when a friend filled their room, and has not moved since.
    pub(crate) fn awaits(&self, seat: usize) -> bool {
        self.opening.awaited.contains(&seat)
    }

    pub(crate) fn has_moved(&self, seat: usize) -> bool {
        self.opening.has_moved(seat, self.plies())
    }

    pub(crate) fn turn_of(&self, seat: usize) -> Option<&Turn> {
        self.turns.iter().find(|turn| turn.seat == seat)
    }

    pub(crate) fn last_ply_of(&self, seat: usize) -> Option<&Ply> {
        self.plies().iter().rfind(|ply| ply.seat == seat).map(|ply| &**ply)
    }

    /// No abort once chance has been drawn, or a player could throw a bad hand away.
    pub(crate) fn can_abort(&self) -> bool {
        self.is_opening() && !self.history.has_drawn_chance()
    }

    pub(crate) fn is_in_tournament(&self) -> bool {
        self.setup.tournament_id.is_some()
    }

    pub(crate) fn is_empty_room(&self) -> bool {
        self.phase() == Phase::Waiting && self.seats.iter().all(|seat| seat.occupant.player().is_none())
    }

    /// The seat that a player acts for: their first mover, or else their first that is still in play.
    pub(crate) fn seat_of(&self, player: &str) -> Result<usize, Refusal> {
        self.movers_first().find(|&seat| self.seats.person_in(seat) == Some(player)).ok_or(Refusal::NotSeated)
    }

    fn movers_first(&self) -> impl Iterator<Item = usize> {
        self.turns.iter().map(|turn| turn.seat).chain(0..self.seats.len())
    }

    /// Refuses a command that the game's phase does not allow, by naming the phase.
    pub(crate) fn require(&self, allowed: &[Phase]) -> Result<(), Refusal> {
        match (self.phase(), &self.ending) {
            (phase, _) if allowed.contains(&phase) => Ok(()),
            (_, Some(ending)) => Err(Refusal::GameOver(ending.outcome.reason.clone())),
            (Phase::Waiting, _) => Err(Refusal::NotStarted),
            (Phase::Paused, _) => Err(Refusal::Paused),
            _ => Err(Refusal::UnderWay),
        }
    }
}
