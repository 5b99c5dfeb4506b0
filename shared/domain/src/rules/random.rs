use fastrand::Rng;
use rand::RngExt;
use rand::rand_core::UnwrapErr;
use rand::rngs::SysRng;
use serde::{Deserialize, Serialize};

/// A game's only source of chance.
///
/// On a server it draws from the system's secure generator, and each draw is stored with the move that asked for it.
/// A replay reads the draws back. So there is no seed to leak, and a restart never changes a deal.
pub struct Random {
    source: Source,
    draws: Vec<Draw>,
}

enum Source {
    System,
    Seeded(Rng),
    Stored(std::vec::IntoIter<Draw>),
}

/// A bound, and the number below it that was drawn. Part of the stored format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Draw(usize, usize);

/// Rules that do not replay as they played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the rules ask for other chance than was drawn when the game was played")]
pub(crate) struct OtherChance;

impl Random {
    /// Draws the same numbers for the same seed, for tests.
    pub fn seeded(seed: u64) -> Self {
        Self { source: Source::Seeded(Rng::with_seed(seed)), draws: Vec::new() }
    }

    /// Draws from the system's secure generator, as a server does.
    pub fn system() -> Self {
        Self { source: Source::System, draws: Vec::new() }
    }

    /// One of the numbers from 0 to `bound - 1`, all equally likely. It is 0 if there are none.
    pub fn below(&mut self, bound: usize) -> usize {
        if bound <= 1 {
            return 0;
        }
        let number = match &mut self.source {
            Source::System => UnwrapErr(SysRng).random_range(0..bound),
            Source::Seeded(rng) => rng.usize(..bound),
            Source::Stored(stored) => match stored.next() {
                Some(Draw(asked, number)) if asked == bound && number < bound => number,
                // The replay has failed. Rules that roll until they get a six must still come to an end.
                _ => {
                    self.source = Source::Seeded(Rng::with_seed(0));
                    0
                }
            },
        };
        self.draws.push(Draw(bound, number));
        number
    }

    /// A number from 1 to `sides`.
    pub fn die(&mut self, sides: usize) -> usize {
        self.below(sides) + 1
    }

    /// Puts the items in a random order, all orders being equally likely.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// Runs `act`, and returns with its result a source that draws the same again.
    #[doc(hidden)]
    pub fn with_repeat<T>(&mut self, act: impl FnOnce(&mut Self) -> T) -> (T, Self) {
        let earlier = self.draws.len();
        let result = act(self);
        (result, Self::stored(&self.draws[earlier..]))
    }

    fn stored(draws: &[Draw]) -> Self {
        Self { source: Source::Stored(Vec::from(draws).into_iter()), draws: Vec::new() }
    }

    /// Runs `act` on stored draws, all of which it must ask for again.
    pub(crate) fn replay<T>(stored: &[Draw], act: impl FnOnce(&mut Self) -> T) -> Result<T, OtherChance> {
        let mut random = Self::stored(stored);
        let result = act(&mut random);
        if random.draws == stored { Ok(result) } else { Err(OtherChance) }
    }

    /// What has been drawn since the last call.
    pub(crate) fn take_draws(&mut self) -> Vec<Draw> {
        std::mem::take(&mut self.draws)
    }

    /// Says whether anything has been drawn since the last call, and forgets what.
    #[doc(hidden)]
    pub fn forget_draws(&mut self) -> bool {
        self.draws.drain(..).len() > 0
    }
}
