//! Decides when a worker takes more of the bots' queues.
//!
//! A job cannot wait in the queue for a thread, since only a worker that holds it can shorten other searches for it.
//! So a free worker gets each job as it comes, and busy ones collect what is left, the less busy more often.
//! The turns of bot-only games can wait, so they go through a few slots, and never make a worker count as busy.

use std::num::NonZeroUsize;
use std::time::Duration;

/// For each job that a thread has.
const PAUSE: Duration = Duration::from_millis(5);
const LONGEST_PAUSE: Duration = Duration::from_millis(20);
const MOST_JOBS_FOR_EACH_THREAD: usize = 256;

pub const BOT_ONLY_SLOTS_FOR_EACH_THREAD: usize = 8;
/// Without it, bots that answer at once would keep the engines and the database busy with their moves.
pub const SHORTEST_SLOT: Duration = Duration::from_millis(100);
/// A worker takes such turns no more often than this while people's bots are short of CPU.
pub const BOT_ONLY_PAUSE: Duration = Duration::from_millis(500);

#[derive(Debug, PartialEq)]
pub struct Busy {
    /// How long it leaves new jobs to the other workers.
    pub pause: Duration,
    /// How many it then takes at most. It at most doubles its load, so that the workers split a burst.
    pub room: Option<NonZeroUsize>,
}

/// How a worker that holds this many jobs takes more, or `None` while it has a thread free.
pub fn busy(held: usize, threads: NonZeroUsize) -> Option<Busy> {
    (held >= threads.get()).then(|| Busy {
        pause: PAUSE.mul_f64(held as f64 / threads.get() as f64).min(LONGEST_PAUSE),
        room: NonZeroUsize::new(held.min((threads.get() * MOST_JOBS_FOR_EACH_THREAD).saturating_sub(held))),
    })
}
