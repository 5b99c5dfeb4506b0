//! The root of the two top levels and the numbers: alpha-beta one ply deeper at a time, taking turns with the proof searches.

use super::Choice;
use super::moves::{Urgency, unpack};
use super::proof::{Means, Proof, Verdict};
use super::pvs::{PLY, Search};
use crate::score::{GUESS_LIMIT, WIN, is_decided};

/// With no more live cells than this, most of the time goes to solving the game.
pub(super) const SOLVABLE_CELLS: usize = 42;
const DEEPEST: u32 = 64;
/// A forced move needs only enough depth to be given a score.
const DEPTH_OF_A_FORCED_MOVE: u32 = 6;
const ASPIRATION: i32 = 40;

pub(super) struct Root<'a> {
    search: Search<'a>,
    /// Best first.
    moves: Vec<usize>,
    score: i32,
    depth: u32,
}

impl<'a> Root<'a> {
    /// `moves` is not empty, and has the likeliest first.
    pub fn new(search: Search<'a>, moves: Vec<usize>) -> Self {
        Self { score: search.board.evaluate(), search, moves, depth: 0 }
    }

    pub fn choose(mut self, uses_proofs: bool) -> Choice {
        let (mover, is_solvable) = (self.search.board.turn(), self.search.board.live_cells().len() <= SOLVABLE_CELLS);
        let means: &[Means] = match (uses_proofs, is_solvable) {
            (false, _) => &[],
            (true, false) => &[Means::Fours, Means::FoursAndThrees],
            (true, true) => &[Means::AnyMove],
        };
        let mut attacks: Vec<_> = means.iter().map(|&means| Proof::new(&self.search, mover, means)).collect();
        let (mut must_hold, mut drawing_move) = (uses_proofs && is_solvable, None);
        while self.deepen() {
            let nodes = self.search.budget.nodes();
            let share = if is_solvable { nodes / 2 } else { nodes / 16 } + 500;
            for mut proof in std::mem::take(&mut attacks) {
                match proof.advance(&mut self.search, share) {
                    Verdict::Wins(plies) => return self.proved(&proof, plies),
                    Verdict::Unknown => attacks.push(proof),
                    Verdict::Fails => {}
                }
            }
            if must_hold {
                drawing_move = self.find_drawing_move(share);
                must_hold = drawing_move.is_none();
            }
            if drawing_move.is_some() && attacks.is_empty() {
                (self.score, self.depth) = (0, self.search.board.free_cells());
                break;
            }
        }
        // A move that is proved to hold is better than one that only looks good.
        let best = drawing_move.filter(|_| self.score <= GUESS_LIMIT).unwrap_or(self.moves[0]);
        self.choice(best, |key| key)
    }

    /// Searches one ply deeper. Returns whether there is any point in going on.
    fn deepen(&mut self) -> bool {
        let mut margin = if self.depth < 3 { 2 * WIN } else { ASPIRATION };
        loop {
            let window = ((self.score - margin).max(-WIN), (self.score + margin).min(WIN));
            let Some(score) = self.search_moves(window) else { return false };
            self.score = score;
            if score > window.0 && score < window.1 {
                break;
            }
            margin = if is_decided(score) { 2 * WIN } else { 3 * margin };
        }
        self.depth += 1;
        // Only now, so that even the weakest has looked at every move.
        self.search.budget.cap(self.search.lapses.most_nodes);
        let deepest = if self.moves.len() == 1 { DEPTH_OF_A_FORCED_MOVE } else { DEEPEST };
        // A little more depth may find a quicker win, or a longer defence.
        let is_settled = is_decided(self.score) && self.depth as i32 >= (WIN - self.score.abs()).min(8);
        self.depth < deepest && !is_settled
    }

    /// Brings the best move to the front. Returns `None` if stopped, which keeps any move that had proved better.
    fn search_moves(&mut self, (mut alpha, beta): (i32, i32)) -> Option<i32> {
        let (depth, mut best) = ((self.depth as i32 + 1) * PLY, -WIN);
        for index in 0..self.moves.len() {
            let score = self.search.try_move(self.moves[index], index as i32, depth, (alpha, beta), 0);
            if self.search.budget.is_spent() {
                return None;
            }
            // Whatever the window, a move that may hold goes before one that is known to lose.
            if score > alpha || (best < -GUESS_LIMIT && score > best) {
                self.moves[..=index].rotate_right(1);
            }
            if score > alpha {
                alpha = score;
                // A loss is not certain until every move has been tried.
                self.score = score.max(-GUESS_LIMIT);
            }
            best = best.max(score);
            if score >= beta {
                break;
            }
        }
        Some(best)
    }

    /// Tries to prove that the best move does not lose, and drops each one that does.
    fn find_drawing_move(&mut self, nodes: u64) -> Option<usize> {
        while self.moves.len() > 1 {
            let mut refutation = Proof::new(&self.search, 1 - self.search.board.turn(), Means::AnyMove);
            self.search.board.place(self.moves[0]);
            let verdict = refutation.advance(&mut self.search, nodes);
            self.search.board.undo();
            match verdict {
                Verdict::Wins(_) => drop(self.moves.remove(0)),
                Verdict::Fails => return Some(self.moves[0]),
                Verdict::Unknown => break,
            }
        }
        None
    }

    fn proved(mut self, proof: &Proof, plies: i32) -> Choice {
        self.score = WIN - plies;
        let best = self.expected_move(proof.key(self.search.board.key())).unwrap_or(self.moves[0]);
        self.choice(best, |key| proof.key(key))
    }

    /// Follows the table from the best move on.
    fn choice(mut self, best: usize, key_of: impl Fn(u64) -> u64) -> Choice {
        let (mut line, mut next) = (Vec::new(), Some(best));
        while let Some(cell) = next {
            let completes_line = self.search.board.urgency() == Urgency::Wins(cell, 1);
            line.push(cell);
            self.search.board.place(cell);
            next = self.expected_move(key_of(self.search.board.key())).filter(|_| !completes_line);
        }
        Choice { line, score: self.score, depth: self.depth, nodes: self.search.budget.nodes() }
    }

    fn expected_move(&self, key: u64) -> Option<usize> {
        match self.search.board.urgency() {
            Urgency::Wins(cell, _) | Urgency::Loses(cell) | Urgency::MustBlock(cell) => Some(cell),
            Urgency::Drawn => None,
            Urgency::Open => {
                unpack(self.search.table.find(key)?.best_move).filter(|&cell| self.search.board.is_free(cell))
            }
        }
    }
}
