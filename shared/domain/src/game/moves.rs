//! Deciding a move.

use super::{Event, EventKind, Game, Refusal};
use crate::rules::Position;
use crate::time::Moment;

impl Game {
    pub(super) fn player_move(
        &self,
        player: &str,
        number: usize,
        text: &str,
        expected_sequence: Option<u32>,
        now: Moment,
    ) -> Result<Event, Refusal> {
        let seat = self.seat_of(player)?;
        let next = self.plies.len() + 1;
        // A different move for a number that is taken is stale, even if the move that took it ended the game.
        if number >= next {
            self.check_unfinished()?;
        }
        if number != next || expected_sequence.is_some_and(|expected| expected != self.sequence) {
            return Err(Refusal::StaleMove { move_number: next, sequence: self.sequence });
        }
        if seat != self.position.turn() {
            let side = self.game_type().sides().get(self.position.turn());
            return Err(Refusal::NotYourTurn(side.cloned().unwrap_or_default()));
        }
        self.move_event(text, now)
    }

    pub(super) fn move_event(&self, text: &str, now: Moment) -> Result<Event, Refusal> {
        let mut position = self.position.clone();
        let text = position.play(text)?.text;
        Ok(Event { result: position.outcome(), ..Event::new(now, EventKind::Moved { text }) })
    }

    /// Whether move `number` is this player's and this move, however it is spelled.
    pub(super) fn has_move(&self, player: &str, number: usize, text: &str) -> bool {
        let Some(ply) = number.checked_sub(1).and_then(|index| self.plies.get(index)) else { return false };
        let respelled = || self.position_before(number)?.canonical(text).ok();
        self.is_seated(player, ply.seat) && (ply.text == text || respelled().is_some_and(|text| text == ply.text))
    }

    /// The position in which move `number` was made.
    fn position_before(&self, number: usize) -> Option<Position> {
        let mut position = Position::clone(&self.start);
        for (index, ply) in self.plies.iter().take(number).enumerate() {
            // A seat that did not move in its turn had dropped out.
            while position.turn() != ply.seat {
                position.withdraw(position.turn()).then_some(())?;
            }
            if index + 1 < number {
                position.play(&ply.text).ok()?;
            }
        }
        Some(position)
    }
}
