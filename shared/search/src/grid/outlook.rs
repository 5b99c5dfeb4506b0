//! What a free cell offers one side, judged from its patterns along all four lines.

use std::sync::OnceLock;

use super::pattern::Pattern;
use super::weights::WEIGHTS;

/// A cell's four patterns, in four bits each.
pub(super) type Patterns = u16;

/// What marking a cell would threaten, mildest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Threat {
    /// The cell is taken, or can never be part of this side's line.
    #[default]
    Dead,
    /// It shares no window with a mark of this side's.
    Remote,
    Quiet,
    OpenThree,
    DoubleThree,
    Four,
    /// A four that prepares another.
    FourAndMore,
    /// An open four, or two fours.
    OpenFour,
    Five,
}

pub(super) const THREATS: usize = Threat::Five as usize + 1;

/// Worth is kept finer than a score, since a board has hundreds of cells to add up.
pub const WORTH_PER_POINT: i32 = 8;

/// The numbers that are tuned for each [feature](features), and their sums for a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Weight {
    /// The worth of having such a cell, to the side to move and then to the side that waits.
    pub worth: [i16; 2],
    /// How likely such a cell is the best move, when it is the mover's and then when it is the other side's.
    pub promise: [i16; 2],
}

#[derive(Clone, Copy, Default)]
pub(super) struct Outlook {
    pub weight: Weight,
    pub threat: Threat,
}

pub(super) type Outlooks = [Outlook; 1 << Patterns::BITS];

pub(super) fn outlooks() -> Option<&'static Outlooks> {
    static TABLE: OnceLock<Vec<Outlook>> = OnceLock::new();
    TABLE.get_or_init(|| (0..=Patterns::MAX).map(outlook).collect()).as_slice().try_into().ok()
}

fn outlook(patterns: Patterns) -> Outlook {
    let mut weight = Weight::default();
    for feature in features(patterns) {
        for role in 0..2 {
            weight.worth[role] += WEIGHTS[feature].worth[role];
            weight.promise[role] += WEIGHTS[feature].promise[role];
        }
    }
    let is_open_three = |pattern| pattern >= Pattern::OpenThree;
    let threat = match sorted(patterns) {
        [Pattern::Five, ..] => Threat::Five,
        [Pattern::OpenFour, ..] | [_, Pattern::Four, ..] => Threat::OpenFour,
        [Pattern::Four, second, ..] if second >= Pattern::Three => Threat::FourAndMore,
        [Pattern::Four, ..] => Threat::Four,
        [_, second, ..] if is_open_three(second) => Threat::DoubleThree,
        [best, ..] if is_open_three(best) => Threat::OpenThree,
        [best, ..] if best >= Pattern::Begun => Threat::Quiet,
        [Pattern::Dead, ..] => Threat::Dead,
        _ => Threat::Remote,
    };
    Outlook { weight, threat }
}

/// Strongest first.
fn sorted(patterns: Patterns) -> [Pattern; 4] {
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
