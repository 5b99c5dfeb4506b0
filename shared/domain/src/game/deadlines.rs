//! What the passing of time does to a game.

use std::time::Duration;

use super::{EXPIRED, Event, EventKind, Game, Phase, Refusal, Step};
use crate::time::Moment;

/// After an outage, players get this long to reconnect.
const RECONNECT_TIME: Duration = Duration::from_secs(10);
const EMPTY_ROOM_TIMEOUT: Duration = Duration::from_secs(5 * 60);
/// A pause ends by itself, or a losing player could hold a game for ever.
const LONGEST_PAUSE: Duration = Duration::from_secs(24 * 60 * 60);

/// A time in which no player could reach the server.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outage {
    pub start: Moment,
    pub end: Moment,
}

/// What is known about when players could reach the server.
#[derive(Clone, Debug, Default)]
pub struct Uptime {
    /// Nothing is known after this moment, so no later deadline can be enforced yet.
    pub known_until: Moment,
    /// Oldest first.
    pub outages: Vec<Outage>,
}

impl Outage {
    pub fn excused_until(self) -> Moment {
        self.end + RECONNECT_TIME
    }
}

impl Game {
    /// When the game next changes if nobody does anything. Absence is apart, since presence is not in the log.
    pub fn next_deadline(&self) -> Option<Moment> {
        self.phase_deadline().into_iter().chain(self.offers().iter().map(|offer| offer.expire_time)).min()
    }

    /// When the room expires, the mover is too late, or the pause runs out.
    pub fn phase_deadline(&self) -> Option<Moment> {
        match self.phase() {
            Phase::Waiting => {
                let timeout = self.setup.timing.room?;
                Some(
                    self.last_event_time + if self.is_empty_room() { timeout.min(EMPTY_ROOM_TIMEOUT) } else { timeout },
                )
            }
            Phase::Active => self.turn_deadline(),
            Phase::Paused => Some(self.phase_time + LONGEST_PAUSE),
            Phase::Finished => None,
        }
    }

    /// The next thing that time has done to the game. Apply these until there is none before deciding a command.
    pub fn due(&self, uptime: &Uptime, now: Moment) -> Result<Option<Step>, Refusal> {
        let now = self.not_before_last_event(now);
        let has_passed = |deadline: Moment| deadline <= now.min(uptime.known_until);
        let overdue = self.phase_deadline().is_some_and(has_passed);
        // A running clock is put right at once, since a move is charged by it. A timeout only matters when it is up.
        let event = if let Some(credit) = self.credit(&uptime.outages).filter(|_| overdue || self.is_on_clock()) {
            Event::new(now, credit)
        } else if overdue {
            self.at_phase_deadline(now)
        } else if let Some(offer) = self.offers().iter().find(|offer| has_passed(offer.expire_time)) {
            Event::new(now, EventKind::Lapsed { offer: offer.id })
        } else {
            return Ok(None);
        };
        self.step(event).map(Some)
    }

    fn at_phase_deadline(&self, now: Moment) -> Event {
        match self.phase() {
            Phase::Waiting => Event::abort(now, EXPIRED),
            Phase::Paused => Event::new(now, EventKind::Resumed),
            _ if self.is_on_clock() => self.forfeit(self.position.turn(), "timeout", now),
            _ if self.is_in_tournament() => self.walkover(self.position.turn(), now),
            _ => Event::abort(now, "no-first-move"),
        }
    }

    /// What the mover is owed for the outages during this turn.
    fn credit(&self, outages: &[Outage]) -> Option<EventKind> {
        let deadline = self.turn_deadline()?;
        let (mut credit, mut until) = (Duration::ZERO, self.timer.since);
        let recent =
            outages.partition_point(|outage| outage.excused_until() <= until || outage.end <= self.create_time);
        for outage in &outages[recent..] {
            // An outage does not undo a deadline that had passed before it began.
            if outage.start >= deadline + credit {
                break;
            }
            credit += outage.excused_until().since(until.max(outage.start));
            until = outage.excused_until();
        }
        (!credit.is_zero()).then_some(EventKind::Credited { credit, until })
    }
}
