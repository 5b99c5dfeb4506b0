//! Principal-variation search: the first move gets the whole window, and the others only have to be shown no better.

use cozy_chess::{Board, Move};

use super::candidate::Candidate;
use super::node::Node;
use super::picker::Picker;
use super::pruning::Verdict;
use super::{INFINITY, MOST_PLIES, Search, bound, is_lost, without_moves};
use crate::chess::board::{after, is_in_check, unpack, victim};
use crate::score::{WIN, is_decided};
use crate::table::{Bound, Finding};

/// No more failed moves than this are blamed at one node.
const MOST_BLAMED: usize = 16;

impl Search<'_, '_> {
    /// The score means nothing once the budget is spent.
    pub(super) fn search(&mut self, board: &Board, mut node: Node) -> i32 {
        let ply = node.ply;
        if self.enter(board, ply) {
            self.budget.spend();
            return 0;
        }
        let in_check = is_in_check(board);
        if in_check && (ply as i32) < 2 * self.root_depth {
            node.depth = node.depth.max(0) + 1;
        }
        if node.depth <= 0 || ply >= MOST_PLIES {
            return self.quiesce(board, node.alpha, node.beta, ply);
        }
        // No mate from here can beat one that is nearer the root.
        let (worst, best) = (ply as i32 - WIN, WIN - ply as i32 - 1);
        if self.budget.spend() || node.alpha >= best || node.beta <= worst {
            return node.alpha.clamp(worst, best);
        }

        let finding = self.recall(board, ply, node.depth);
        if let Some(finding) = finding
            && !node.is_principal()
            && i32::from(finding.depth) >= node.depth
            && finding.settles(finding.score, node.alpha, node.beta)
        {
            return finding.score;
        }
        self.frames[ply].guess = (!in_check).then(|| self.guess(board));
        self.frames[ply + 1].killer = None;
        if let Some(score) = self.cut_early(board, node, finding) {
            return score;
        }
        let hint = finding.and_then(|finding| unpack(board, finding.best_move));
        // With no move to try first, a shallower search is the cheaper way to find one.
        if hint.is_none() && node.depth >= 4 && (node.is_principal() || node.expects_cut) {
            node.depth -= 1;
        }
        let mut extension = 0;
        if let Some((hint, bar)) = hint.zip(finding.and_then(|finding| self.singular_bar(node, finding))) {
            let others = Node { alpha: bar - 1, beta: bar, depth: (node.depth - 1) / 2, ..node };
            let picker = Picker::all_but(self, ply, hint);
            match self.try_moves(board, others, picker, 0).0 {
                score if score < bar => extension = 1,
                _ if bar >= node.beta => return bar,
                // Another move is about as good, so less rests on this one.
                _ if node.expects_cut || finding.is_some_and(|finding| finding.score >= node.beta) => extension = -1,
                _ => {}
            }
        }

        let picker = Picker::all(self, ply, hint);
        let (score, best) = self.try_moves(board, node, picker, extension);
        if score == -INFINITY {
            return without_moves(board, ply);
        }
        if !self.budget.is_spent() {
            self.learn(board, node, score, best);
        }
        score
    }

    /// The score that no other move may reach if the table's move is to be searched deeper as the only good one.
    fn singular_bar(&self, node: Node, finding: Finding) -> Option<i32> {
        let is_trusted = finding.bound != Bound::AtMost && i32::from(finding.depth) >= node.depth - 3;
        (node.depth >= 6 && is_trusted && !is_decided(finding.score) && (node.ply as i32) < 2 * self.root_depth)
            .then_some(finding.score - 2 * node.depth)
    }

    /// Returns the best score, or `-INFINITY` for no move, and its move if that beat alpha. The first move is
    /// searched `extension` deeper.
    fn try_moves(&mut self, board: &Board, mut node: Node, mut picker: Picker, extension: i32) -> (i32, Option<Move>) {
        let (ply, is_principal) = (node.ply, node.is_principal());
        let (mut best_score, mut best) = (-INFINITY, None);
        let (mut tried, mut failed) = (0, [None; MOST_BLAMED]);
        let mut has_overlooked = false;
        while let Some(candidate) = picker.next(self, board) {
            if self.overlooks(board, &candidate, ply) {
                has_overlooked = true;
                continue;
            }
            // Nothing is pruned until a move escapes mate, so every mate that is reported is forced.
            match if is_lost(best_score) { Verdict::Search } else { self.judge(board, node, &candidate, tried) } {
                Verdict::Search => {}
                Verdict::Skip => continue,
                Verdict::SkipQuiet => {
                    picker.skip_quiet(self);
                    continue;
                }
            }
            let next = after(board, candidate.mv);
            self.frames[ply].played = Some(candidate);
            let score = if tried == 0 {
                -self.search(&next, node.child(node.depth - 1 + extension))
            } else {
                let reduction = self.reduction(node, &candidate, &next, tried);
                self.search_later_move(&next, node, reduction)
            };
            if self.budget.is_spent() {
                break;
            }
            best_score = best_score.max(score);
            if score > node.alpha {
                (node.alpha, best) = (score, Some(candidate.mv));
                if is_principal {
                    self.extend_line(ply, candidate.mv);
                }
            }
            if score >= node.beta {
                self.note_refutation(node, &candidate, &failed);
                break;
            }
            failed[tried.min(MOST_BLAMED - 1)] = Some(candidate);
            tried += 1;
        }
        picker.finish(self);
        // A move that was overlooked may be the way out, so no mate is claimed.
        let hope = self.frames[ply].guess.filter(|_| has_overlooked && is_lost(best_score));
        (hope.unwrap_or(best_score), best)
    }

    /// Tries to show cheaply that the move to `next` is no better than alpha, and searches it in full if that fails.
    pub(super) fn search_later_move(&mut self, next: &Board, node: Node, reduction: i32) -> i32 {
        let (full, narrow) = (node.depth - 1, Node { beta: node.alpha + 1, ..node });
        let reduction = reduction.min(full - 1).max(0);
        let mut score = INFINITY;
        if reduction > 0 {
            score = -self.search(next, Node { expects_cut: true, ..narrow.child(full - reduction) });
        }
        if score > node.alpha {
            score = -self.search(next, narrow.child(full));
        }
        if score > node.alpha && node.is_principal() {
            score = -self.search(next, node.child(full));
        }
        score
    }

    pub(super) fn note_refutation(&mut self, node: Node, refutation: &Candidate, failed: &[Option<Candidate>]) {
        let (context, bonus) = (self.context(node.ply), (170 * node.depth - 70).min(1500));
        self.history.reward(refutation, &context, bonus);
        if refutation.is_quiet() {
            self.frames[node.ply].killer = Some(refutation.mv);
        }
        for candidate in failed.iter().map_while(Option::as_ref) {
            if refutation.is_quiet() || !candidate.is_quiet() {
                self.history.reward(candidate, &context, -bonus);
            }
        }
    }

    fn learn(&mut self, board: &Board, node: Node, score: i32, best: Option<Move>) {
        let bound = bound(score, node.beta, best);
        self.remember(board, node.ply, node.depth, score, bound, best);
        let Some(guess) = self.frames[node.ply].guess else { return };
        let is_telling = bound != if score > guess { Bound::AtMost } else { Bound::AtLeast };
        if is_telling && !is_decided(score) && best.is_none_or(|mv| victim(board, mv).is_none()) {
            self.history.correct(board, node.depth, score - guess);
        }
    }
}
