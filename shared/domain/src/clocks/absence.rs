//! Players who have disconnected. A mover's seat is held for the away timeout, their *hold*, and is then forfeited.
//! Presence is not in the log, so the caller supplies it; only the forfeit is an event.

use super::own_time::outages_after;
use super::seat_time::first_move_timeout;
use crate::game::{Game, Phase, Uptime, excused};
use crate::time::Moment;

/// When an absent mover forfeits unless they come back. Only movers have a deadline, since nobody waits for the
/// others.
pub fn absence_deadline(
    game: &Game,
    seat: usize,
    last_seen: impl Fn(&str) -> Moment,
    uptime: &Uptime,
) -> Option<Moment> {
    // No hold runs before a first move, which has its own timeout, however short the hold is.
    let is_expected = game.phase() == Phase::Active && first_move_timeout(game, seat).is_none();
    let hold = game.setup().timing.away.filter(|_| is_expected)?;
    // The hold starts again with each turn, after a pause and after a long outage. A short one only lengthens it.
    let turn_start = game.turn_of(seat)?.timer.since;
    let held_from =
        last_seen(game.seats().person_in(seat)?).max(if is_idle(game, seat) { game.phase_time() } else { turn_start });
    let long = outages_after(game, held_from, uptime).filter(|outage| outage.is_long()).last();
    let held_from = long.map_or(held_from, |outage| outage.excused_until());
    Some(held_from + hold + excused(outages_after(game, held_from, uptime), held_from, held_from + hold).0)
}

/// The first of those deadlines, and whose it is.
pub fn next_absence(game: &Game, last_seen: impl Fn(&str) -> Moment, uptime: &Uptime) -> Option<(Moment, usize)> {
    game.movers().filter_map(|seat| Some((absence_deadline(game, seat, &last_seen, uptime)?, seat))).min()
}

/// Whether a mover's hold may have begun before their turn, and so may be over already.
pub fn has_idle_mover(game: &Game) -> bool {
    game.movers().any(|seat| is_idle(game, seat))
}

/// Whether the seat's last move was made for it on a timeout. Such a move does not restart the hold, or a player
/// could stay away for ever.
fn is_idle(game: &Game, seat: usize) -> bool {
    game.game_type().is_general() && game.last_ply_of(seat).is_some_and(|ply| ply.timed_out)
}
