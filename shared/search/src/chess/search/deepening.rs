//! Iterative deepening: the search of `advanced`, `hard` and the numbers, one ply deeper each time until it is stopped.

use super::node::Node;
use super::pruning::late_reduction;
use super::{INFINITY, Search, is_lost};
use crate::chess::root::Root;
use crate::score::{WIN, is_decided};

const MOST_DEPTH: i32 = 64;
/// A forced move is searched only far enough to give its evaluation and line.
const FORCED_MOVE_DEPTH: i32 = 4;
/// How far from the last score an iteration first looks.
const ASPIRATION: i32 = 16;
/// A mate within this many plies is quickly proved to be the shortest.
const SHORT_MATE: i32 = 7;
/// Pruning can hide a quiet mate in two at any depth, so at this one every such line is looked at.
const MATE_CHECK_DEPTH: i32 = 7;

impl Search<'_, '_> {
    pub fn deepen(&mut self, root: &mut Root) {
        for depth in 1..=if root.is_forced { FORCED_MOVE_DEPTH } else { MOST_DEPTH } {
            self.root_depth = depth;
            self.iterate(root, depth);
            if self.budget.is_spent() {
                return;
            }
            root.depth = depth;
            // Only now, so that even the weakest has looked at every move.
            self.lapses.inspect(|lapses| self.budget.cap(lapses.skill.nodes));
            if depth == MATE_CHECK_DEPTH {
                self.prefer_mate(root, 3);
            }
            let plies = WIN - root.score().abs();
            let is_ripe = depth >= 2 * plies + 4;
            if root.score() > 0 && (plies <= SHORT_MATE || is_ripe) {
                return self.prefer_mate(root, plies - 2);
            } else if is_ripe {
                return;
            }
        }
    }

    /// Searches a window around the last score, and widens it until the score lies inside.
    fn iterate(&mut self, root: &mut Root, depth: i32) {
        let mut margin = if depth < 4 { INFINITY } else { ASPIRATION };
        let around = |score: i32, offset: i32| {
            if is_decided(score) || offset.abs() > 600 { offset.signum() * INFINITY } else { score + offset }
        };
        let (mut alpha, mut beta) = (around(root.score(), -margin), around(root.score(), margin));
        // A move that is better than expected is confirmed by a shallower search.
        let mut relief = 0;
        while !self.budget.is_spent() {
            let depth = (depth - relief).max(1);
            let score = self.search_root(root, Node { alpha, beta, depth, ply: 0, expects_cut: false });
            margin = (2 * margin).min(INFINITY);
            if score <= alpha {
                (alpha, relief) = (around(score, -margin), 0);
            } else if score >= beta {
                (beta, relief) = (around(score, margin), (relief + i32::from(!is_decided(score))).min(2));
            } else {
                return;
            }
        }
    }

    /// A move that beats alpha becomes the best at once, so an unfinished iteration still counts.
    fn search_root(&mut self, root: &mut Root, mut node: Node) -> i32 {
        let mut best_score = -INFINITY;
        // A loss is certain only when every move has been searched.
        let mut slowest_loss = None;
        for index in 0..root.choices.len() {
            let next = &root.choices[index].after;
            let score = if index == 0 {
                -self.search(next, node.child(node.depth - 1))
            } else {
                self.search_later_move(next, node, late_reduction(node.depth, index) / 512)
            };
            if self.budget.is_spent() {
                return best_score;
            }
            best_score = best_score.max(score);
            if score > node.alpha {
                node.alpha = score;
                slowest_loss = is_lost(score).then(|| (index, self.frames[1].line.clone()));
                if slowest_loss.is_none() {
                    root.prefer(index, score, &self.frames[1].line);
                }
            }
            if score >= node.beta {
                return score;
            }
        }
        if let Some((index, line)) = slowest_loss {
            root.prefer(index, best_score, &line);
        }
        best_score
    }
}
