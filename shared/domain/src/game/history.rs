use std::sync::Arc;

use super::Secret;
use super::list::{List, Slice};
use super::ply::{Ply, Replay, Stamp};
use crate::game_type::Position;
use crate::game_type::stored_state::{self, StoredState};
use crate::rules::{Draw, PlayedMove, Random};

/// Every so many moves keep their position, so that going back costs the same however long the game is. A script's
/// event has a snapshot at the same moves, which bounds the cost of loading its game too.
pub(crate) const CHECKPOINT_SPACING: usize = 32;

/// Consecutive moves of a game.
pub type Plies<'a> = Slice<'a, Arc<Ply>>;

/// The moves that stand, and those that can be redone.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct History {
    /// With the chance that was drawn to set it up.
    start: Arc<(Position, Secret<Vec<Draw>>)>,
    line: List<Arc<Ply>>,
    /// How many moves of the line stand. The rest have been undone.
    standing: usize,
    /// How many moves stood after the last that drew chance.
    after_chance: usize,
    /// Each seat that dropped out, after how many moves.
    withdrawals: Vec<(usize, usize)>,
}

impl History {
    pub fn new(start: Position, draws: Vec<Draw>) -> Self {
        let start = Arc::new((start, Secret(draws)));
        Self { start, line: List::new(), standing: 0, after_chance: 0, withdrawals: Vec::new() }
    }

    pub fn start(&self) -> &Position {
        &self.start.0
    }

    pub fn start_draws(&self) -> &[Draw] {
        &self.start.1.0
    }

    pub fn has_drawn_chance(&self) -> bool {
        !self.start_draws().is_empty() || self.after_chance > 0
    }

    pub fn plies(&self) -> Plies<'_> {
        self.line.slice(0..self.standing)
    }

    /// The moves that can be taken back: none from before a seat dropped out, and none that drew chance.
    pub fn undoable(&self) -> Plies<'_> {
        let after_withdrawal = self.withdrawals.last().map_or(0, |&(moves, _)| moves);
        self.line.slice(after_withdrawal.max(self.after_chance)..self.standing)
    }

    pub fn redoable(&self) -> Plies<'_> {
        self.line.slice(self.standing..self.line.len())
    }

    /// The seats that dropped out after exactly this many moves.
    pub fn withdrawn_after(&self, moves: usize) -> impl Iterator<Item = usize> {
        self.withdrawals.iter().filter(move |(after, _)| *after == moves).map(|&(_, seat)| seat)
    }

    /// Plays a move on `position`, which must be the current one.
    pub(super) fn play(
        &mut self,
        position: &mut Position,
        text: &str,
        draws: &[Draw],
        state: Option<&Arc<StoredState>>,
        stamp: Stamp,
    ) -> Result<(), String> {
        let played = replay(position, stamp.seat, text, draws, state)?;
        self.forget_undone();
        self.standing += 1;
        if !draws.is_empty() {
            self.after_chance = self.standing;
        }
        let mut replay = Replay { draws: draws.into(), ..Replay::default() };
        // Only an undo needs a script's earlier states, and a game with secrets has none.
        if state.is_none() || !position.game_type().has_secrets() {
            replay.state = state.cloned();
            replay.checkpoint = self.standing.is_multiple_of(CHECKPOINT_SPACING).then(|| position.clone());
        }
        self.line.push(Arc::new(Ply::new(stamp, played, replay)));
        Ok(())
    }

    pub fn withdraw(&mut self, position: &mut Position, seat: usize) {
        position.withdraw(seat);
        self.forget_undone();
        self.withdrawals.push((self.standing, seat));
    }

    /// Returns the position that results.
    pub fn undo(&mut self, plies: usize) -> Option<Position> {
        self.undoable().len().checked_sub(plies)?;
        self.standing -= plies;
        self.position_after(self.standing)
    }

    /// Returns the position that results.
    pub fn redo(&mut self, plies: usize) -> Option<Position> {
        self.redoable().len().checked_sub(plies)?;
        self.standing += plies;
        self.position_after(self.standing)
    }

    pub fn forget_undone(&mut self) {
        self.line.truncate(self.standing);
    }

    /// Replays rather than takes moves back, so whatever the rules keep, such as castling rights, is as it was.
    pub fn position_after(&self, moves: usize) -> Option<Position> {
        let from = moves - moves % CHECKPOINT_SPACING;
        let mut position = match from.checked_sub(1) {
            Some(index) => self.line.get(index)?.replay()?.checkpoint.clone()?,
            None => self.start().clone(),
        };
        for done in from..=moves {
            self.withdrawn_after(done).for_each(|seat| _ = position.withdraw(seat));
            if done < moves {
                let ply = self.line.get(done)?;
                let state = ply.replay().and_then(|replay| replay.state.as_ref());
                replay(&mut position, ply.seat, ply.text(), ply.draws(), state).ok()?;
            }
        }
        Some(position)
    }
}

fn replay(
    position: &mut Position,
    seat: usize,
    text: &str,
    draws: &[Draw],
    state: Option<&Arc<StoredState>>,
) -> Result<PlayedMove, String> {
    if let Some(after) = state {
        return Ok(stored_state::restore_move(position, text, after));
    }
    match Random::replay(draws, |random| position.play_for(seat, text, random)).map_err(|error| error.to_string())? {
        Ok(played) => Ok(played),
        // The cause goes to the log, and the rules' own words may name the move.
        Err(_) if position.game_type().has_secrets() => Err("the rules refuse its move".to_owned()),
        Err(error) => Err(error.to_string()),
    }
}
