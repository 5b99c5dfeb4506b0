//! What the passing of time does to a game.

use std::time::Duration;

use super::{EXPIRED, Event, EventKind, Game, Phase, Refusal, Step, Uptime};
use crate::time::Moment;

const EMPTY_ROOM_TIMEOUT: Duration = Duration::from_secs(5 * 60);
/// A pause ends by itself, or a losing player could hold a game for ever.
const LONGEST_PAUSE: Duration = Duration::from_secs(24 * 60 * 60);

impl Game {
    /// When the game next changes if nobody does anything. It ignores absence, since presence is not in the log.
    pub fn next_deadline(&self) -> Option<Moment> {
        self.phase_deadline().into_iter().chain(self.offers().iter().map(|offer| offer.expire_time)).min()
    }

    /// The phase's deadline as players are told it. A bot's says nothing about when it will move.
    pub fn shown_deadline(&self) -> Option<Moment> {
        match self.phase() {
            Phase::Active => self.turns.iter().filter_map(|turn| self.persons_deadline(turn)).min(),
            _ => self.phase_deadline(),
        }
    }

    /// When the room expires, a mover is too late, or the pause runs out.
    pub fn phase_deadline(&self) -> Option<Moment> {
        match self.phase() {
            Phase::Waiting => {
                let timeout = self.setup.timing.room?;
                Some(
                    self.last_event_time + if self.is_empty_room() { timeout.min(EMPTY_ROOM_TIMEOUT) } else { timeout },
                )
            }
            Phase::Active => self.next_flag().map(|(deadline, _)| deadline),
            Phase::Paused => Some(self.phase_time + LONGEST_PAUSE),
            Phase::Finished => None,
        }
    }

    /// Whether the phase's deadline has passed. Only then can [`Self::due`] run the rules, for a late player's move.
    pub fn is_overdue(&self, uptime: &Uptime, now: Moment) -> bool {
        let now = self.not_before_last_event(now);
        let judged_until = if self.phase() == Phase::Active { now.min(uptime.known_until) } else { now };
        self.phase_deadline().is_some_and(|deadline| deadline <= judged_until)
    }

    /// The next thing that time has done to the game. Apply these until there is none before deciding a command.
    pub fn due(&self, uptime: &Uptime, now: Moment) -> Result<Option<Step>, Refusal> {
        let now = self.not_before_last_event(now);
        let overdue = self.is_overdue(uptime, now);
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

    /// A late player's forfeit, for when the rules hang while making their timeout move.
    pub fn forfeit_on_time(&self, now: Moment) -> Result<Option<Step>, Refusal> {
        let forfeit = |(_, seat)| self.step(self.forfeit(seat, "timeout", self.not_before_last_event(now)));
        self.next_flag().map(forfeit).transpose()
    }

    /// The first of the movers' deadlines, and whose it is.
    fn next_flag(&self) -> Option<(Moment, usize)> {
        self.turns.iter().filter_map(|turn| Some((self.turn_deadline(turn)?, turn.seat))).min()
    }

    fn at_phase_deadline(&self, now: Moment) -> Event {
        match self.next_flag() {
            Some((_, seat)) => self.timeout(seat, now),
            None if self.phase() == Phase::Paused => Event::new(now, EventKind::Resumed),
            None => Event::abort(now, EXPIRED),
        }
    }

    fn timeout(&self, seat: usize, now: Moment) -> Event {
        match self.is_on_clock(seat) {
            false if self.is_in_tournament() => self.walkover(seat, now),
            false if self.can_abort() => self.abort_by(seat, "no-first-move", now),
            _ => self.timeout_move(seat, now).unwrap_or_else(|| self.forfeit(seat, "timeout", now)),
        }
    }
}
