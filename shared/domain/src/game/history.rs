use std::sync::Arc;
use std::time::Duration;

use super::list::{List, Slice};
use crate::rules::{MoveDetails, Position};
use crate::time::Moment;

/// Every so many moves keep their position, so that going back costs the same however long the game is.
const CHECKPOINT_SPACING: usize = 32;

/// One move.
#[derive(Clone, Debug, PartialEq)]
pub struct Ply {
    pub seat: usize,
    pub text: String,
    pub details: MoveDetails,
    /// Unknown for an imported move.
    pub time: Option<Moment>,
    /// The mover's time afterwards.
    pub clock: Option<Duration>,
    checkpoint: Option<Position>,
}

/// Consecutive moves of a game.
pub type Plies<'a> = Slice<'a, Arc<Ply>>;

/// The moves that stand, and those that can be redone.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct History {
    start: Arc<Position>,
    line: List<Arc<Ply>>,
    /// How many moves of the line stand. The rest have been undone.
    standing: usize,
    /// Each seat that dropped out, after how many moves.
    withdrawals: Vec<(usize, usize)>,
}

impl History {
    pub fn new(start: Position) -> Self {
        Self { start: Arc::new(start), line: List::new(), standing: 0, withdrawals: Vec::new() }
    }

    pub fn start(&self) -> &Position {
        &self.start
    }

    pub fn plies(&self) -> Plies<'_> {
        self.line.slice(0..self.standing)
    }

    /// The moves that can be taken back: none from before a seat dropped out.
    pub fn undoable(&self) -> Plies<'_> {
        self.line.slice(self.withdrawals.last().map_or(0, |&(moves, _)| moves)..self.standing)
    }

    pub fn redoable(&self) -> Plies<'_> {
        self.line.slice(self.standing..self.line.len())
    }

    /// The seats that dropped out after exactly this many moves.
    pub fn withdrawn_after(&self, moves: usize) -> impl Iterator<Item = usize> {
        self.withdrawals.iter().filter(move |(after, _)| *after == moves).map(|&(_, seat)| seat)
    }

    /// Plays a move on `position`, which must be the current one.
    pub fn play(
        &mut self,
        position: &mut Position,
        text: &str,
        time: Option<Moment>,
        clock: Option<Duration>,
    ) -> Result<(), String> {
        let seat = position.turn();
        let played = position.play(text).map_err(|error| error.to_string())?;
        self.forget_undone();
        self.standing += 1;
        let checkpoint = self.standing.is_multiple_of(CHECKPOINT_SPACING).then(|| position.clone());
        self.line.push(Arc::new(Ply { seat, text: played.text, details: played.details, time, clock, checkpoint }));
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
            Some(index) => self.line.get(index)?.checkpoint.clone()?,
            None => Position::clone(&self.start),
        };
        for done in from..=moves {
            self.withdrawn_after(done).for_each(|seat| _ = position.withdraw(seat));
            if done < moves {
                position.play(&self.line.get(done)?.text).ok()?;
            }
        }
        Some(position)
    }
}
