//! The threads that scripts run on.
//!
//! The interpreter cannot be stopped inside a built-in function. So a watchdog replaces a thread whose job is slow, lowers
//! its priority, and at last answers the caller without it.

mod roster;

use std::any::Any;
use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::{Condvar, Mutex, MutexGuard};
use roster::{ABANDONED, Job, LOWERED, Roster, STOPPED};
use tokio::sync::oneshot;

const TICK: Duration = Duration::from_millis(10);
/// A thread that has had no job for this long ends, and frees its instances.
const IDLE_TIME: Duration = Duration::from_secs(60);
const STACK: usize = 8 << 20;
/// At this niceness a thread gets a quarter of a contended core, so a call that is merely slow can still end in time.
const SLOW_NICENESS: i32 = 5;
const ABANDONED_NICENESS: i32 = 19;

thread_local! {
    static PROGRESS: Arc<Progress> = Arc::default();
}

/// Why a job gave no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unanswered {
    #[error("a call did not end within 1.5 s. Look for a loop that never ends, or for work on a huge array or string")]
    Abandoned,
    #[error("the same call did not end within 1.5 s before, and is still running")]
    StillAbandoned,
    #[error("earlier calls of these rules have not ended yet")]
    Busy,
}

type Output = Box<dyn Any + Send>;
type Answer = Result<std::thread::Result<Output>, Unanswered>;
type Task = (Box<dyn FnOnce() -> Output + Send>, oneshot::Sender<Answer>);

/// It has threads only while it is in use. They get the priority of the thread that gives it work.
#[derive(Clone)]
pub struct Pool(Arc<Shared>);

struct Shared {
    threads: usize,
    state: Mutex<State>,
    arrival: Condvar,
}

#[derive(Default)]
struct State {
    roster: Roster<Task, Handle>,
    /// Threads that wait for a job, and those that are on their way to take one.
    idle: usize,
    coming: usize,
    has_watchdog: bool,
}

/// A running job's thread and caller.
struct Handle {
    thread: priority::Thread,
    progress: Arc<Progress>,
    answer: Option<oneshot::Sender<Answer>>,
}

/// What a thread and the watchdog tell each other.
#[derive(Default)]
struct Progress {
    /// The number of the call that the thread began last, from 1.
    call: AtomicU64,
    /// That of the last call which was told to stop.
    stopped_call: AtomicU64,
    is_loading: AtomicBool,
}

/// Tells the watchdog that this thread's job is making progress.
pub(crate) fn note_call() {
    PROGRESS.with(|progress| progress.call.fetch_add(1, Relaxed));
}

/// Tells the watchdog that this thread is loading a script, until the result is dropped.
pub(crate) fn note_load() -> impl Drop {
    struct Loading;
    impl Drop for Loading {
        fn drop(&mut self) {
            PROGRESS.with(|progress| progress.is_loading.store(false, Relaxed));
        }
    }
    PROGRESS.with(|progress| progress.is_loading.store(true, Relaxed));
    Loading
}

pub(crate) fn must_stop() -> bool {
    PROGRESS.with(|progress| progress.stopped_call.load(Relaxed) == progress.call.load(Relaxed))
}

impl Default for Pool {
    fn default() -> Self {
        Self::new(std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN))
    }
}

impl Pool {
    pub fn new(threads: NonZeroUsize) -> Self {
        Self(Arc::new(Shared { threads: threads.get(), state: Mutex::default(), arrival: Condvar::new() }))
    }

    /// Runs `work`, which calls the script of `game_type` for `owner`. A panic in it is the caller's.
    pub async fn run<T: Send + 'static>(
        &self,
        game_type: &str,
        owner: &str,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Unanswered> {
        let answer = self.submit(game_type, owner, work);
        // Lets the calls that are ready add their jobs, so that a thread wakes once for all of them.
        tokio::task::yield_now().await;
        self.0.staff(&mut self.0.state.lock());
        unpack(answer.await.ok())
    }

    /// The same for a caller that is not async.
    pub fn run_blocking<T: Send + 'static>(
        &self,
        game_type: &str,
        owner: &str,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Unanswered> {
        let answer = self.submit(game_type, owner, work);
        self.0.staff(&mut self.0.state.lock());
        unpack(answer.blocking_recv().ok())
    }

