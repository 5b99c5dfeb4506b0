//! What the pairing needs to know of one player, and which side they are due.

use std::cmp::Reverse;

use crate::card::{Card, Kind};

pub struct Player {
    pub seed: usize,
    pub half_points: u32,
    /// Rounds won without playing: by a bye or by forfeit.
    pub unplayed_wins: usize,
    pub had_half_point_bye: bool,
    /// FIDE's term for a player who goes into the last round with more than half of the possible points.
    pub is_topscorer: bool,
    /// In games that were played. A forfeit is no meeting.
    opponents: Vec<usize>,
    /// What it would cost to move first, and to move second.
    strain: [Strain; 2],
}

/// How badly a choice of sides suits the players. The fields are in order of weight.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Strain {
    /// Players who get one side a third time running, or whose counts of sides come to differ by more than 2.
    pub broken_limits: usize,
    /// 2 for each player taken further from an even count of sides, and 1 for each who repeats a side.
    pub discomfort: usize,
}

impl Player {
    pub fn new(seed: usize, card: &Card, is_last_round: bool) -> Self {
        let games = || card.lines.iter().filter(|line| line.kind == Kind::Game);
        let sides: Vec<_> = games().map(|line| line.side).collect();
        let half_points = (2.0 * card.points) as u32;
        let strain = [0, 1].map(|side| {
            let had = sides.iter().filter(|&&had| had == side).count();
            let surplus = had.saturating_sub(sides.len() - had);
            Strain {
                broken_limits: usize::from(surplus >= 2 || sides.ends_with(&[side, side])),
                discomfort: 2 * usize::from(surplus > 0) + usize::from(sides.ends_with(&[side])),
            }
        });
        Self {
            seed,
            half_points,
            unplayed_wins: card.lines.iter().filter(|line| line.kind != Kind::Game && line.points == 1.0).count(),
            had_half_point_bye: card.lines.iter().any(|line| line.kind == Kind::HalfPointBye),
            is_topscorer: is_last_round && half_points as usize > card.lines.len(),
            opponents: games().filter_map(|line| line.opponent).collect(),
            strain,
        }
    }

    /// Sorts the best first.
    pub fn order(&self) -> (Reverse<u32>, usize) {
        (Reverse(self.half_points), self.seed)
    }

    pub fn meetings(&self, other: &Self) -> usize {
        self.opponents.iter().filter(|&&opponent| opponent == other.seed).count()
    }

    /// The strain of the better way to seat the two.
    pub fn strain_with(&self, other: &Self) -> Strain {
        self.strain_before(other).min(other.strain_before(self))
    }

    /// The two seeds, first mover first. When both are due one side alike, the higher player gets it.
    pub fn seat(&self, lower: &Self, board: usize) -> [usize; 2] {
        let choice =
            (self.strain_before(lower).cmp(&lower.strain_before(self))).then(self.strain[0].cmp(&self.strain[1]));
        // With no history, sides alternate down the boards, or the whole top half would move first.
        let moves_first = if choice.is_eq() { board.is_multiple_of(2) } else { choice.is_lt() };
        if moves_first { [self.seed, lower.seed] } else { [lower.seed, self.seed] }
    }

    fn strain_before(&self, second: &Self) -> Strain {
        let (first, second) = (self.strain[0], second.strain[1]);
        Strain {
            broken_limits: first.broken_limits + second.broken_limits,
            discomfort: first.discomfort + second.discomfort,
        }
    }
}
