//! Plays out the captures at the end of a line, so that no position is judged in the middle of an exchange.

use cozy_chess::Board;

use super::picker::Picker;
use super::{MOST_PLIES, Search, bound, is_lost, without_moves};
use crate::chess::board::{after, has_moves, is_dead, is_in_check, officers};
use crate::chess::exchange::spoils;

/// What a capture may gain beyond its material.
const CAPTURE_MARGIN: i32 = 180;

impl Search<'_, '_> {
    pub(super) fn quiesce(&mut self, board: &Board, mut alpha: i32, beta: i32, ply: usize) -> i32 {
        let is_stalemate =
            || officers(board, board.side_to_move()).is_empty() && !is_in_check(board) && !has_moves(board);
        if self.budget.spend() || is_dead(board) || is_stalemate() {
            return 0;
        }
        if ply >= MOST_PLIES {
            return self.guess(board);
        }
        let finding = self.recall(board, ply, 0);
        if let Some(finding) = finding.filter(|finding| finding.settles(finding.score, alpha, beta)) {
            return finding.score;
        }
        let standing = (!is_in_check(board)).then(|| self.guess(board));
        let mut best_score = standing.unwrap_or_else(|| without_moves(board, ply));
        if best_score >= beta {
            return best_score;
        }
        alpha = alpha.max(best_score);

        let mut best = None;
        let mut picker =
            if standing.is_some() { Picker::sound_captures(self, ply) } else { Picker::all(self, ply, None) };
        while let Some(candidate) = picker.next(self, board) {
            // One way out of check is enough to show that this is no mate.
            if candidate.is_quiet() && !is_lost(best_score) {
                break;
            }
            if self.overlooks(board, &candidate, ply) {
                continue;
            }
            let next = after(board, candidate.mv);
            let hope = standing.map(|standing| standing + spoils(board, candidate.mv) + CAPTURE_MARGIN);
            if let Some(hope) = hope.filter(|&hope| hope <= alpha && !is_in_check(&next)) {
                best_score = best_score.max(hope);
                continue;
            }
            self.frames[ply].played = Some(candidate);
            let score = -self.quiesce(&next, -beta, -alpha, ply + 1);
            best_score = best_score.max(score);
            if score > alpha {
                (alpha, best) = (score, Some(candidate.mv));
            }
            if score >= beta || self.budget.is_spent() {
                break;
            }
        }
        picker.finish(self);
        // The table lets a position's newest finding replace its older one, which may be from a deeper search.
        if !self.budget.is_spent() && finding.is_none_or(|finding| finding.depth <= 0) {
            self.remember(board, ply, 0, best_score, bound(best_score, beta, best), best);
        }
        best_score
    }
}
