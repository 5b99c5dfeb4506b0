//! The search threads, which keep searches off the async runtime and follow the [`Schedule`].

use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use metrics::{counter, gauge, histogram};
use parking_lot::{Condvar, Mutex};
use tokio::sync::oneshot;
use tonic::Status;
use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::rules::Position;
use turnhall_domain::sampling::Observation;
use turnhall_runtime::Reason;
use turnhall_runtime::error::internal;
use turnhall_runtime::telemetry::Span;
use turnhall_search::{Answer, Searcher, search_observation};

use crate::schedule::{Claim, Kind, Schedule, Ticket};

/// How often a search that panics is run.
const TRIES: usize = 2;
/// A search offers its core to other threads this often. Linux lets even a thread of low priority finish its time
/// slice, and a move would wait for that in each thread that it passes through.
const YIELD_PAUSE: Duration = Duration::from_micros(300);
/// Leaves searches about a tenth of a core that another thread wants. With much less they would answer late.
const SEARCH_NICENESS: i32 = 10;
/// Added to that for a bot-only game, so that it also gives way to the searches of other workers on the machine.
const BOT_ONLY_NICENESS: i32 = 9;

/// What a search knows of its game.
#[derive(Clone)]
pub enum Knowledge {
    Position(Position),
    Observation(Observation),
}

#[derive(Clone)]
pub struct Question {
    pub knowledge: Knowledge,
    pub level: BotLevel,
    pub seed: u64,
    pub claim: Claim,
}

struct Task {
    question: Question,
    answer: oneshot::Sender<Result<Answer, Status>>,
}

/// The threads end when it is dropped.
pub struct SearchPool(Arc<Shared>);

struct Shared {
    /// `None` once the pool is dropped.
    schedule: Mutex<Option<Schedule<Task>>>,
    /// The schedule's stop times, apart so that searches do not contend for its lock.
    stop_times: Vec<Mutex<Option<Instant>>>,
    arrival: Condvar,
    new_deadline: Condvar,
}

/// Cancels a search when nobody waits for its answer any more.
struct Interest<'a>(&'a Shared, Ticket);

impl SearchPool {
    pub fn start(threads: NonZeroUsize) -> std::io::Result<Self> {
        gauge!(description: "Search threads", "turnhall_search_threads").set(threads.get() as f64);
        let pool = Self(Arc::new(Shared {
            schedule: Mutex::new(Some(Schedule::new(threads.get()))),
            stop_times: (0..threads.get()).map(|_| Mutex::default()).collect(),
            arrival: Condvar::new(),
            new_deadline: Condvar::new(),
        }));
        for thread in 0..threads.get() {
            let shared = pool.0.clone();
            spawn(format!("search-{}", thread + 1), move || {
                lower_priority(SEARCH_NICENESS);
                run(std::iter::from_fn(|| shared.next_task(thread)), || *shared.stop_times[thread].lock());
            })?;
        }
        // It runs only searches that are stopped at once, so that these are on time without cutting a better rank's.
        let shared = pool.0.clone();
        spawn("search-overdue".to_owned(), move || run(std::iter::from_fn(|| shared.next_overdue_task()), || None))?;
        Ok(pool)
    }

    /// Dropping the future frees the thread.
    pub async fn search(&self, question: Question) -> Result<Answer, Status> {
        let mut span = Span::step("search");
        if let Some(span) = &mut span {
            span.set("turnhall.bot_level", || question.level.name());
        }
        for _ in 0..TRIES {
            let (answer, answered) = oneshot::channel();
            let _interest = self.0.submit(Task { question: question.clone(), answer })?;
            if let Ok(found) = answered.await {
                return found;
            }
        }
        Err(internal("a search panicked"))
    }
}

