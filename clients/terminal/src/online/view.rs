//! A game as this guest knows it.

use std::time::Duration;

use turnhall_sdk::v1::{self, GameState, SeatState};

use super::players;
use crate::board::Board;
use crate::family::Family;
use crate::time::{self, ServerTime};
use crate::wording;

#[derive(Clone)]
pub struct View {
    /// Without an id until the first snapshot.
    pub game: v1::Game,
    pub presence: v1::Presence,
    pub now: ServerTime,
    /// Whether the person has turned the board away from its usual side.
    pub is_turned: bool,
    me: String,
}

impl View {
    pub fn new(me: String) -> Self {
        let (game, presence) = Default::default();
        Self { game, presence, now: ServerTime::told(None), is_turned: false, me }
    }

    pub fn is_known(&self) -> bool {
        !self.game.id.is_empty()
    }

    pub fn is(&self, state: GameState) -> bool {
        self.game.state() == state
    }

    pub fn seat(&self, index: i32) -> Option<&v1::Seat> {
        self.game.seats.get(index as usize)
    }

    pub fn seats(&self) -> std::ops::Range<i32> {
        0..self.game.seats.len() as i32
    }

    pub fn is_me(&self, player_id: &str) -> bool {
        player_id == self.me
    }

    pub fn is_mine(&self, seat: i32) -> bool {
        self.seat(seat).is_some_and(|seat| self.is_me(&seat.player_id) && seat.state() != SeatState::Invited)
    }

    pub fn is_player(&self) -> bool {
        self.seats().any(|seat| self.is_mine(seat))
    }

    /// Whether the guest has a seat that has not dropped out of a game that has not ended.
    pub fn is_in_play(&self) -> bool {
        let holds = |seat: &v1::Seat| self.is_me(&seat.player_id) && seat.state() == SeatState::Taken;
        !self.is(GameState::Finished) && self.game.seats.iter().any(holds)
    }

    /// Whether every seat is the guest's or a bot's.
    pub fn is_solo(&self) -> bool {
        self.is_player() && self.game.seats.iter().all(|seat| self.is_me(&seat.player_id) || !seat.bot.is_empty())
    }

    /// Whether a move of the guest's would come too early.
    pub fn is_before_my_turn(&self) -> bool {
        self.is_in_play() && (self.is(GameState::Waiting) || self.is(GameState::Active) && self.my_mover().is_none())
    }

    /// The first of the guest's seats that may move.
    pub fn my_mover(&self) -> Option<i32> {
        self.game.movers.iter().copied().find(|&seat| self.is_mine(seat) && !self.is_bot(seat))
    }

    fn is_bot(&self, seat: i32) -> bool {
        self.seat(seat).is_some_and(|seat| !seat.bot.is_empty())
    }

    /// Whether the server set the game up, so that its position does not follow from its moves.
    pub fn is_general(&self) -> bool {
        self.game.options.is_some()
    }

    pub fn is_bots_turn(&self) -> bool {
        self.is(GameState::Active) && self.game.movers.iter().any(|&seat| self.is_bot(seat))
    }

    pub fn has_everyone_moved(&self) -> bool {
        let has_moved = |seat| self.game.history.iter().any(|played| played.seat == seat);
        self.seats().zip(&self.game.seats).all(|(index, seat)| has_moved(index) || seat.state() == SeatState::Out)
    }

    pub fn owes_answer(&self, offer: &v1::Offer) -> bool {
        offer.awaiting_seats.iter().any(|&seat| self.is_mine(seat))
    }

    /// A seat in a sentence: `White (you)`, `o (hard bot)`.
    pub fn label(&self, index: i32) -> String {
        let Some(seat) = self.seat(index) else { return "Someone".into() };
        let name = match self.seats().filter(|&seat| self.is_mine(seat)).count() {
            1 if self.is_mine(index) => "you".into(),
            _ if self.is_mine(index) => String::new(),
            _ => players::occupant(seat, None),
        };
        wording::player(&seat.side, &name)
    }

    /// A seat as it is introduced, with its player's name and rating.
    pub fn full_label(&self, index: i32) -> String {
        let Some(seat) = self.seat(index) else { return String::new() };
        let occupant = players::occupant(seat, seat.rating);
        wording::player(&seat.side, &if self.is_mine(index) { format!("you, {occupant}") } else { occupant })
    }

    pub fn time_left(&self, seat: i32) -> Option<Duration> {
        let clock = self.game.clock.as_ref()?;
        let used =
            clock.running_since.filter(|_| clock.running_seats.contains(&seat)).map(|since| self.now.since(since));
        Some(time::from_wire(clock.remaining.get(seat as usize).copied()).saturating_sub(used.unwrap_or_default()))
    }

    pub fn board(&self) -> Board<'_> {
        let last_move = self.game.last_move.as_ref();
        let is_black = Family::of(&self.game.game_type) == Some(Family::Chess) && self.is_mine(1) && !self.is_mine(0);
        Board {
            game_type: &self.game.game_type,
            position: &self.game.position,
            last_move: last_move.map_or("", |played| &played.r#move),
            winning_line: last_move.map_or(&[], |played| &played.winning_line),
            is_flipped: is_black != self.is_turned,
        }
    }
}
