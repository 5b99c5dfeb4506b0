//! The players' clocks. Each seat's time is stored with its last move, so only the current turns need timing.

use std::time::Duration;

use super::turns::Turn;
use super::{Game, Phase};
use crate::time::Moment;
use crate::time_control::TimeControl;

/// A bot is not charged for waiting its turn to search. One that never answers must still not hold a game for ever.
const LONGEST_WAIT_FOR_A_BOT: Duration = Duration::from_secs(24 * 60 * 60);

/// The clocks as a player sees them.
#[derive(Clone, Debug, PartialEq)]
pub struct ClockFace {
    /// For each seat, as it stood at `running_since`. One that is out has none.
    pub remaining: Vec<Duration>,
    /// The seats whose time counts down.
    pub running: Vec<usize>,
    /// From when it does.
    pub running_since: Option<Moment>,
    /// For each seat, when its time runs out. `None` unless it is a mover that a person plays.
    pub deadlines: Vec<Option<Moment>>,
}

impl Game {
    pub fn clock_face(&self) -> Option<ClockFace> {
        self.setup.timing.control?;
        let on_clock = self.turns.iter().filter(|turn| self.is_on_clock(turn.seat));
        let running = on_clock.clone().filter(|_| self.phase() == Phase::Active);
        let running_since = running.clone().map(|turn| turn.timer.since).max();
        let remaining = |seat| {
            let timer = on_clock.clone().find(|turn| turn.seat == seat).map(|turn| turn.timer);
            let spent = timer.map(|timer| timer.spent_by(running_since.unwrap_or(timer.since)));
            self.time_of(seat).unwrap_or_default().saturating_sub(spent.unwrap_or_default())
        };
        let seats = 0..self.seats.len();
        Some(ClockFace {
            remaining: seats.clone().map(remaining).collect(),
            running: running.map(|turn| turn.seat).collect(),
            running_since,
            deadlines: seats.map(|seat| self.persons_deadline(self.turn_of(seat)?)).collect(),
        })
    }

    pub(super) fn turn_of(&self, seat: usize) -> Option<&Turn> {
        self.turns.iter().find(|turn| turn.seat == seat)
    }

    /// How long a bot can afford to search, if anything times its turn.
    pub(super) fn thinking_budget(&self, seat: usize) -> Option<Duration> {
        let by_clock = self.setup.timing.control.zip(self.time_of(seat));
        let by_clock = by_clock.map(|(control, left)| control.thinking_budget(left));
        by_clock.into_iter().chain(self.first_move_timeout(seat).map(|timeout| timeout / 2)).min()
    }

    /// The first moment at which a mover is too late.
    pub(super) fn turn_deadline(&self, &Turn { seat, timer, .. }: &Turn) -> Option<Moment> {
        let allowed = match self.first_move_timeout(seat) {
            Some(timeout) => timeout,
            None => self.time_of(seat)? + self.setup.timing.lag_allowance,
        };
        let waiting = if self.person_in(seat).is_some() { timer.waived } else { LONGEST_WAIT_FOR_A_BOT };
        (self.phase() == Phase::Active).then(|| timer.since + allowed + waiting - timer.spent)
    }

    /// The same, but not for a bot, whose deadline says nothing about when it will move.
    pub(super) fn persons_deadline(&self, turn: &Turn) -> Option<Moment> {
        self.person_in(turn.seat).and_then(|_| self.turn_deadline(turn))
    }

    /// A mover's time after a move that is made `now`.
    pub(super) fn clock_after_move(&self, seat: usize, now: Moment) -> Option<Duration> {
        let before = self.time_of(seat)?;
        if !self.is_on_clock(seat) {
            return Some(before);
        }
        let [_, increment, _] = self.setup.timing.control?.parts();
        let spent = self.turn_of(seat)?.timer.spent_by(now);
        Some(before.saturating_sub(spent.saturating_sub(self.setup.timing.lag_allowance)) + increment)
    }

    /// Whether a seat's turn is charged to its clock.
    pub(super) fn is_on_clock(&self, seat: usize) -> bool {
        self.setup.timing.control.is_some() && !self.is_out(seat) && self.first_move_timeout(seat).is_none()
    }

    pub(super) fn is_out(&self, seat: usize) -> bool {
        self.seats.get(seat).is_some_and(|seat| seat.out)
    }

    /// A seat's time at the start of its turn. The bot that has taken a seat over is not timed.
    fn time_of(&self, seat: usize) -> Option<Duration> {
        Some(match self.setup.timing.control.filter(|_| !self.is_out(seat))? {
            TimeControl::PerMove(time) => time,
            TimeControl::Fischer { initial, .. } => self.last_ply_of(seat).and_then(|ply| ply.clock).unwrap_or(initial),
        })
    }
}
