//! Deciding a move, and a claim of a draw.

use super::history::CHECKPOINT_SPACING;
use super::{Event, EventKind, Game, LogError, Phase, Ply, Refusal, Secret};
use crate::game_type::Position;
use crate::game_type::stored_state::StoredState;
use crate::record::MOST_MOVES;
use crate::rules::Random;
use crate::time::Moment;

impl Game {
    /// Checks that the player may move, and returns their seat. `number` may date from any time in the seat's turn,
    /// since others may have moved meanwhile.
    pub(super) fn check_turn(
        &self,
        player: &str,
        seat: Option<usize>,
        number: usize,
        expected_sequence: Option<u32>,
    ) -> Result<usize, Refusal> {
        let seat = seat.map_or_else(|| self.seat_of(player), Ok)?;
        if self.person_in(seat) != Some(player) {
            return Err(Refusal::NotSeated);
        }
        let (turn, next) = (self.turn_of(seat), self.plies().len() + 1);
        let first = turn.map_or(next, |turn| turn.first_ply + 1);
        // A different move for a number that is taken is stale, even if the move that took it ended the game.
        if number >= first {
            self.require(&[Phase::Active])?;
        }
        if !(first..=next).contains(&number) || expected_sequence.is_some_and(|expected| expected != self.sequence) {
            return Err(Refusal::StaleMove { move_number: next, sequence: self.sequence });
        }
        if turn.is_none() {
            let sides = self.movers().filter_map(|mover| self.game_type().sides().get(mover).map(String::as_str));
            return Err(Refusal::NotYourTurn(sides.collect::<Vec<_>>().join(" and ")));
        }
        Ok(seat)
    }

    /// A mover's move, and the position after it.
    pub(super) fn move_event(&self, seat: usize, text: &str, now: Moment) -> Result<(Event, Position), Refusal> {
        let (mut position, mut random) = (self.position.clone(), Random::system());
        let played = position.play_for(seat, text, &mut random)?;
        // A plugged-in game may have no end of its own.
        let too_long = || (self.plies().len() + 1 >= MOST_MOVES).then(|| self.draw("move-limit"));
        let result = self.outcome_of(&position, None).or_else(too_long);
        if result.is_none() && position.movers().is_empty() {
            return Err(
                LogError::Misfit(self.sequence + 1, "there is neither a mover nor an outcome".to_owned()).into()
            );
        }
        let with_snapshot = (self.plies().len() + 1).is_multiple_of(CHECKPOINT_SPACING);
        let stored = StoredState::of(&position, Some(&played), (!with_snapshot).then_some(&self.position));
        let kind = EventKind::Moved {
            text: Secret(played.text),
            seat: self.game_type().is_general().then_some(seat),
            timed_out: false,
            clock: self.clock_after_move(seat, now),
        };
        let event = Event { result, draws: Secret(random.take_draws()), ..Event::new(now, kind) };
        Ok((event.leading_to(&position, stored), position))
    }

    /// The move that the rules make for a mover whose time has run out, if they have one.
    pub(super) fn timeout_move(&self, seat: usize, now: Moment) -> Option<Event> {
        let (mut event, _) = self.move_event(seat, &self.position.timeout_move(seat)?, now).ok()?;
        if let EventKind::Moved { timed_out, .. } = &mut event.kind {
            *timed_out = true;
        }
        Some(event)
    }

    /// Whether this move, in any spelling, is the first that one of the player's seats has made from move `number` on.
    pub(super) fn has_move(&self, player: &str, wanted: Option<usize>, number: usize, text: &str) -> bool {
        let Some(from) = number.checked_sub(1).filter(|&from| from < self.plies().len()) else { return false };
        // With one mover at a time, a move lands at its number or not at all.
        let until = if self.game_type().is_general() { self.plies().len() } else { number };
        let is_repeat = |seat| {
            let (index, ply) =
                (from..until).find_map(|at| Some((at, self.plies().get(at).filter(|it| it.seat == seat)?)))?;
            // A script's move has one spelling.
            let respelled = || match self.game_type().manifest() {
                Some(_) => Some(text.trim().to_owned()),
                None => self.history.position_after(index)?.canonical_for(seat, text).ok(),
            };
            (ply.text() == text || respelled()? == ply.text()).then_some(())
        };
        let mut seats =
            (0..self.seats.len()).filter(|&seat| self.is_seated(player, seat) && wanted.is_none_or(|it| it == seat));
        seats.any(|seat| is_repeat(seat).is_some())
    }

    pub(super) fn last_ply_of(&self, seat: usize) -> Option<&Ply> {
        self.plies().iter().rfind(|ply| ply.seat == seat).map(|ply| &**ply)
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
        let seat = self.seat_of(player)?;
        self.require(&[Phase::Active])?;
        if let Some((number, _)) = with_move {
            self.check_turn(player, None, number.unwrap_or(self.plies().len() + 1), None)?;
        }
        self.claim_event(seat, with_move.map(|(_, text)| text.as_str()), now)
    }

    /// A claim that fails plays no move.
    pub(super) fn claim_event(&self, seat: usize, with_move: Option<&str>, now: Moment) -> Result<Event, Refusal> {
        // General games have no claims, since a failed claim would let a player try a move for free.
        if self.game_type().is_general() {
            return Err(Refusal::NoDrawToClaim);
        }
        let (event, reason) = match with_move {
            Some(text) => {
                self.move_event(seat, text, now).map(|(event, position)| (event, position.claimable_draw()))?
            }
            None => (Event::new(now, EventKind::Ended), self.claimable_draw()),
        };
        let result =
            event.result.clone().or_else(|| reason.map(|reason| self.draw(&reason))).ok_or(Refusal::NoDrawToClaim)?;
        Ok(Event { result: Some(result), ..event })
    }
}
