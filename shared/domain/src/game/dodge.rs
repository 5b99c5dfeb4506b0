//! A *dodge*: getting out of a quick match before it counts, which wastes the opponent's time.

use std::time::Duration;

use super::{Event, EventKind, Game, Origin, Step};
use crate::time::Moment;

/// Whoever has waited so long for another's move may leave without blame.
const PATIENCE: Duration = Duration::from_secs(10);

impl Game {
    pub(super) fn abort_by(&self, seat: usize, reason: &str, now: Moment) -> Event {
        Event { dodging_seat: self.is_dodge(seat, now).then_some(seat), ..Event::abort(now, reason) }
    }

    /// The player who dodges this game by its next step, if one does.
    pub fn dodger(&self, Step { event, game }: &Step) -> Option<&str> {
        let seat = match event.kind {
            EventKind::Forfeited { seat, .. } if event.result.is_some() && !game.was_played() => {
                self.is_dodge(seat, event.time).then_some(seat)
            }
            _ => event.dodging_seat,
        };
        self.seats.get(seat?)?.occupant.player()
    }

    fn is_dodge(&self, seat: usize, now: Moment) -> bool {
        let waited = self.turns.iter().map(|turn| turn.timer.spent_by(now)).max().unwrap_or_default();
        self.setup.origin() == Origin::QuickMatch
            // A slow game has no dodges: its players may have closed the app, and nobody sits waiting.
            && !self.setup.timing.is_slow()
            && self.members().nth(1).is_some()
            && (self.movers().any(|mover| mover == seat) || waited < PATIENCE)
    }
}
