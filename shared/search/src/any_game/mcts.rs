//! Monte Carlo tree search in which each seat plays for its own score, and which proves results where it can.

use std::iter::successors;

use fastrand::Rng;
use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::walk::TAGS;

use super::Plan;
use super::game::{Breadth, Choice, Game, Omitted, Scores, Trail, must_stop};
use super::proof::{Proof, Seats};
use super::tree::{ROOT, Tree, share};
use crate::budget::Budget;
use crate::score::WIN;
use crate::skill;

/// A game may be endless, and a proof counts its plies in a byte.
const DEEPEST: usize = 200;
/// A leaf waits one more visit for every so many siblings before it grows, so that wide games do not fill the tree.
const SIBLINGS_PER_VISIT: usize = 8;
/// The evaluation's range, from a sure loss to a sure win.
const EVALUATION_RANGE: f32 = 2000.0;

struct Search<'a, 'b> {
    searcher: usize,
    tree: &'a mut Tree,
    rng: &'a mut Rng,
    budget: &'a mut Budget<'b>,
    /// The nodes of the playout in progress, each with the length that the trail had there.
    path: Vec<(usize, usize)>,
    trail: Trail,
}

/// Searches a position that has no win in one. Returns `None` if stopped before it has found a move that holds.
pub(super) fn plan<G: Game>(
    game: &G,
    level: BotLevel,
    tree: &mut Tree,
    rng: &mut Rng,
    budget: &mut Budget,
) -> Option<Plan> {
    let (choices, omitted) = game.choices(Breadth::Wide, rng);
    if let BotLevel::Number(number) = level {
        budget.cap(skill::share_of_advanced(number, G::ADVANCED_NODES));
    }
    // An only move needs no more thought than will give it an evaluation.
    if level == BotLevel::Advanced || choices.len() == 1 {
        budget.cap(G::ADVANCED_NODES);
    }
    let searcher = game.turn();
    tree.clear();
    tree[ROOT].mover = searcher as u8;
    tree.expand(ROOT, &choices, omitted);
    let mut search = Search { searcher, tree, rng, budget, path: Vec::new(), trail: Vec::new() };
    while search.is_open()
        && let Some(scores) = search.descend(game.clone()).filter(|_| !search.budget.is_spent())
    {
        search.back_up(scores);
    }
    search.conclusion()
}

impl Search<'_, '_> {
    fn is_open(&self) -> bool {
        self.tree[ROOT].proof.is_none() && self.tree.children(ROOT).any(|child| self.tree[child].proof.is_none())
    }

    fn seats(&self, node: usize) -> Seats {
        Seats { mover: self.tree[node].mover.into(), searcher: self.searcher }
    }

    /// Follows the tree to a leaf, and plays on from there. The result means nothing if the budget is spent.
    fn descend<G: Game>(&mut self, mut game: G) -> Option<Scores> {
        self.path.clear();
        self.trail.clear();
        let mut node = ROOT;
        self.path.push((node, 0));
        loop {
            let Some(child) = self.tree.select(node, G::EXPLORATION) else {
                return self.tree.best_proven(node).map(|(_, proof)| proof.scores);
            };
            if must_stop(self.budget) {
                return None;
            }
            game.play(self.tree[child].mv);
            self.trail.extend(self.tree[child].tag.map(|tag| (self.tree[node].mover.into(), tag)));
            self.path.push((child, self.trail.len()));
            if self.tree[child].visits.count == 0 {
                self.tree[child].proof = self.examine(child, &game);
            } else if self.tree.children(child).is_empty() {
                self.grow(child, self.tree.children(node).len(), &game);
            }
            if let Some(proof) = self.tree[child].proof {
                return Some(proof.scores);
            }
            if self.tree.children(child).is_empty() {
                return Some(game.play_out(&mut self.trail, self.rng, self.budget));
            }
            node = child;
        }
    }

