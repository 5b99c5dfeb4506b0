//! A *dodge*: getting out of a quick match before it counts, which wastes the opponent's time.

use std::time::Duration;

use crate::game::{Event, EventKind, Game, Origin, Step};
use crate::time::Moment;

/// Whoever has waited so long for another's move may leave without blame.
const PATIENCE: Duration = Duration::from_secs(10);

pub(super) fn abort_by(game: &Game, seat: usize, reason: &str, now: Moment) -> Event {
    Event { dodging_seat: is_dodge(game, seat, now).then_some(seat), ..Event::abort(now, reason) }
}

/// The player who dodges a game by its next step, if one does.
pub fn dodger<'a>(game: &'a Game, Step { event, game: after }: &Step) -> Option<&'a str> {
    let seat = match event.kind {
        EventKind::Forfeited { seat, .. } if event.result.is_some() && !after.was_played() => {
            is_dodge(game, seat, event.time).then_some(seat)
        }
        _ => event.dodging_seat,
    };
    game.seats().get(seat?)?.occupant.player()
}

fn is_dodge(game: &Game, seat: usize, now: Moment) -> bool {
    let waited = game.turns().iter().map(|turn| turn.timer.spent_by(now)).max().unwrap_or_default();
    game.setup().origin() == Origin::QuickMatch
        // A slow game has no dodges: its players may have closed the app, and nobody sits waiting.
        && !game.setup().timing.is_slow()
        && game.seats().members().nth(1).is_some()
        && (game.movers().any(|mover| mover == seat) || waited < PATIENCE)
}
