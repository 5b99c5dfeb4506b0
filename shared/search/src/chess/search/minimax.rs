//! Plain minimax, with only the cuts that cannot change its result. It plays `novice` and `medium`, and proves mates.

use cozy_chess::Board;

use super::node::Node;
use super::picker::Picker;
use super::{INFINITY, Search, without_moves};
use crate::chess::board::{after, has_moves};
use crate::chess::root::Root;
use crate::score::{WIN, is_decided};

const MEDIUM_DEPTH: i32 = 3;
/// Moves this close to the best count as its equals, for the seed to choose from.
const SLIGHT_NOISE: i32 = 8;
const NOVICE_NOISE: i32 = 220;

impl Search<'_, '_> {
    /// `novice`: misjudges every move, and one time in four forgets the reply.
    pub fn play_loosely(&mut self, root: &mut Root) {
        let depth = if self.rng.u8(..4) == 0 { 1 } else { 2 };
        self.choose_at_depth(root, depth, NOVICE_NOISE);
    }

    /// `medium`.
    pub fn play_plainly(&mut self, root: &mut Root) {
        self.choose_at_depth(root, MEDIUM_DEPTH, SLIGHT_NOISE);
    }

    /// Prefers the move that scores best with up to `noise` added. Draws and mates are taken for what they are.
    fn choose_at_depth(&mut self, root: &mut Root, depth: i32, noise: i32) {
        let (mut best_appeal, mut best) = (-INFINITY, None);
        for (index, choice) in root.choices.iter().enumerate() {
            let whim = self.rng.i32(0..=noise);
            let node = Node { alpha: best_appeal - whim - 1, beta: INFINITY, depth, ply: 0, expects_cut: false };
            let score = -self.minimax(&choice.after, node.child(depth - 1));
            if self.budget.is_spent() {
                break;
            }
            let appeal = if score == 0 || is_decided(score) { score } else { score + whim };
            if appeal > best_appeal {
                (best_appeal, best) = (appeal, Some((index, score, self.frames[1].line.clone())));
            }
        }
        if let Some((index, score, line)) = best {
            root.prefer(index, score, &line);
        }
        if !self.budget.is_spent() {
            root.depth = depth;
        }
    }

    /// Looks at every line of up to `most_plies`, and prefers the shortest mate among them.
    pub(super) fn prefer_mate(&mut self, root: &mut Root, most_plies: i32) {
        for plies in (3..=most_plies).step_by(2) {
            let node = Node { alpha: WIN - plies - 1, beta: INFINITY, depth: plies, ply: 0, expects_cut: false };
            for index in 0..root.choices.len() {
                let score = -self.minimax(&root.choices[index].after, node.child(plies - 1));
                if self.budget.is_spent() {
                    return;
                }
                if score > node.alpha {
                    return root.prefer(index, score, &self.frames[1].line);
                }
            }
        }
    }

    fn minimax(&mut self, board: &Board, mut node: Node) -> i32 {
        let ply = node.ply;
        if self.enter(board, ply) | self.budget.spend() {
            return 0;
        }
        if !has_moves(board) {
            return without_moves(board, ply);
        }
        let soonest_loss = ply as i32 + 2 - WIN;
        if soonest_loss >= node.beta {
            return soonest_loss;
        }
        if node.depth == 0 {
            return self.evaluator.evaluate(board);
        }
        let mut best_score = -INFINITY;
        let mut picker = Picker::all(self, ply, None);
        while let Some(candidate) = picker.next(self, board) {
            self.frames[ply].played = Some(candidate);
            let score = -self.minimax(&after(board, candidate.mv), node.child(node.depth - 1));
            best_score = best_score.max(score);
            if score > node.alpha {
                node.alpha = score;
                self.extend_line(ply, candidate.mv);
            }
            if score >= node.beta || self.budget.is_spent() {
                self.note_refutation(node, &candidate, &[]);
                break;
            }
        }
        picker.finish(self);
        best_score
    }
}
