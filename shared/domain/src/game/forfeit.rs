//! Deciding a loss that no move causes.

use super::{Event, EventKind, Game, Refusal};
use crate::rules::Outcome;
use crate::time::Moment;

impl Game {
    pub(super) fn resignation(&self, player: &str, now: Moment) -> Result<Event, Refusal> {
        let seat = self.seat_of(player)?;
        self.check_unfinished()?;
        Ok(self.forfeit(seat, "resignation", now))
    }

    /// The last seat left wins. Several play on if the rules allow it, and otherwise draw.
    fn forfeit(&self, seat: usize, reason: &str, now: Moment) -> Event {
        let staying: Vec<bool> =
            self.seats.iter().enumerate().map(|(index, other)| index != seat && !other.out).collect();
        let share = |score: f64| Outcome {
            scores: staying.iter().map(|&stays| if stays { score } else { 0.0 }).collect(),
            reason: reason.to_owned(),
        };
        let mut position = self.position.clone();
        let result = match staying.iter().filter(|&&stays| stays).count() {
            1 => Some(share(1.0)),
            _ if position.withdraw(seat) => position.outcome(),
            _ => Some(share(0.5)),
        };
        Event { result, ..Event::new(now, EventKind::Forfeited { seat, reason: reason.to_owned() }) }
    }
}
