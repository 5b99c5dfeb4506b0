//! What the passing of time does to a game.

use std::time::Duration;

use super::{EXPIRED, Event, EventKind, Game, Phase, Refusal, Step, Uptime};
use crate::time::Moment;

const EMPTY_ROOM_TIMEOUT: Duration = Duration::from_secs(5 * 60);
/// A pause ends by itself, or a losing player could hold a game for ever.
const LONGEST_PAUSE: Duration = Duration::from_secs(24 * 60 * 60);

impl Game {
    /// When the game next changes if nobody does anything. Absence is apart, since presence is not in the log.
    pub fn next_deadline(&self) -> Option<Moment> {
        self.phase_deadline().into_iter().chain(self.offers().iter().map(|offer| offer.expire_time)).min()
    }

    /// The phase's deadline as players are told it. A bot's says nothing about when it will move.
    pub fn shown_deadline(&self) -> Option<Moment> {
        self.phase_deadline().filter(|_| self.phase() != Phase::Active || self.mover().is_some())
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
        let judged_until = if self.phase() == Phase::Active { now.min(uptime.known_until) } else { now };
        let overdue = self.phase_deadline().is_some_and(|deadline| deadline <= judged_until);
        if (overdue || self.shows_a_wrong_clock(uptime, now))
            && let Some(credit) = self.credit(uptime, now)?
        {
            return Ok(Some(credit));
        }
        let event = if overdue {
            self.at_phase_deadline(now)
        } else if let Some(offer) = self.offers().iter().find(|offer| offer.expire_time <= now) {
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
}
