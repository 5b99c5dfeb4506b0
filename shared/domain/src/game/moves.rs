//! Deciding a move, and a claim of a draw.

use super::{Event, EventKind, Game, Phase, Refusal};
use crate::record::MOST_MOVES;
use crate::rules::Position;
use crate::time::Moment;

impl Game {
    pub(super) fn check_turn(
        &self,
        player: &str,
        number: usize,
        expected_sequence: Option<u32>,
    ) -> Result<(), Refusal> {
        let seat = self.seat_of(player)?;
        let next = self.plies().len() + 1;
        // A different move for a number that is taken is stale, even if the move that took it ended the game.
        if number >= next {
            self.require(&[Phase::Active])?;
        }
        if number != next || expected_sequence.is_some_and(|expected| expected != self.sequence) {
            return Err(Refusal::StaleMove { move_number: next, sequence: self.sequence });
        }
        if seat != self.position.turn() {
            let side = self.game_type().sides().get(self.position.turn());
            return Err(Refusal::NotYourTurn(side.cloned().unwrap_or_default()));
        }
        Ok(())
    }

    /// The mover's move, and the position after it.
    pub(super) fn move_event(&self, text: &str, now: Moment) -> Result<(Event, Position), Refusal> {
        let mut position = self.position.clone();
        let kind = EventKind::Moved { text: position.play(text)?.text, clock: self.clock_after_move(now) };
        // A plugged-in game may have no end of its own.
        let too_long = || (self.plies().len() + 1 >= MOST_MOVES).then(|| self.draw("move-limit"));
        Ok((Event { result: position.outcome().or_else(too_long), ..Event::new(now, kind) }, position))
    }

    /// Whether move `number` is this player's and this move, however it is spelled.
    pub(super) fn has_move(&self, player: &str, number: usize, text: &str) -> bool {
        let Some(ply) = number.checked_sub(1).and_then(|index| self.plies().get(index)) else { return false };
        let respelled = || self.history.position_after(number - 1)?.canonical(text).ok();
        self.is_seated(player, ply.seat) && (ply.text == text || respelled().is_some_and(|text| text == ply.text))
    }

    /// The reason for which a player may claim a draw now.
    pub fn claimable_draw(&self) -> Option<String> {
        (self.phase() == Phase::Active).then(|| self.position.claimable_draw()).flatten()
    }

    pub(super) fn claim(
        &self,
        player: &str,
        with_move: Option<&(Option<usize>, String)>,
        now: Moment,
    ) -> Result<Event, Refusal> {
        self.seat_of(player)?;
        self.require(&[Phase::Active])?;
        if let Some((number, _)) = with_move {
            self.check_turn(player, number.unwrap_or(self.plies().len() + 1), None)?;
        }
        self.claim_event(with_move.map(|(_, text)| text.as_str()), now)
    }

    /// A claim that fails plays no move.
    pub(super) fn claim_event(&self, with_move: Option<&str>, now: Moment) -> Result<Event, Refusal> {
        let (event, reason) = match with_move {
            Some(text) => self.move_event(text, now).map(|(event, position)| (event, position.claimable_draw()))?,
            None => (Event::new(now, EventKind::Ended), self.claimable_draw()),
        };
        let result =
            event.result.clone().or_else(|| reason.map(|reason| self.draw(&reason))).ok_or(Refusal::NoDrawToClaim)?;
        Ok(Event { result: Some(result), ..event })
    }
}
