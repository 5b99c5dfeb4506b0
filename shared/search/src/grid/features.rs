//! The features of a free cell, each of which has a tuned weight.

use super::pattern::Pattern;

/// A cell's four patterns, in four bits each.
pub(super) type Patterns = u16;

/// The numbers that are tuned for each [feature](features), and their sums for a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Weight {
    /// The worth of having such a cell, to the side to move and then to the side that waits.
    pub worth: [i16; 2],
    /// How likely such a cell is the best move, when it is the mover's and then when it is the other side's.
    pub promise: [i16; 2],
}

/// Strongest first.
pub(super) fn sorted(patterns: Patterns) -> [Pattern; 4] {
    let read = |shift: u16| Pattern::ALL.get(usize::from(patterns >> shift & 15)).copied().unwrap_or(Pattern::Dead);
    let mut sorted = [0, 4, 8, 12].map(read);
    sorted.sort_unstable_by(|left, right| right.cmp(left));
    sorted
}

const SINGLES: usize = Pattern::ALL.len() - 1;
/// Only these patterns count in pairs as well.
const PAIRED: &[Pattern] = Pattern::ALL.split_at(Pattern::Two as usize).1.split_at(8).0;
pub(super) const FEATURES: usize = SINGLES + PAIRED.len() * (PAIRED.len() + 1) / 2;

/// Indices into the weights: one for each live pattern, and one for each pair of patterns that cross at the cell.
pub(super) fn features(patterns: Patterns) -> impl Iterator<Item = usize> {
    let sorted = sorted(patterns);
    let singles = sorted.into_iter().filter_map(|pattern| (pattern as usize).checked_sub(1));
    let rank = move |index: usize| PAIRED.iter().position(|&paired| paired == sorted[index]);
    let pair = move |(stronger, weaker)| rank(stronger).zip(rank(weaker));
    let pairs = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)].into_iter().filter_map(pair);
    singles.chain(pairs.map(|(stronger, weaker)| SINGLES + stronger * (stronger + 1) / 2 + weaker))
}

/// The names of the tuned features, in the order of their weights.
pub fn feature_names() -> Vec<String> {
    let singles = Pattern::ALL[1..].iter().map(|pattern| format!("{pattern:?}"));
    let with_weaker =
        |rank: usize| PAIRED[..=rank].iter().map(move |weaker| format!("{:?} and {weaker:?}", PAIRED[rank]));
    singles.chain((0..PAIRED.len()).flat_map(with_weaker)).collect()
}
