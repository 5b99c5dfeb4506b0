//! Earlier states of one game, from which a stream can be resumed without folding the whole log.

use std::sync::Arc;

use turnhall_domain::game::Game;

const SPACING: u32 = 16;
/// The sequence of the first checkpoint. Fewer events are quick to fold from the start, and most games end sooner.
const FIRST: u32 = 2 * SPACING;

/// Older checkpoints are kept further apart, so a game of n events has about log n of them. An event that is d behind
/// the newest has a checkpoint at most 3d + [`SPACING`] events before it, unless it comes before [`FIRST`].
pub struct Checkpoints<T = Arc<Game>>(Vec<(u32, T)>);

impl<T> Default for Checkpoints<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Checkpoints<T> {
    /// Stores a checkpoint if one is due at `sequence`. Call it for every sequence, in order.
    pub fn offer(&mut self, sequence: u32, state: impl FnOnce() -> T) {
        if sequence >= FIRST && sequence.is_multiple_of(SPACING) {
            // A checkpoint whose sequence is a multiple of 2^k is kept for 2^(k+1) events.
            self.0.retain(|(kept, _)| (sequence - kept) >> kept.trailing_zeros() < 2);
            self.0.push((sequence, state()));
        }
    }

    pub fn at_or_before(&self, sequence: u32) -> Option<&T> {
        self.0.iter().rfind(|(kept, _)| *kept <= sequence).map(|(_, state)| state)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn few_are_kept_and_one_is_always_near() {
        let mut checkpoints = Checkpoints::default();
        for newest in 1..=1100 {
            checkpoints.offer(newest, || newest);
            assert!(checkpoints.0.len() <= 8);
            for cursor in FIRST..=newest {
                let start = checkpoints.at_or_before(cursor).copied().unwrap_or(0);
                assert!(cursor - start <= 3 * (newest - cursor) + SPACING, "{start} for {cursor} of {newest}");
            }
        }
    }
}