    fn submit<T: Send + 'static>(
        &self,
        game_type: &str,
        owner: &str,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> oneshot::Receiver<Answer> {
        let (answer, answered) = oneshot::channel();
        let task: Task = (Box::new(|| Box::new(work())), answer);
        let job = Job { game_type: game_type.to_owned(), owner: owner.to_owned(), task };
        let mut state = self.0.state.lock();
        state.roster.waiting.push_back(job);
        if !state.has_watchdog {
            state.has_watchdog = self.0.spawn("script-watchdog", Shared::watch);
        }
        answered
    }
}

fn unpack<T: 'static>(answer: Option<Answer>) -> Result<T, Unanswered> {
    let output = answer.unwrap_or(Err(Unanswered::Busy))?.unwrap_or_else(|panic| resume_unwind(panic));
    output.downcast().map(|output| *output).map_err(|_| Unanswered::Busy)
}

impl Shared {
    /// Finds threads for the waiting jobs, until enough are at work.
    fn staff(self: &Arc<Self>, state: &mut State) {
        while state.coming < state.roster.waiting.len() && state.coming + state.roster.quick() < self.threads {
            if state.idle > 0 && self.arrival.notify_one() {
                state.idle -= 1;
            } else if !state.roster.can_use_a_new_thread() || !self.spawn("script", Self::work) {
                return;
            }
            state.coming += 1;
        }
    }

    fn spawn(self: &Arc<Self>, name: &str, work: fn(Arc<Self>)) -> bool {
        let (shared, thread) = (self.clone(), std::thread::Builder::new().name(name.to_owned()).stack_size(STACK));
        let spawned = thread.spawn(move || work(shared));
        spawned.inspect_err(|error| tracing::error!("a thread for scripts did not start: {error}")).is_ok()
    }

    fn work(self: Arc<Self>) {
        let (thread, progress, mut state) = (priority::this_thread(), PROGRESS.with(Arc::clone), self.state.lock());
        loop {
            state.coming -= 1;
            while let Some(job) = state.roster.take_next() {
                let (bar, Job { game_type, owner, task: (work, answer) }) = (state.roster.bar(&job), job);
                if bar.is_some() || answer.is_closed() {
                    let _ = answer.send(Err(bar.unwrap_or(Unanswered::Busy)));
                    continue;
                }
                let id = state.roster.start(
                    game_type,
                    owner,
                    Handle { thread, progress: progress.clone(), answer: Some(answer) },
                );
                let output = MutexGuard::unlocked(&mut state, || catch_unwind(AssertUnwindSafe(work)));
                let Some(ended) = state.roster.finish(id) else { continue };
                MutexGuard::unlocked(&mut state, || drop(ended.handle.answer.map(|answer| answer.send(Ok(output)))));
                // A thread may not raise its priority again.
                if ended.is_lowered {
                    return;
                }
            }
            state.idle += 1;
            if self.arrival.wait_for(&mut state, IDLE_TIME).timed_out() {
                state.idle -= 1;
                return;
            }
        }
    }

    /// Runs until a tick finds nothing to watch.
    fn watch(self: Arc<Self>) {
        loop {
            std::thread::sleep(TICK);
            let mut state = self.state.lock();
            state.roster.tick(|handle| handle.progress.call.load(Relaxed));
            for running in &mut state.roster.running {
                let Handle { thread, progress, answer } = &mut running.handle;
                running.is_loading = progress.is_loading.load(Relaxed);
                match running.ticks_in_call {
                    LOWERED => priority::lower(*thread, SLOW_NICENESS),
                    STOPPED => progress.stopped_call.store(running.calls, Relaxed),
                    ABANDONED => {
                        priority::lower(*thread, ABANDONED_NICENESS);
                        let _ = answer.take().map(|answer| answer.send(Err(Unanswered::Abandoned)));
                    }
                    _ => {}
                }
            }
            self.staff(&mut state);
            if state.roster.running.is_empty() && state.roster.waiting.is_empty() {
                state.has_watchdog = false;
                return;
            }
        }
    }
}

#[cfg(target_os = "linux")]
mod priority {
    use rustix::process::{getpriority_process, setpriority_process};
    pub use rustix::thread::{Pid as Thread, gettid as this_thread};

    pub fn lower(thread: Thread, by: i32) {
        let _ = getpriority_process(Some(thread)).and_then(|niceness| setpriority_process(Some(thread), niceness + by));
    }
}

/// Elsewhere the priority is the whole process's.
#[cfg(not(target_os = "linux"))]
mod priority {
    pub type Thread = ();

    pub fn this_thread() {}

    pub fn lower((): Thread, _by: i32) {}
}
