//! How a numbered level errs. For each move it draws how far ahead it will notice a win or a loss.

use fastrand::Rng;

use crate::score::{WIN, is_decided};
use crate::skill::Skill;

const BAD_MISJUDGEMENT: f32 = 600.0;
/// Every level sees a win in one, and a loss in one.
const LEAST_SIGHT: i32 = 2;
/// An open three that goes unanswered loses in this many plies.
const PLIES_OF_A_THREAT: i32 = 4;
/// No game is longer.
const FULL_SIGHT: i32 = 1000;

#[derive(Clone, Copy)]
pub(super) struct Lapses {
    /// In plies from the root.
    sight: i32,
    /// The width of the range in which a guess is shifted.
    spread: u64,
    pub most_nodes: u64,
}

impl Lapses {
    /// Its guesses are shifted only enough to vary play between equal moves.
    pub const NONE: Self = Self { sight: FULL_SIGHT, spread: 8, most_nodes: u64::MAX };

    pub fn draw(skill: Skill, rng: &mut Rng) -> Self {
        let luck = rng.f32();
        let further = skill.plies_seen(luck).min(FULL_SIGHT as usize);
        let spread = Self::NONE.spread + (2.0 * skill.misjudgement * BAD_MISJUDGEMENT) as u64;
        Self { sight: LEAST_SIGHT + 2 * further as i32, spread, most_nodes: skill.nodes }
    }

    pub fn sees_threats(&self) -> bool {
        self.sight >= PLIES_OF_A_THREAT
    }

    /// Whether the score is a result that lies too far ahead to be noticed.
    #[inline]
    pub fn overlooks(&self, score: i32) -> bool {
        is_decided(score) && WIN - score.abs() > self.sight
    }

    /// What to add to a guess, given a hash of its position.
    #[inline]
    pub fn misjudgement(&self, hash: u64) -> i32 {
        (((hash >> 48) * self.spread) >> 16) as i32 - (self.spread / 2) as i32
    }
}
