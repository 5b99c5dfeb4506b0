//! The search threads, which keep searches off the async runtime and follow the [`Schedule`].

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Instant;

use metrics::gauge;
use parking_lot::{Condvar, Mutex};
use tokio::sync::oneshot;
use tonic::Status;
use turnhall_runtime::error::internal;
use turnhall_runtime::telemetry::Span;
use turnhall_runtime::{Reason, cpu};
use turnhall_script::Pool;
use turnhall_search::Answer;

use crate::question::{Question, Task};
use crate::schedule::{Schedule, Ticket};
use crate::searching;

/// How often a search that panics is run.
const TRIES: usize = 2;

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
        let scripts = Pool::new(threads);
        for thread in 0..threads.get() {
            let (shared, timed, scripts) = (pool.0.clone(), pool.0.clone(), scripts.clone());
            spawn(format!("search-{}", thread + 1), move || {
                cpu::lower_priority(cpu::BACKGROUND_NICENESS);
                let stop_time = move || *timed.stop_times[thread].lock();
                searching::run(std::iter::from_fn(|| shared.next_task(thread)), stop_time, &scripts);
            })?;
        }
        // It runs only searches that are stopped at once, so that these are on time without cutting a better rank's.
        let shared = pool.0.clone();
        spawn("search-overdue".to_owned(), move || {
            searching::run(std::iter::from_fn(|| shared.next_overdue_task()), || None, &Pool::new(NonZeroUsize::MIN));
        })?;
        Ok(pool)
    }

    /// Dropping the future frees the thread.
    pub async fn search(&self, question: Question) -> Result<Answer, Status> {
        let mut span = Span::step("search");
        if let Some(span) = &mut span {
            span.set("turnhall.bot_level", || question.level.to_string());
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
