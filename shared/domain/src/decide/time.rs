//! What the passing of time does to a game.

use std::time::Duration;

use super::dodge::abort_by;
use super::forfeit::forfeit;
use super::moves::timeout_move;
use super::tournament::walkover;
use crate::clocks::{self, CLOCK_SKEW};
use crate::game::{Event, EventKind, Game, Phase, RECONNECT_TIME, Refusal, Step, Turn, Uptime, excused};
use crate::time::Moment;

/// Why a room closed that nobody joined.
pub const EXPIRED: &str = "expired";

/// The next thing that time has done to the game. Apply these until there is none before deciding a command.
pub fn due(game: &Game, uptime: &Uptime, now: Moment) -> Result<Option<Step>, Refusal> {
    let now = game.not_before_last_event(now);
    let overdue = clocks::is_overdue(game, uptime, now);
    if (overdue || clocks::shows_a_wrong_clock(game, uptime, now))
        && let Some(credit) = credit(game, uptime, now)?
    {
        return Ok(Some(credit));
    }
    let event = if overdue {
        at_phase_deadline(game, now)
    } else if let Some(offer) = game.offers().iter().find(|offer| offer.expire_time <= now) {
        Event::new(now, EventKind::Lapsed { offer: offer.id })
    } else {
        return Ok(None);
    };
    game.step(event).map(Some)
}

/// A late player's forfeit, for when the rules hang while making their timeout move.
pub fn forfeit_on_time(game: &Game, now: Moment) -> Result<Option<Step>, Refusal> {
    let step_for = |(_, seat)| game.step(forfeit(game, seat, "timeout", game.not_before_last_event(now)));
    clocks::next_flag(game).map(step_for).transpose()
}

/// The forfeit of a mover whose hold has ended.
pub fn absence(
    game: &Game,
    last_seen: impl Fn(&str) -> Moment,
    uptime: &Uptime,
    now: Moment,
) -> Result<Option<Step>, Refusal> {
    let now = game.not_before_last_event(now);
    let ended =
        clocks::next_absence(game, last_seen, uptime).filter(|&(deadline, _)| deadline <= now.min(uptime.known_until));
    ended.map(|(_, seat)| game.step(forfeit(game, seat, "abandonment", now))).transpose()
}

/// The event that gives a mover back the outages of their turn, if any mover is owed some.
pub fn credit(game: &Game, uptime: &Uptime, now: Moment) -> Result<Option<Step>, Refusal> {
    let owed = |turn: &Turn| {
        let since = turn.timer.since;
        let (credit, until) =
            excused(clocks::outages_after(game, since, uptime), since, clocks::turn_deadline(game, turn)?);
        let seat = game.game_type().is_general().then_some(turn.seat);
        (!credit.is_zero()).then_some(EventKind::Credited { credit, until, seat })
    };
    let event = game.turns().iter().find_map(owed).map(|kind| Event::new(game.not_before_last_event(now), kind));
    event.map(|event| game.step(event)).transpose()
}

/// If the game's times are in the future, as after the server's clock is set back, the event that resets them to
/// `now`. Without it, the game's clocks would stand still.
pub fn rewind(game: &Game, now: Moment) -> Result<Option<Step>, Refusal> {
    let starts = game.turns().iter().map(|turn| turn.timer.since - RECONNECT_TIME);
    let is_ahead = starts.fold(game.last_event_time(), Moment::max) > now + CLOCK_SKEW;
    let event = || Event::new(now, EventKind::Credited { credit: Duration::ZERO, until: now, seat: None });
    (is_ahead && game.phase() == Phase::Active).then(|| game.step(event())).transpose()
}

fn at_phase_deadline(game: &Game, now: Moment) -> Event {
    match clocks::next_flag(game) {
        Some((_, seat)) => timeout(game, seat, now),
        None if game.phase() == Phase::Paused => Event::new(now, EventKind::Resumed),
        None => Event::abort(now, EXPIRED),
    }
}

fn timeout(game: &Game, seat: usize, now: Moment) -> Event {
    match clocks::is_on_clock(game, seat) {
        false if game.is_in_tournament() => walkover(game, seat, now),
        false if game.can_abort() => abort_by(game, seat, "no-first-move", now),
        _ => timeout_move(game, seat, now).unwrap_or_else(|| forfeit(game, seat, "timeout", now)),
    }
}
