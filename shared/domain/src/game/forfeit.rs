//! Deciding a loss that no move causes.

use super::{Event, EventKind, Game, Phase, Refusal};
use crate::rules::Outcome;
use crate::time::Moment;

impl Game {
    pub(super) fn resignation(&self, player: &str, now: Moment) -> Result<Event, Refusal> {
        let seat = self.seat_of(player)?;
        self.require(&[Phase::Active, Phase::Paused])?;
        Ok(self.forfeit(seat, "resignation", now))
    }

    /// The last seat left wins. Several play on if the rules allow it, and otherwise draw.
    pub(super) fn forfeit(&self, seat: usize, reason: &str, now: Moment) -> Event {
        let mut position = self.position.clone();
        let result = match self.rivals_of(seat).count() {
            1 => Some(self.share(self.rivals_of(seat), 1.0, reason)),
            _ if position.withdraw(seat) => position.outcome(),
            _ => Some(self.share(self.rivals_of(seat), 0.5, reason)),
        };
        Event { result, ..Event::new(now, EventKind::Forfeited { seat, reason: reason.to_owned() }) }
    }

    /// A forfeit by time or absence, which is a draw against someone who could never have won on the board.
    pub(super) fn forfeit_by_default(&self, seat: usize, reason: &str, now: Moment) -> Event {
        let event = self.forfeit(seat, reason, now);
        match self.rivals_of(seat).any(|rival| self.position.can_win(rival)) {
            true => event,
            false => Event { result: Some(self.draw(reason)), ..event },
        }
    }

    /// A draw between the seats that are still in play.
    pub(super) fn draw(&self, reason: &str) -> Outcome {
        self.share(self.seats_in_play(), 0.5, reason)
    }

    fn share(&self, between: impl Iterator<Item = usize>, score: f64, reason: &str) -> Outcome {
        let mut scores = vec![0.0; self.seats.len()];
        between.for_each(|seat| scores[seat] = score);
        Outcome { scores, reason: reason.to_owned() }
    }

    fn rivals_of(&self, seat: usize) -> impl Iterator<Item = usize> {
        self.seats_in_play().filter(move |&other| other != seat)
    }

    /// Only the position knows who left before the start.
    fn seats_in_play(&self) -> impl Iterator<Item = usize> {
        (0..self.seats.len()).filter(|&seat| !self.seats[seat].out && !self.position.has_withdrawn(seat))
    }
}
