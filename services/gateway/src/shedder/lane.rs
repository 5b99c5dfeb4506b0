//! Limits how many calls run at once, and queues the rest.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::{Instant, sleep, timeout};

pub const LONGEST_LINE: u32 = 4096;
/// A call that takes this long, while others are quicker, has met a stalled replica. It goes on, but frees its place.
pub const STALL: Duration = Duration::from_secs(1);
/// A lane's usual call time is a moving average over about this many calls.
const RECENT_CALLS: u32 = 8;

pub struct Lane {
    width: u32,
    places: Semaphore,
    waiting: AtomicU32,
    usual_time: Mutex<Duration>,
}

pub struct Place<'a> {
    lane: &'a Lane,
    permit: SemaphorePermit<'a>,
}

/// Counts a call as waiting until it is dropped.
struct InLine<'a>(&'a Lane);

impl Lane {
    pub fn new(width: u32) -> Self {
        Self { width, places: Semaphore::new(width as usize), waiting: AtomicU32::new(0), usual_time: Mutex::default() }
    }

    pub fn has_a_line(&self) -> bool {
        self.waiting.load(Relaxed) > 0
    }

    /// Whether a call should get in within half of `longest_wait`. The margin makes a refusal after a wait rare.
    pub fn has_room(&self, places: u32, longest_wait: Duration) -> bool {
        let ahead = self.waiting.load(Relaxed);
        let wait = *self.usual_time.lock() * ahead * places.min(self.width) / self.width;
        ahead < LONGEST_LINE && wait <= longest_wait / 2
    }

    /// Sleeps while counting as queued. Otherwise a flood would be read in full before any of it was refused.
    pub async fn pause(&self, time: Duration) {
        let _in_line = InLine::join(self);
        sleep(time).await;
    }

    /// Takes some of the lane's places, first come first served.
    pub async fn enter(&self, places: u32, longest_wait: Duration) -> Option<Place<'_>> {
        let places = places.min(self.width);
        let permit = match self.places.try_acquire_many(places) {
            Ok(permit) => permit,
            Err(_) if !self.has_room(places, longest_wait) => return None,
            Err(_) => {
                let _in_line = InLine::join(self);
                // Boxed, so that a call which need not wait does not carry the space for it.
                Box::pin(timeout(longest_wait, self.places.acquire_many(places))).await.ok()?.ok()?
            }
        };
        Some(Place { lane: self, permit })
    }
}

impl Place<'_> {
    pub async fn hold<T>(self, call: impl Future<Output = T>) -> T {
        let (mut call, start) = (std::pin::pin!(call), Instant::now());
        let outcome = match timeout(STALL, &mut call).await {
            Ok(outcome) => outcome,
            Err(_) => {
                // If every call is slow, the service is saturated and not stalled. Keep the place, since more calls
                // would only lengthen its queue.
                let is_saturated = *self.lane.usual_time.lock() >= STALL / 2;
                let _kept = is_saturated.then_some(self.permit);
                call.await
            }
        };
        let mut usual = self.lane.usual_time.lock();
        *usual = (*usual * (RECENT_CALLS - 1) + start.elapsed()) / RECENT_CALLS;
        outcome
    }
}

impl<'a> InLine<'a> {
    fn join(lane: &'a Lane) -> Self {
        lane.waiting.fetch_add(1, Relaxed);
        Self(lane)
    }
}

impl Drop for InLine<'_> {
    fn drop(&mut self) {
        self.0.waiting.fetch_sub(1, Relaxed);
    }
}
