//! The guesses that let the search go deep: which positions and moves to pass over, and which to search less.

use cozy_chess::Board;

use super::Search;
use super::candidate::Candidate;
use super::node::Node;
use crate::chess::board::{is_in_check, officers};
use crate::chess::exchange::gains_at_least;
use crate::score::is_decided;
use crate::table::Finding;

/// From this depth a cut by passing is checked with real moves, so that a deep enough search sees any zugzwang.
const CHECKED_PASS_DEPTH: i32 = 8;

pub(super) enum Verdict {
    Search,
    Skip,
    /// Skip this move, and every later quiet one that is no check and no breakthrough.
    SkipQuiet,
}

impl Search<'_, '_> {
    /// A score outside the window, if the position is so good, or so bad, that its quiet moves need no search.
    pub(super) fn cut_early(&mut self, board: &Board, node: Node, finding: Option<Finding>) -> Option<i32> {
        let guess = self.frames[node.ply].guess.filter(|_| !node.is_principal() && !is_decided(node.beta))?;
        // The evaluation sees only the pawn that a breakthrough gives up.
        if self.context(node.ply).iter().flatten().any(|played| played.is_breakthrough) {
            return None;
        }
        let better_guess = finding.filter(|found| !is_decided(found.score) && found.settles(found.score, guess, guess));
        let guess = better_guess.map_or(guess, |found| found.score);
        let margin = 55 * (node.depth - i32::from(self.is_improving(node.ply))) + 10;
        if node.depth <= 7 && guess - margin >= node.beta {
            return Some((guess + node.beta) / 2);
        }
        if node.depth <= 3 && guess + 250 * node.depth < node.alpha {
            return Some(self.quiesce(board, node.alpha, node.beta, node.ply))
                .filter(|&score| score <= node.alpha && !is_decided(score));
        }
        if node.depth < 3 || guess < node.beta { None } else { self.cut_by_passing(board, node, guess) }
    }

    /// Null-move pruning: a position that holds even after a pass holds after the best move, zugzwang aside.
    fn cut_by_passing(&mut self, board: &Board, node: Node, guess: i32) -> Option<i32> {
        let ply = node.ply;
        let follows_pass = ply > 1 && self.frames[ply - 1].played.is_none();
        let officers = officers(board, board.side_to_move());
        // A side whose pieces are all stuck is as prone to zugzwang as one that has none.
        if follows_pass || self.frames[ply].is_checking_pass || !board.generate_moves_for(officers, |_| true) {
            return None;
        }
        let depth = node.depth - 4 - node.depth / 4 - ((guess - node.beta) / 200).min(2);
        self.frames[ply].played = None;
        let score = -self.search(&board.null_move()?, node.child(depth));
        if score < node.beta {
            return None;
        }
        if node.depth >= CHECKED_PASS_DEPTH {
            self.frames[ply].is_checking_pass = true;
            let checked = self.search(board, Node { depth: depth.max(2), ..node });
            self.frames[ply].is_checking_pass = false;
            if checked < node.beta {
                return None;
            }
        }
        Some(if is_decided(score) { node.beta } else { score })
    }

    /// Whether a move deserves a search, after `tried` others.
    #[inline]
    pub(super) fn judge(&self, board: &Board, node: Node, candidate: &Candidate, tried: usize) -> Verdict {
        let Some(guess) = self.frames[node.ply].guess.filter(|_| node.depth <= 8) else { return Verdict::Search };
        if candidate.is_breakthrough {
            return Verdict::Search;
        }
        let depth = node.depth;
        let affordable_loss = if candidate.is_quiet() && !candidate.is_quiet_check {
            let is_late = tried as i32 >= (4 + depth * depth) / (2 - i32::from(self.is_improving(node.ply)));
            let left = (depth - late_reduction(depth, tried) / 256).max(0);
            let is_futile = guess + 90 + 90 * left <= node.alpha && !is_decided(node.alpha);
            if is_late || is_futile {
                return Verdict::SkipQuiet;
            }
            if left <= 3 && self.history.quiet_merit(candidate, &self.context(node.ply)) < -2500 * depth {
                return Verdict::Skip;
            }
            25 * left * left
        } else {
            100 * depth
        };
        if gains_at_least(board, candidate.mv, -affordable_loss) { Verdict::Search } else { Verdict::Skip }
    }

    /// How much less deep to search a move that comes after `tried` others.
    #[inline]
    pub(super) fn reduction(&self, node: Node, candidate: &Candidate, next: &Board, tried: usize) -> i32 {
        if node.depth < 2 || tried < 1 + usize::from(node.is_principal()) || candidate.is_breakthrough {
            return 0;
        }
        let late = late_reduction(node.depth, tried);
        let by_kind = if candidate.is_quiet() {
            late - self.history.quiet_merit(candidate, &self.context(node.ply)) / 24
        } else {
            late - 320 - self.history.noisy_merit(candidate) / 24
        };
        let signs = i32::from(node.expects_cut) + i32::from(!self.is_improving(node.ply))
            - i32::from(node.is_principal())
            - i32::from(is_in_check(next))
            - i32::from(self.frames[node.ply].killer == Some(candidate.mv));
        (by_kind + 200 * signs) / 256
    }

    /// Whether the mover stands better than at its last turn.
    #[inline]
    fn is_improving(&self, ply: usize) -> bool {
        self.frames[ply].guess > ply.checked_sub(2).and_then(|before| self.frames[before].guess)
    }
}

/// In 256ths of a ply. It grows with the logarithms of the depth and of the moves tried.
#[inline]
pub(super) fn late_reduction(depth: i32, tried: usize) -> i32 {
    170 + log(depth as u32) * log(tried as u32 + 1) / 5
}

/// Sixteen times the binary logarithm, drawn straight between the powers of two.
#[inline]
fn log(number: u32) -> i32 {
    let whole = number.max(1).ilog2();
    (16 * whole + ((16 * number) >> whole)) as i32 - 16
}
