//! A bound on the calls that are under way, with a line in front that takes a burst but not a flood.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::{Notify, Semaphore, SemaphorePermit};
use tokio::time::{Instant, sleep, timeout};
use tonic::Status;
use turnhall_runtime::{Reason, error};

use super::strain::{Strain, Traffic};

/// A line that grows longer than this, or keeps a call for longer than that, is no burst.
pub const LONGEST_LINE: usize = 4096;
pub const LONGEST_WAIT: Duration = Duration::from_secs(5);
/// A flood is over once nothing has been refused for this long.
pub const CALM: Duration = Duration::from_secs(1);
/// A call that takes longer, while later ones do not, has met a stall. It goes on, but keeps no other call out.
pub const LONGEST_TURN: Duration = Duration::from_secs(1);
/// The line in a flood, and the slow calls that may give up their turns unproven, are this part of the width.
pub const MARGIN: usize = 8;

/// Made once, since most calls of a flood get it.
pub static SHED: LazyLock<Status> = LazyLock::new(|| {
    Reason::Overloaded
        .because("The server has more calls than it can take, and has done nothing for this one. Try again.")
});

pub struct Lane {
    width: usize,
    /// The width under full strain.
    narrowest: usize,
    turns: Semaphore,
    /// Turns that are out of use, for a strain.
    withheld: Mutex<usize>,
    /// Of its own calls.
    strain: Strain,
    traffic: Arc<Traffic>,
    /// For slow calls to move to, so that a lane full of them can still learn whether later ones are quick.
    slow_places: Semaphore,
    /// When the latest of the calls that succeeded within a turn began.
    last_quick_start: Mutex<Option<Instant>>,
    line: Mutex<Line>,
    flood_began: Notify,
}

#[derive(Default)]
struct Line {
    waiting: usize,
    last_refusal: Option<Instant>,
}

/// A place in the line, given up when it is dropped.
struct Place<'a>(&'a Lane);

impl Lane {
    pub fn new(width: usize, narrowest: usize, traffic: Arc<Traffic>) -> Self {
        Self {
            width,
            narrowest,
            turns: Semaphore::new(width),
            withheld: Mutex::default(),
            strain: Strain::default(),
            traffic,
            slow_places: Semaphore::new(width / MARGIN),
            last_quick_start: Mutex::default(),
            line: Mutex::default(),
            flood_began: Notify::new(),
        }
    }

    pub fn is_flooded(&self) -> bool {
        self.line.lock().is_flooded()
    }

    /// Refuses a call that would find no place, before anything is spent on it.
    pub fn check(&self) -> Result<(), Status> {
        self.check_room(&mut self.line.lock())
    }

    /// Runs a call in its turn.
    pub async fn run<T>(&self, call: impl Future<Output = Result<T, Status>>) -> Result<T, Status> {
        self.resize(None);
        let turn = match self.turns.try_acquire() {
            Ok(turn) => turn,
            // Boxed, so that a call which need not wait does not carry the space for it.
            Err(_) => Box::pin(self.wait()).await?,
        };
        let (mut call, start) = (std::pin::pin!(call), Instant::now());
        if let Ok(outcome) = timeout(LONGEST_TURN, &mut call).await {
            if outcome.is_ok() {
                let mut last = self.last_quick_start.lock();
                *last = last.max(Some(start));
            }
            self.resize(Some(turn));
            return outcome;
        }
        // Where every call is slow the service is saturated, and more calls would only lengthen its queue.
        let mut slow_place = None;
        while *self.last_quick_start.lock() <= Some(start) {
            slow_place = self.slow_places.try_acquire().ok();
            if slow_place.is_some() {
                break;
            }
            if let Ok(outcome) = timeout(LONGEST_TURN / 4, &mut call).await {
                self.strain.note();
                self.resize(Some(turn));
                return outcome;
            }
        }
        drop(turn);
        let outcome = call.await;
        drop(slow_place);
        outcome
    }

    /// Withholds as many turns as the strain asks for. One that has `ended` is taken before the line can have it.
    fn resize(&self, ended: Option<SemaphorePermit>) {
        if !self.gives_way() {
            return;
        }
        // It widens by equal factors, and so slowly at first.
        let level = self.traffic.slow_moves.level().max(self.strain.level());
        let share = (self.narrowest as f64 / self.width as f64).powf(level);
        let (wanted, mut withheld) = (self.width - (self.width as f64 * share).round() as usize, self.withheld.lock());
        if *withheld >= wanted {
            self.turns.add_permits(std::mem::replace(&mut *withheld, wanted) - wanted);
            return;
        }
        *withheld += usize::from(ended.map(SemaphorePermit::forget).is_some());
        *withheld += self.turns.forget_permits(wanted - *withheld);
    }

    fn gives_way(&self) -> bool {
        self.narrowest < self.width
    }

    async fn wait(&self) -> Result<SemaphorePermit<'_>, Status> {
        let flood_began = self.flood_began.notified();
        let _place = {
            let mut line = self.line.lock();
            self.check_room(&mut line)?;
            line.waiting += 1;
            Place(self)
        };
        tokio::select! {
            biased;
            turn = self.turns.acquire() => turn.map_err(error::internal),
            () = flood_began => Err(SHED.clone()),
            () = sleep(LONGEST_WAIT) => Err(self.refuse(&mut self.line.lock())),
        }
    }

    /// In a flood the line is only long enough to keep the lane busy, so whoever gets in is served soon.
    fn check_room(&self, line: &mut Line) -> Result<(), Status> {
        let is_cut = || line.is_flooded() || (self.gives_way() && self.traffic.is_jammed());
        let is_full = line.waiting >= LONGEST_LINE || (line.waiting >= self.width / MARGIN && is_cut());
        if is_full { Err(self.refuse(line)) } else { Ok(()) }
    }

    fn refuse(&self, line: &mut Line) -> Status {
        if !line.is_flooded() {
            // Those in line were let in as a burst, and would now wait in vain.
            self.flood_began.notify_waiters();
        }
        line.last_refusal = Some(Instant::now());
        self.traffic.note_refusal();
        SHED.clone()
    }
}

impl Line {
    fn is_flooded(&self) -> bool {
        self.last_refusal.is_some_and(|time| time.elapsed() < CALM)
    }
}

impl Drop for Place<'_> {
    fn drop(&mut self) {
        self.0.line.lock().waiting -= 1;
    }
}
