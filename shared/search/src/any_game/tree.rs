//! The Monte Carlo tree, in a fixed amount of memory.

use std::ops::{Index, IndexMut, Range};

use super::game::{Choice, Move, Omitted, WON};
use super::proof::Proof;

pub(super) const ROOT: usize = 0;
/// However small the table, the root's moves need room.
const FEWEST_NODES: usize = 4096;
/// A move's results elsewhere in playouts count for at most this many visits of its own.
const MOST_BORROWED: f32 = 200.0;

/// Results from 0 to 1.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub count: u32,
    pub mean: f32,
}

impl Tally {
    pub fn add(&mut self, score: u8) {
        self.count = self.count.saturating_add(1);
        self.mean += (share(score) - self.mean) / self.count as f32;
    }
}

pub(super) fn share(score: u8) -> f32 {
    f32::from(score) / f32::from(WON)
}

/// A move, and the position after it.
#[derive(Clone, Default)]
pub(crate) struct Node {
    pub(super) mv: Move,
    pub(super) tag: Option<u16>,
    prior: f32,
    /// For the seat that made the move.
    pub(super) visits: Tally,
    /// Likewise, over the playouts in which that seat made this move then or later.
    pub(super) borrowed: Tally,
    /// The seat that moves next, once the node has been visited.
    pub(super) mover: u8,
    pub(super) omitted: Omitted,
    pub(super) proof: Option<Proof>,
    children: Range<u32>,
}

pub(crate) struct Tree {
    /// Never grows beyond its first capacity. A node's children lie side by side.
    nodes: Vec<Node>,
}

impl Tree {
    pub fn new(bytes: usize) -> Self {
        Self { nodes: Vec::with_capacity((bytes / size_of::<Node>()).clamp(FEWEST_NODES, u32::MAX as usize)) }
    }

    /// Forgets the last search, and leaves a bare root.
    pub(super) fn clear(&mut self) {
        self.nodes.clear();
        self.nodes.push(Node::default());
    }

    pub(super) fn room(&self) -> usize {
        self.nodes.capacity() - self.nodes.len()
    }

    /// Gives a node its children, or as many as there is room for.
    pub(super) fn expand(&mut self, parent: usize, choices: &[Choice], omitted: Omitted) {
        let (first, room) = (self.nodes.len(), self.room());
        let node = |&Choice { mv, prior, tag }: &Choice| Node { mv, prior, tag, ..Node::default() };
        self.nodes.extend(choices.iter().take(room).map(node));
        self[parent].children = first as u32..self.nodes.len() as u32;
        self[parent].omitted = if choices.len() > room { Omitted::Unpromising } else { omitted };
    }

    pub(super) fn children(&self, parent: usize) -> Range<usize> {
        self[parent].children.start as usize..self[parent].children.end as usize
    }

    /// The unproven child that most deserves another playout.
    pub(super) fn select(&self, parent: usize, exploration: f32) -> Option<usize> {
        let open = || self.children(parent).filter(|&child| self[child].proof.is_none());
        let (visits, total) = open().map(|child| self[child].visits).fold((1.0, 0.5), |(visits, total), tally| {
            (visits + tally.count as f32, total + tally.count as f32 * tally.mean)
        });
        let (usual, curiosity) = (total / visits, exploration * f32::sqrt(visits));
        let (mut best, mut best_urge) = (None, f32::MIN);
        for child in open() {
            let Node { visits, borrowed, prior, .. } = self[child];
            // Each move starts with one visit of the usual result.
            let (own, lent) = (visits.count as f32, borrowed.count as f32);
            let lent = lent * MOST_BORROWED / (lent + MOST_BORROWED);
            let value = (usual + own * visits.mean + lent * borrowed.mean) / (1.0 + own + lent);
            let urge = value + curiosity * prior / (1.0 + own);
            if urge > best_urge {
                (best, best_urge) = (Some(child), urge);
            }
        }
        best
    }

    /// The proven child that the mover likes best.
    pub(super) fn best_proven(&self, parent: usize) -> Option<(usize, Proof)> {
        let proven = self.children(parent).filter_map(|child| Some((child, self[child].proof?)));
        proven.max_by_key(|(_, proof)| proof.rank(self[parent].mover.into()))
    }

    /// The child to play. It has been visited, so whether it loses at once is known.
    pub(super) fn best(&self, parent: usize) -> Option<usize> {
        let proven =
            self.best_proven(parent).map(|(child, proof)| (child, proof.scores[usize::from(self[parent].mover)]));
        let open = || self.children(parent).filter(|&child| self[child].proof.is_none());
        let most_visited = open()
            .filter(|&child| self[child].visits.count > 0)
            .max_by_key(|&child| (self[child].visits.count, self[child].visits.mean.to_bits()));
        let beats_the_rest = |score| match most_visited {
            Some(child) => score > 0 && share(score) >= self[child].visits.mean,
            None => score > 0 || open().next().is_none(),
        };
        proven.filter(|&(_, score)| beats_the_rest(score)).map(|(child, _)| child).or(most_visited)
    }
}

impl Index<usize> for Tree {
    type Output = Node;

    fn index(&self, node: usize) -> &Node {
        &self.nodes[node]
    }
}

impl IndexMut<usize> for Tree {
    fn index_mut(&mut self, node: usize) -> &mut Node {
        &mut self.nodes[node]
    }
}
