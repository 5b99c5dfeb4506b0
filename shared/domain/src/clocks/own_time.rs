//! A clock charges only the player's own time.
//!
//! A move stores its player's clock, so most time is given back with no event: the move is decided against a copy of
//! the game whose timer leaves that time out. A `Credited` event is written only when players need to be told.

use std::time::Duration;

use super::seat_time::{is_on_clock, thinking_budget, turn_deadline};
use crate::game::{Game, Outage, Turn, Uptime};
use crate::time::Moment;

/// Replicas' clocks differ by less. A time that is further ahead was taken before the clock was set back.
pub const CLOCK_SKEW: Duration = Duration::from_secs(1);

/// The game to decide a command against `now`, if the command reached the server at `arrival`. A mover is charged
/// neither for its wait nor for outages. None if that makes no difference.
pub fn as_of_arrival(game: &Game, arrival: Moment, uptime: &Uptime, now: Moment) -> Option<Game> {
    charging(game, now, |Turn { timer, .. }| {
        let (mut charged, mut from) = (Duration::ZERO, timer.since);
        for outage in outages_after(game, from, uptime) {
            charged += outage.start.min(arrival).since(from);
            from = from.max(outage.excused_until());
        }
        Some(timer.spent + charged + arrival.since(from))
    })
}

/// Like [`as_of_arrival`], for a bot's answer. A bot is charged only for its search, up to its budget, since
/// a search overruns only on a server in trouble.
pub fn as_of_search(game: &Game, search: Duration, now: Moment) -> Option<Game> {
    let bot = game.bot_duty()?.seat;
    charging(game, now, |turn| Some(search.min(thinking_budget(game, bot).filter(|_| turn.seat == bot)?)))
}

/// The game in which each turn has cost no more than `spent` says.
fn charging(game: &Game, now: Moment, spent: impl Fn(&Turn) -> Option<Duration>) -> Option<Game> {
    let (now, mut charged) = (game.not_before_last_event(now), None);
    for turn in game.turns() {
        let waived = spent(turn).map(|spent| turn.timer.spent_by(now).saturating_sub(spent)).unwrap_or_default();
        if !waived.is_zero() && turn_deadline(game, turn).is_some() {
            charged.get_or_insert_with(|| game.clone()).waive(turn.seat, waived);
        }
    }
    charged
}

/// Whether a person's clock is shown running without the credit for a long outage.
pub(crate) fn shows_a_wrong_clock(game: &Game, uptime: &Uptime, now: Moment) -> bool {
    game.turns().iter().any(|&Turn { seat, timer, .. }| {
        let is_running = is_on_clock(game, seat) && game.seats().person_in(seat).is_some() && timer.since <= now;
        is_running && outages_after(game, timer.since, uptime).any(Outage::is_long)
    })
}

/// Leaves out those that were over before the game was created.
pub(crate) fn outages_after(game: &Game, moment: Moment, uptime: &Uptime) -> impl Iterator<Item = Outage> {
    // A game that has been rewound may have been created in the future.
    let created = game.create_time().min(game.last_event_time());
    uptime.after(moment).filter(move |outage| outage.end > created)
}
