//! Whom a ticket meets.

use std::time::Duration;

use crate::index::Entry;

/// How far from its own rating a ticket looks, which grows as it waits.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub initial: u32,
    pub step: u32,
    pub interval: Duration,
}

impl Window {
    pub(crate) fn after(&self, waited: Duration) -> u32 {
        let steps = waited.as_millis().checked_div(self.interval.as_millis()).unwrap_or(0);
        self.initial.saturating_add(self.step.saturating_mul(steps.try_into().unwrap_or(u32::MAX)))
    }
}

/// The `count` nearest ratings inside the seeker's own window, whatever the others' are. The older ticket wins a tie.
pub fn choose(seeker: &Entry, window: u32, count: usize, mut candidates: Vec<Entry>) -> Vec<Entry> {
    let distance = |other: &Entry| other.rating.abs_diff(seeker.rating);
    candidates.retain(|other| other.id != seeker.id && distance(other) <= window.into());
    candidates.sort_by(|a, b| (distance(a), &a.id).cmp(&(distance(b), &b.id)));
    candidates.dedup();
    candidates.truncate(count);
    candidates
}