    /// Proves a new node if the game has ended there, or is won in one.
    fn examine(&mut self, node: usize, game: &impl Game) -> Option<Proof> {
        if let Some(scores) = game.ending() {
            return Some(Proof::ending(scores, self.searcher));
        }
        self.tree[node].mover = game.turn() as u8;
        let (mv, scores) = game.winning_move(self.budget)?;
        let ending = Proof::ending(scores, self.searcher);
        self.tree.expand(node, &[Choice { mv, prior: 1.0, tag: None }], Omitted::Unpromising);
        for child in self.tree.children(node) {
            self.tree[child].proof = Some(ending);
        }
        Some(ending.of_winning_move(self.seats(node)))
    }

    fn grow(&mut self, leaf: usize, siblings: usize, game: &impl Game) {
        let is_due = self.tree[leaf].visits.count as usize > siblings / SIBLINGS_PER_VISIT;
        if is_due && self.path.len() < DEEPEST && self.tree.room() >= siblings {
            let (choices, omitted) = game.choices(Breadth::Narrow, self.rng);
            if choices.len() <= self.tree.room() {
                self.tree.expand(leaf, &choices, omitted);
            }
        }
    }

    fn back_up(&mut self, mut scores: Scores) {
        // The seat that made each tagged move first, below the node in hand.
        let mut makers = [u8::MAX; TAGS];
        for step in (1..self.path.len()).rev() {
            let ((parent, trail_length), (child, _)) = (self.path[step - 1], self.path[step]);
            let seats = self.seats(parent);
            self.tree[child].visits.add(scores[seats.mover]);
            for (seat, tag) in self.trail.drain(trail_length..).rev() {
                makers[usize::from(tag)] = seat as u8;
            }
            for sibling in self.tree.children(parent) {
                if self.tree[sibling].tag.is_some_and(|tag| makers[usize::from(tag)] == seats.mover as u8) {
                    self.tree[sibling].borrowed.add(scores[seats.mover]);
                }
            }
            if self.tree[child].proof.is_some() {
                let proofs = self.tree.children(parent).map(|sibling| self.tree[sibling].proof);
                self.tree[parent].proof = Proof::of_moves(proofs, self.tree[parent].omitted, seats);
            }
            // Proven moves get no playouts, so one that is better than the move just tried speaks in its place.
            if let Some(proof) = self.tree[parent].proof {
                scores = proof.scores;
            } else if let Some((_, proof)) = self.tree.best_proven(parent)
                && share(proof.scores[seats.mover]) > self.tree[child].visits.mean
            {
                scores = proof.scores;
            }
        }
    }

    fn conclusion(&self) -> Option<Plan> {
        let tree = &*self.tree;
        let first = tree.best(ROOT)?;
        let line: Vec<_> = successors(Some(first), |&node| tree.best(node)).map(|node| tree[node].mv).collect();
        let expected = tree[first].proof.map_or(tree[first].visits.mean, |proof| share(proof.scores[self.searcher]));
        let (score, own_moves) = match tree[ROOT].proof {
            Some(proof) if proof.is_forced_win => (WIN - i32::from(proof.plies), proof.own_moves),
            Some(proof) if proof.scores[self.searcher] == 0 => (i32::from(proof.plies) - WIN, proof.own_moves),
            _ => (((expected - 0.5) * EVALUATION_RANGE) as i32, 0),
        };
        Some(Plan { depth: line.len() as u32, line, score, own_moves: own_moves.into() })
    }
}

#[cfg(test)]
mod tests {
    use turnhall_domain::registry::Registry;

    use super::*;
    use crate::any_game::by_rules::ByRules;

    #[test]
    fn a_full_tree_is_searched_on_without_growing() {
        let game = ByRules::new(&Registry::standard().resolve("mnk-4x4-4-3p").unwrap().start()).unwrap();
        let mut tree = Tree::new(0);
        let capacity = tree.room();
        let visits = [500_000, 1_000_000].map(|most| {
            let mut stop = |nodes| nodes >= most;
            assert!(
                plan(&game, BotLevel::Hard, &mut tree, &mut Rng::with_seed(0), &mut Budget::new(&mut stop)).is_some()
            );
            assert!(tree.room() < 16, "{} nodes are free", tree.room());
            tree.children(ROOT).map(|child| tree[child].visits.count).sum::<u32>()
        });
        assert!(visits[1] > visits[0] * 3 / 2, "{visits:?}");
        tree.clear();
        assert_eq!(tree.room() + 1, capacity);
    }
}
