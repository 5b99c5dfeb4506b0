//! What a free cell offers one side, judged from its patterns along all four lines.

use std::sync::OnceLock;

use super::features::{Patterns, Weight, features, sorted};
use super::pattern::Pattern;
use super::weights::WEIGHTS;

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
