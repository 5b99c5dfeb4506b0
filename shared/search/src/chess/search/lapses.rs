//! How a numbered level errs. It makes the same lapses throughout a search: a move that it overlooks in one line, it
//! overlooks in all that are as deep.

use cozy_chess::{Board, Move};

use crate::chess::board::{is_in_check, pack};
use crate::skill::{Skill, whim};

/// In hundredths of a pawn.
const BAD_MISJUDGEMENT: f32 = 300.0;

#[derive(Clone, Copy)]
pub(super) struct Lapses {
    pub skill: Skill,
    pub salt: u64,
}

impl Lapses {
    /// Whether a move that lies `ply` plies ahead goes unseen. Nobody overlooks that they are in check.
    pub fn overlooks(&self, board: &Board, mv: Move, ply: usize) -> bool {
        !is_in_check(board) && whim(pack(mv).into(), self.salt) >= self.skill.sight(ply)
    }

    /// What to add to the evaluation of the position with this key.
    pub fn misjudgement(&self, key: u64) -> i32 {
        ((2.0 * whim(key, !self.salt) - 1.0) * self.skill.misjudgement * BAD_MISJUDGEMENT) as i32
    }
}
