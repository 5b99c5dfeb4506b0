//! What a numbered level means: how many positions it looks at, how much it overlooks, and how far it misjudges.
//!
//! All three follow from one figure, its *effort*: the binary logarithm of its nodes. Each game's scale gives that for
//! every 200 of the level, and was fitted by matches between neighbours: see docs/bots.md.

use turnhall_domain::bot_level::BotLevel;

const STEP: u16 = 200;
const MOST_OVERSIGHT: f32 = 0.95;

/// The efforts of the levels 400, 600 and so on.
pub(crate) type Scale = [f32; 14];

#[derive(Clone, Copy, Default)]
pub(crate) struct Skill {
    pub nodes: u64,
    /// The chance of overlooking something, for each ply that it lies ahead.
    pub oversight: f32,
    /// How far a judgement may be off, as a multiple of what counts as a bad misjudgement in the game.
    pub misjudgement: f32,
}

impl Skill {
    /// Nothing, unless the level is a number.
    pub fn of(level: BotLevel, scale: &Scale) -> Option<Self> {
        let BotLevel::Number(number) = level else { return None };
        let steps = f32::from(number.saturating_sub(*BotLevel::NUMBERS.start())) / f32::from(STEP);
        let index = (steps as usize).min(scale.len() - 2);
        let effort = scale[index] + (scale[index + 1] - scale[index]) * (steps - index as f32);
        let halving_every = |efforts: f32| (-effort / efforts).exp2();
        Some(Self {
            nodes: effort.exp2() as u64,
            oversight: (0.83 * halving_every(3.0) - 0.03).clamp(0.0, MOST_OVERSIGHT),
            misjudgement: halving_every(3.5),
        })
    }

    /// The chance of noticing something that lies this many plies ahead.
    pub fn sight(&self, plies: usize) -> f32 {
        (1.0 - self.oversight).powi(plies as i32)
    }

    /// The most plies at which [`sight`](Self::sight) is still above `luck`, a number from 0 to 1.
    pub fn plies_seen(&self, luck: f32) -> usize {
        if self.oversight == 0.0 { usize::MAX } else { luck.log(1.0 - self.oversight) as usize }
    }
}

/// For a game with no scale of its own: what a number gets of the work of `advanced`. It doubles every 200.
pub(crate) fn share_of_advanced(number: u16, work: u64) -> u64 {
    const ADVANCED: f32 = 2000.0;
    ((work as f32 * ((f32::from(number) - ADVANCED) / f32::from(STEP)).exp2()) as u64).max(1)
}

/// A number from 0 to 1 that looks random, and is always the same for one key and salt.
#[inline]
pub(crate) fn whim(key: u64, salt: u64) -> f32 {
    fastrand::Rng::with_seed(key ^ salt).f32()
}
