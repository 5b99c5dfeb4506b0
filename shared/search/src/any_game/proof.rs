//! Results that are known rather than sampled, when each seat plays for its own score.

use super::game::{Omitted, SEATS, Scores, WON};

#[derive(Clone, Copy)]
pub(super) struct Proof {
    /// Where a seat has equal moves that differ for the others, the mean over those moves.
    pub scores: Scores,
    pub plies: u8,
    /// Of the plies, those of the seat that searches.
    pub own_moves: u8,
    /// Whether the seat that searches wins however the others play, even against their own interest.
    pub is_forced_win: bool,
}

/// Whose move it is in a position, and who searches it.
#[derive(Clone, Copy)]
pub(super) struct Seats {
    pub mover: usize,
    pub searcher: usize,
}

impl Proof {
    pub fn ending(scores: Scores, searcher: usize) -> Self {
        Self { scores, plies: 0, own_moves: 0, is_forced_win: scores[searcher] == WON }
    }

    /// Higher for what the mover prefers: its score, and then a quick win or a slow loss.
    pub fn rank(&self, mover: usize) -> (u8, u8) {
        let score = self.scores[mover];
        (score, if score == WON { u8::MAX - self.plies } else { self.plies })
    }

    /// The proof of a position from those of its moves, if they are enough for one.
    pub fn of_moves(moves: impl Iterator<Item = Option<Self>> + Clone, omitted: Omitted, seats: Seats) -> Option<Self> {
        let Seats { mover, searcher } = seats;
        let mut proof = moves.clone().flatten().max_by_key(|proof| proof.rank(mover))?;
        let is_complete = omitted != Omitted::Unpromising && moves.clone().all(|proof| proof.is_some());
        if proof.scores[mover] < WON {
            let best = proof.scores[mover];
            let equals = is_complete.then(|| moves.clone().flatten().filter(|other| other.scores[mover] == best))?;
            proof.scores = mean(equals.map(|other| other.scores));
        }
        if mover != searcher {
            let omitted_lose = omitted == Omitted::Nothing || omitted == Omitted::LosingTo(searcher as u8);
            proof.is_forced_win = omitted_lose && moves.clone().all(|mv| mv.is_some_and(|mv| mv.is_forced_win));
            if proof.is_forced_win {
                proof.own_moves = moves.flatten().map(|other| other.own_moves).max()?;
            }
        }
        Some(proof.one_move_earlier(seats))
    }

    /// The proof of a position in which the mover wins at once, whatever its other moves are.
    pub fn of_winning_move(self, seats: Seats) -> Self {
        Self { is_forced_win: seats.mover == seats.searcher, ..self.one_move_earlier(seats) }
    }

    fn one_move_earlier(self, Seats { mover, searcher }: Seats) -> Self {
        Self { plies: self.plies + 1, own_moves: self.own_moves + u8::from(mover == searcher), ..self }
    }
}

/// Rounds down, so that a likely win never passes for a sure one.
fn mean(all: impl Iterator<Item = Scores>) -> Scores {
    let (mut totals, mut count) = ([0; SEATS], 0);
    for scores in all {
        totals.iter_mut().zip(scores).for_each(|(total, score)| *total += usize::from(score));
        count += 1;
    }
    totals.map(|total| (total / count.max(1)) as u8)
}
