//! Decides which search runs next and when each must stop. It reads no clock and starts no thread.

use std::collections::BTreeMap;
use std::time::Instant;

/// How many hints may wait for each thread.
pub const WAITING_HINTS_FOR_EACH_THREAD: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    /// A bot's duty in a game.
    Game,
    Hint,
}

/// Names a search. Tickets are served in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ticket {
    priority: Priority,
    deadline: Instant,
    number: u64,
}

#[derive(Clone, Copy)]
struct Running {
    ticket: Ticket,
    start: Instant,
}

pub struct Schedule<T> {
    waiting: BTreeMap<Ticket, T>,
    threads: Vec<Option<Running>>,
    issued: u64,
}

impl<T> Schedule<T> {
    pub fn new(threads: usize) -> Self {
        Self { waiting: BTreeMap::new(), threads: vec![None; threads], issued: 0 }
    }

    /// Refuses a hint when too many are waiting.
    pub fn add(&mut self, priority: Priority, deadline: Instant, search: T) -> Option<Ticket> {
        let most_hints = self.threads.len() * WAITING_HINTS_FOR_EACH_THREAD;
        if priority == Priority::Hint && self.waiting_with(priority).count() >= most_hints {
            return None;
        }
        self.issued += 1;
        let ticket = Ticket { priority, deadline, number: self.issued };
        self.waiting.insert(ticket, search);
        Some(ticket)
    }

    /// Forgets a search, whether it waits or runs.
    pub fn cancel(&mut self, ticket: Ticket) {
        self.waiting.remove(&ticket);
        for thread in &mut self.threads {
            thread.take_if(|running| running.ticket == ticket);
        }
    }

    /// Gives a thread that has finished its search the next one.
    pub fn start_next(&mut self, thread: usize, now: Instant) -> Option<T> {
        let (ticket, search) = self.waiting.pop_first().unzip();
        self.threads[thread] = ticket.map(|ticket| Running { ticket, start: now });
        search
    }

    /// When a waiting search next runs out of time.
    pub fn next_deadline(&self) -> Option<Instant> {
        self.most_urgent().map(|ticket| ticket.deadline).min()
    }

    /// Takes a search that has run out of time while it waited.
    pub fn take_overdue(&mut self, now: Instant) -> Option<T> {
        let overdue = self.most_urgent().find(|ticket| ticket.deadline <= now)?;
        self.waiting.remove(&overdue)
    }

    /// When each thread must stop, or `None` if it has no search to go on with.
    ///
    /// Waiting searches are dealt out to the threads. One that runs leaves each of those dealt to its thread as much time
    /// as it takes itself, within their deadlines. A hint gives way to a game at once, and never shortens a game's search.
    pub fn stop_times(&self) -> Vec<Option<Instant>> {
        let mut stops: Vec<_> = self.threads.iter().map(|running| running.map(|it| it.ticket.deadline)).collect();
        // Free threads first, then those that lose least by stopping.
        let mut lanes: Vec<_> = self.threads.iter().copied().enumerate().collect();
        lanes.sort_by_key(|(_, running)| running.map(|it| (it.ticket.priority == Priority::Game, it.start)));
        let has_no_game = |running: &Option<Running>| running.is_none_or(|it| it.ticket.priority == Priority::Hint);
        let spare = lanes.iter().skip(self.waiting_with(Priority::Game).count());
        let hint_lanes: Vec<_> = spare.copied().filter(|(_, running)| has_no_game(running)).collect();

        for (priority, lanes) in [(Priority::Game, &lanes), (Priority::Hint, &hint_lanes)] {
            let places = (2..).take(self.waiting.len()).flat_map(|shares| lanes.iter().map(move |lane| (shares, lane)));
            for (waiting, (shares, &(thread, running))) in self.waiting_with(priority).zip(places) {
                let Some(Running { ticket, start }) = running else { continue };
                let fair_stop = match ticket.priority == priority {
                    true => start + waiting.deadline.saturating_duration_since(start) / shares,
                    false => start,
                };
                stops[thread] = stops[thread].min(Some(fair_stop));
            }
        }
        stops
    }

    fn waiting_with(&self, priority: Priority) -> impl Iterator<Item = Ticket> {
        self.waiting.keys().copied().filter(move |ticket| ticket.priority == priority)
    }

    /// The first in line of each priority.
    fn most_urgent(&self) -> impl Iterator<Item = Ticket> {
        [Priority::Game, Priority::Hint].into_iter().filter_map(|priority| self.waiting_with(priority).next())
    }
}
