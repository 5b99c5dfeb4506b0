//! A clock charges only the player's own time.
//!
//! A move stores its player's clock, so most time is given back with no event: the move is decided against a copy of
//! the game whose timer waives that time. A credit is an event only where players need to hear of it.

use std::time::Duration;

use super::uptime::{RECONNECT_TIME, excused};
use super::{Event, EventKind, Game, Outage, Phase, Refusal, Step, Uptime};
use crate::time::Moment;

/// Replicas' clocks differ by less. A time that is further ahead was taken before the clock was set back.
pub const CLOCK_SKEW: Duration = Duration::from_secs(1);

impl Game {
    /// The game to decide a command against `now`, if the command reached the server at `arrival`. The mover is charged
    /// neither for its wait nor for outages. None if that makes no difference.
    pub fn as_of_arrival(&self, arrival: Moment, uptime: &Uptime, now: Moment) -> Option<Game> {
        let (mut charged, mut from) = (Duration::ZERO, self.timer.since);
        for outage in self.outages_after(from, uptime) {
            charged += outage.start.min(arrival).since(from);
            from = from.max(outage.excused_until());
        }
        self.charging(self.timer.spent + charged + arrival.since(from), now)
    }

    /// The same for the answer of a bot, whose own time is its search. A search overruns only on a server in trouble.
    pub fn as_of_search(&self, search: Duration, now: Moment) -> Option<Game> {
        self.charging(search.min(self.thinking_budget()?), now)
    }

    fn charging(&self, spent: Duration, now: Moment) -> Option<Game> {
        let waived = self.timer.spent_by(self.not_before_last_event(now)).saturating_sub(spent);
        (!waived.is_zero() && self.turn_deadline().is_some()).then(|| {
            let mut game = self.clone();
            game.timer.waived = waived;
            game
        })
    }

    /// The event that gives the mover back the outages of this turn, if there were any.
    pub fn credit(&self, uptime: &Uptime, now: Moment) -> Result<Option<Step>, Refusal> {
        let Some(deadline) = self.turn_deadline() else { return Ok(None) };
        let (credit, until) = excused(self.outages_after(self.timer.since, uptime), self.timer.since, deadline);
        let event = Event::new(self.not_before_last_event(now), EventKind::Credited { credit, until });
        (!credit.is_zero()).then(|| self.step(event)).transpose()
    }

    /// Whether players see a clock running that has missed a long outage.
    pub(super) fn shows_a_wrong_clock(&self, uptime: &Uptime, now: Moment) -> bool {
        let is_running = self.is_on_clock() && self.mover().is_some() && self.timer.since <= now;
        is_running && self.outages_after(self.timer.since, uptime).any(Outage::is_long)
    }

    /// The event that brings a game back from the future, where its clock would stand still.
    pub fn rewind(&self, now: Moment) -> Result<Option<Step>, Refusal> {
        let is_ahead = self.last_event_time.max(self.timer.since - RECONNECT_TIME) > now + CLOCK_SKEW;
        let event = || Event::new(now, EventKind::Credited { credit: Duration::ZERO, until: now });
        (is_ahead && self.phase() == Phase::Active).then(|| self.step(event())).transpose()
    }

    /// Leaves out those that were over before the game was created.
    pub(super) fn outages_after(&self, moment: Moment, uptime: &Uptime) -> impl Iterator<Item = Outage> {
        // A game that has been rewound may have been created in the future.
        let created = self.create_time.min(self.last_event_time);
        uptime.after(moment).filter(move |outage| outage.end > created)
    }
}
