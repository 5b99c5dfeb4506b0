//! The movers' turns, each with a timer of its own.

use std::time::Duration;

use smallvec::SmallVec;

use crate::rules::Movers;
use crate::time::Moment;

/// In seat order.
pub(super) type Turns = SmallVec<[Turn; 1]>;

/// It lasts from when a seat becomes a mover until it moves, whatever other movers do meanwhile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Turn {
    pub seat: usize,
    /// How many moves stood when it began.
    pub first_ply: usize,
    pub timer: Timer,
}

/// The turns of `movers`, where `plies` moves stand. An earlier turn goes on if `goes_on` says so.
pub(super) fn next(
    earlier: &Turns,
    movers: Movers,
    plies: usize,
    now: Moment,
    goes_on: impl Fn(&Turn) -> bool,
) -> Turns {
    // A new turn starts no earlier than the others, so that every mover gets the time to reconnect after an outage.
    let since = earlier.iter().map(|turn| turn.timer.since).fold(now, Moment::max);
    let turn_of = |seat| match earlier.iter().find(|turn| turn.seat == seat && goes_on(turn)) {
        Some(&turn) => turn,
        None => Turn { seat, first_ply: plies, timer: Timer::starting(since) },
    };
    movers.into_iter().map(turn_of).collect()
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Timer {
    /// What the turn had cost by `since`.
    pub spent: Duration,
    /// From when the turn has run without a break. In the future while players are given time to reconnect.
    pub since: Moment,
    /// Time that is not charged to the command being decided. It is never stored, and the next event resets it.
    pub waived: Duration,
}

impl Timer {
    fn starting(since: Moment) -> Self {
        Self { spent: Duration::ZERO, since, waived: Duration::ZERO }
    }

    /// Charges the time up to `now`.
    pub fn settle(&mut self, now: Moment) {
        *self = Self { spent: self.spent_by(now), ..Self::starting(self.since.max(now)) };
    }

    /// Moves on to `now` without charging.
    pub fn skip_to(&mut self, now: Moment) {
        self.since = self.since.max(now);
    }

    /// See [`EventKind::Credited`](super::EventKind::Credited).
    pub fn credit(&mut self, credit: Duration, until: Moment) {
        if until < self.since {
            self.since = until;
        } else {
            self.settle(until);
            self.spent = self.spent.saturating_sub(credit);
        }
    }

    pub fn spent_by(self, now: Moment) -> Duration {
        (self.spent + now.since(self.since)).saturating_sub(self.waived)
    }
}
