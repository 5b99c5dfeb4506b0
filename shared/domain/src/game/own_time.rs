//! A clock charges only the player's own time.
//!
//! A move stores its player's clock, so most time is given back with no event: the move is decided against a copy of
//! the game whose timer leaves that time out. A `Credited` event is written only when players need to be told.

use std::time::Duration;

use super::turns::Turn;
use super::uptime::{RECONNECT_TIME, excused};
use super::{Event, EventKind, Game, Outage, Phase, Refusal, Step, Uptime};
use crate::time::Moment;

/// Replicas' clocks differ by less. A time that is further ahead was taken before the clock was set back.
pub const CLOCK_SKEW: Duration = Duration::from_secs(1);

impl Game {
    /// The game to decide a command against `now`, if the command reached the server at `arrival`. A mover is charged
    /// neither for its wait nor for outages. None if that makes no difference.
    pub fn as_of_arrival(&self, arrival: Moment, uptime: &Uptime, now: Moment) -> Option<Game> {
        self.charging(now, |Turn { timer, .. }| {
            let (mut charged, mut from) = (Duration::ZERO, timer.since);
            for outage in self.outages_after(from, uptime) {
                charged += outage.start.min(arrival).since(from);
                from = from.max(outage.excused_until());
            }
            Some(timer.spent + charged + arrival.since(from))
        })
    }

    /// Like [`Self::as_of_arrival`], for a bot's answer. A bot is charged only for its search, up to its budget, since
    /// a search overruns only on a server in trouble.
    pub fn as_of_search(&self, search: Duration, now: Moment) -> Option<Game> {
        let bot = self.bot_duty()?.seat;
        self.charging(now, |turn| Some(search.min(self.thinking_budget(bot).filter(|_| turn.seat == bot)?)))
    }

    /// The game in which each turn has cost no more than `spent` says.
    fn charging(&self, now: Moment, spent: impl Fn(&Turn) -> Option<Duration>) -> Option<Game> {
        let (now, mut game) = (self.not_before_last_event(now), None);
        for (index, turn) in self.turns.iter().enumerate() {
            let waived = spent(turn).map(|spent| turn.timer.spent_by(now).saturating_sub(spent)).unwrap_or_default();
            if !waived.is_zero() && self.turn_deadline(turn).is_some() {
                game.get_or_insert_with(|| self.clone()).turns[index].timer.waived = waived;
            }
        }
        game
    }

    /// The event that gives a mover back the outages of their turn, if any mover is owed some.
    pub fn credit(&self, uptime: &Uptime, now: Moment) -> Result<Option<Step>, Refusal> {
        let owed = |turn: &Turn| {
            let since = turn.timer.since;
            let (credit, until) = excused(self.outages_after(since, uptime), since, self.turn_deadline(turn)?);
            let seat = self.game_type().is_general().then_some(turn.seat);
            (!credit.is_zero()).then_some(EventKind::Credited { credit, until, seat })
        };
        let event = self.turns.iter().find_map(owed).map(|kind| Event::new(self.not_before_last_event(now), kind));
        event.map(|event| self.step(event)).transpose()
    }

    /// Whether a person's clock is shown running without the credit for a long outage.
    pub(super) fn shows_a_wrong_clock(&self, uptime: &Uptime, now: Moment) -> bool {
        self.turns.iter().any(|&Turn { seat, timer, .. }| {
            let is_running = self.is_on_clock(seat) && self.person_in(seat).is_some() && timer.since <= now;
            is_running && self.outages_after(timer.since, uptime).any(Outage::is_long)
        })
    }

    /// If the game's times are in the future, as after the server's clock is set back, the event that resets them to
    /// `now`. Without it, the game's clocks would stand still.
    pub fn rewind(&self, now: Moment) -> Result<Option<Step>, Refusal> {
        let starts = self.turns.iter().map(|turn| turn.timer.since - RECONNECT_TIME);
        let is_ahead = starts.fold(self.last_event_time, Moment::max) > now + CLOCK_SKEW;
        let event = || Event::new(now, EventKind::Credited { credit: Duration::ZERO, until: now, seat: None });
        (is_ahead && self.phase() == Phase::Active).then(|| self.step(event())).transpose()
    }

    /// Leaves out those that were over before the game was created.
    pub(super) fn outages_after(&self, moment: Moment, uptime: &Uptime) -> impl Iterator<Item = Outage> {
        // A game that has been rewound may have been created in the future.
        let created = self.create_time.min(self.last_event_time);
        uptime.after(moment).filter(move |outage| outage.end > created)
    }
}
