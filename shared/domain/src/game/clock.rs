//! The players' clocks. Each seat's time is stored with its last move, so only the current turn needs timing.

use std::time::Duration;

use super::{Game, Phase};
use crate::time::Moment;
use crate::time_control::TimeControl;

/// A bot is not charged for waiting its turn to search. One that never answers must still not hold a game for ever.
const LONGEST_WAIT_FOR_A_BOT: Duration = Duration::from_secs(24 * 60 * 60);

/// Times the current turn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Timer {
    /// What the turn had cost by `since`.
    pub spent: Duration,
    /// From when the turn has run without a break. In the future while players are given time to reconnect.
    pub since: Moment,
    /// What the command that is being decided is not charged. It is in no event, and so in no game after one.
    pub waived: Duration,
}

impl Timer {
    pub fn starting(since: Moment) -> Self {
        Self { spent: Duration::ZERO, since, waived: Duration::ZERO }
    }

    pub fn restart(&mut self, now: Moment) {
        *self = Self::starting(self.since.max(now));
    }

    /// Charges the time up to `now`.
    pub fn settle(&mut self, now: Moment) {
        *self = Self { spent: self.spent_by(now), ..Self::starting(self.since.max(now)) };
    }

    /// Moves on to `now` without charging.
    pub fn skip_to(&mut self, now: Moment) {
        self.since = self.since.max(now);
    }

    pub fn spent_by(self, now: Moment) -> Duration {
        (self.spent + now.since(self.since)).saturating_sub(self.waived)
    }
}

/// The clocks as a player sees them.
#[derive(Clone, Debug, PartialEq)]
pub struct ClockFace {
    /// For each seat. One that is out has none.
    pub remaining: Vec<Duration>,
    /// From when the mover's time counts down, if it does.
    pub running_since: Option<Moment>,
}

impl Game {
    pub fn clock_face(&self) -> Option<ClockFace> {
        let charged = |seat: usize| match seat == self.position.turn() && self.is_on_clock() {
            _ if self.seats[seat].out => Duration::MAX,
            true => self.timer.spent,
            false => Duration::ZERO,
        };
        let remaining = (0..self.seats.len()).map(|seat| Some(self.time_of(seat)?.saturating_sub(charged(seat))));
        let running = self.phase() == Phase::Active && self.is_on_clock();
        Some(ClockFace {
            remaining: remaining.collect::<Option<_>>()?,
            running_since: running.then_some(self.timer.since),
        })
    }

    /// How long a bot that is to move can afford to search, if anything times the turn.
    pub(super) fn thinking_budget(&self) -> Option<Duration> {
        let by_clock = self.setup.timing.control.zip(self.time_of(self.position.turn()));
        let by_clock = by_clock.map(|(control, left)| control.thinking_budget(left));
        by_clock.into_iter().chain(self.first_move_timeout().map(|timeout| timeout / 2)).min()
    }

    /// The first moment at which the mover is too late.
    pub(super) fn turn_deadline(&self) -> Option<Moment> {
        let allowed = match self.first_move_timeout() {
            Some(timeout) => timeout,
            None => self.time_of(self.position.turn())? + self.setup.timing.lag_allowance,
        };
        let waiting = if self.mover().is_some() { self.timer.waived } else { LONGEST_WAIT_FOR_A_BOT };
        (self.phase() == Phase::Active).then(|| self.timer.since + allowed + waiting - self.timer.spent)
    }

    /// The mover's time after a move that is made `now`, before the deadline.
    pub(super) fn clock_after_move(&self, now: Moment) -> Option<Duration> {
        let before = self.time_of(self.position.turn())?;
        if !self.is_on_clock() {
            return Some(before);
        }
        let [_, increment, _] = self.setup.timing.control?.parts();
        Some(
            before.saturating_sub(self.timer.spent_by(now).saturating_sub(self.setup.timing.lag_allowance)) + increment,
        )
    }

    /// Whether this turn is charged to the mover's clock.
    pub(super) fn is_on_clock(&self) -> bool {
        self.setup.timing.control.is_some() && self.first_move_timeout().is_none()
    }

    /// A seat's time at the start of its turn.
    fn time_of(&self, seat: usize) -> Option<Duration> {
        Some(match self.setup.timing.control? {
            TimeControl::PerMove(time) => time,
            TimeControl::Fischer { initial, .. } => {
                self.plies().iter().rfind(|ply| ply.seat == seat).and_then(|ply| ply.clock).unwrap_or(initial)
            }
        })
    }
}