impl Shared {
    fn submit(&self, task: Task) -> Result<Interest<'_>, Status> {
        let added = self.change(|schedule| schedule.add(task.question.claim.clone(), task));
        let (ticket, refused) = added.ok_or_else(|| internal("the search threads have ended"))?;
        if let Some(Task { answer, .. }) = refused {
            let _ = answer.send(Err(Reason::Overloaded.because("Too many hints are waiting. Try again.")));
        }
        self.arrival.notify_one();
        self.new_deadline.notify_one();
        Ok(Interest(self, ticket))
    }

    fn change<T>(&self, change: impl FnOnce(&mut Schedule<Task>) -> T) -> Option<T> {
        let mut guard = self.schedule.lock();
        let schedule = guard.as_mut()?;
        let outcome = change(schedule);
        self.publish(schedule);
        Some(outcome)
    }

    fn publish(&self, schedule: &Schedule<Task>) {
        for (published, time) in self.stop_times.iter().zip(schedule.stop_times()) {
            *published.lock() = time;
        }
    }

    fn next_task(&self, thread: usize) -> Option<Task> {
        let mut guard = self.schedule.lock();
        loop {
            let schedule = guard.as_mut()?;
            let task = schedule.start_next(thread, Instant::now());
            self.publish(schedule);
            if task.is_some() {
                return task;
            }
            self.arrival.wait(&mut guard);
        }
    }

    fn next_overdue_task(&self) -> Option<Task> {
        let mut guard = self.schedule.lock();
        loop {
            let schedule = guard.as_mut()?;
            if let Some(task) = schedule.take_overdue(Instant::now()) {
                self.publish(schedule);
                return Some(task);
            }
            match schedule.next_deadline() {
                Some(deadline) => _ = self.new_deadline.wait_until(&mut guard, deadline),
                None => self.new_deadline.wait(&mut guard),
            }
        }
    }
}

impl Drop for Interest<'_> {
    fn drop(&mut self) {
        self.0.change(|schedule| schedule.cancel(self.1));
    }
}

impl Drop for SearchPool {
    fn drop(&mut self) {
        *self.0.schedule.lock() = None;
        self.0.arrival.notify_all();
        self.0.new_deadline.notify_all();
    }
}

fn spawn(name: String, work: impl FnOnce() + Send + 'static) -> std::io::Result<()> {
    std::thread::Builder::new().name(name).spawn(work).map(drop)
}

#[cfg(target_os = "linux")]
fn lower_priority(niceness: i32) {
    if let Err(error) = rustix::process::nice(niceness) {
        tracing::warn!("a search thread keeps its usual priority, and may slow moves down: {error}");
    }
}

/// Elsewhere the niceness is the whole process's.
#[cfg(not(target_os = "linux"))]
fn lower_priority(_niceness: i32) {}

/// A thread may not raise its priority again, so this takes a new one.
fn at_lowest_priority<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let lowered = || {
        lower_priority(BOT_ONLY_NICENESS);
        work()
    };
    std::thread::scope(|scope| scope.spawn(lowered).join()).unwrap_or_else(|panic| resume_unwind(panic))
}

fn run(tasks: impl Iterator<Item = Task>, stop_time: impl Fn() -> Option<Instant> + Sync) {
    // Made at its first use, so that a thread which never searches takes no memory.
    let mut searcher: Option<Searcher> = None;
    for Task { question: Question { knowledge, level, seed, claim }, answer } in tasks {
        let start = Instant::now();
        let mut next_yield = start + YIELD_PAUSE;
        let mut stop = |_| {
            if next_yield <= Instant::now() {
                std::thread::yield_now();
                next_yield = Instant::now() + YIELD_PAUSE;
            }
            stop_time().is_none_or(|time| time <= Instant::now())
        };
        let mut search = || match &knowledge {
            Knowledge::Position(position) => searcher.get_or_insert_default().search(position, level, seed, &mut stop),
            Knowledge::Observation(observation) => search_observation(observation, level, seed, &mut stop),
        };
        // An overdue search stops at once, and must not hold up the next.
        let gives_way = claim.kind == Kind::BotOnly && stop_time().is_some();
        let search = || if gives_way { at_lowest_priority(search) } else { search() };
        let over = || Reason::GameOver.because("The game is over in that position, so there is no move to suggest.");
        // A panic costs this search, and the searcher that it may have left half changed.
        let mut nodes = 0;
        match catch_unwind(AssertUnwindSafe(search)) {
            Ok(found) => {
                nodes = found.as_ref().map_or(0, |found| found.nodes);
                let _ = answer.send(found.ok_or_else(over));
            }
            Err(_) => searcher = None,
        }
        let kind = match claim.kind {
            Kind::Turn => "turn",
            Kind::Hint => "hint",
            Kind::BotOnly => "bot-only",
        };
        let labels = [("kind", kind), ("level", level.name())];
        histogram!(description: "How long searches held a thread", "turnhall_search_duration_seconds", &labels)
            .record(start.elapsed());
        counter!(description: "Positions that searches looked at", "turnhall_search_nodes_total", &labels)
            .increment(nodes);
    }
}
