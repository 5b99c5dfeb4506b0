//! How fast imports go: flat out on an idle engine, and on a third of a core while people are playing.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, sleep};

/// So one batch can be refereed while another is stored.
const CONCURRENT_BATCHES: u32 = 2;
/// Resting must not make an import miss its deadline, so it has a schedule: to get through its file evenly in this time.
const SCHEDULE: Duration = Duration::from_secs(6);
/// One that is this far behind its schedule takes no rest, and one that is twice as far goes flat out.
const SLACK: Duration = Duration::from_millis(750);

/// Imports take turns at it, a batch at a time, so a small file waits for no large one.
pub struct Pace {
    permits: Arc<Semaphore>,
    people_are_playing: Box<dyn Fn() -> bool + Send + Sync>,
}

/// The right to referee and store one batch.
pub struct Permit {
    _held: OwnedSemaphorePermit,
    /// Present if a rest is to follow.
    began: Option<Instant>,
}

impl Pace {
    pub fn new(people_are_playing: impl Fn() -> bool + Send + Sync + 'static) -> Arc<Self> {
        let permits = Arc::new(Semaphore::new(CONCURRENT_BATCHES as usize));
        Arc::new(Self { permits, people_are_playing: Box::new(people_are_playing) })
    }

    /// `progress` is the share of its file that the import has behind it.
    pub async fn permit(&self, import_began: Instant, progress: f64) -> Option<Permit> {
        let lag = import_began.elapsed().saturating_sub(SCHEDULE.mul_f64(progress));
        let goes_alone = (self.people_are_playing)() && lag < 2 * SLACK;
        let rests = goes_alone && lag < SLACK;
        let held =
            self.permits.clone().acquire_many_owned(if goes_alone { CONCURRENT_BATCHES } else { 1 }).await.ok()?;
        Some(Permit { _held: held, began: rests.then(Instant::now) })
    }
}

impl Permit {
    /// Rests, if it must, for twice as long as the batch took.
    pub async fn release(self) {
        if let Some(began) = self.began {
            sleep(2 * began.elapsed()).await;
        }
    }
}

#[cfg(test)]
mod tests {
    use futures_util::future::join_all;

    use super::*;

    const BATCH_TIME: Duration = Duration::from_millis(100);

    #[tokio::test(start_paused = true)]
    async fn batches_go_singly_and_rest_while_people_play_unless_they_are_behind() {
        for (people_are_playing, import_age, batch_times) in [(false, 0, 2), (true, 3, 12), (true, 4, 4), (true, 5, 2)]
        {
            let (pace, import_began) = (Pace::new(move || people_are_playing), Instant::now());
            sleep(Duration::from_secs(import_age)).await;
            let start = Instant::now();
            let batch = async |_| {
                let permit = pace.permit(import_began, 0.5).await.unwrap();
                sleep(BATCH_TIME).await;
                permit.release().await;
            };
            join_all((0..4).map(batch)).await;
            assert_eq!(start.elapsed(), batch_times * BATCH_TIME);
        }
    }
}
