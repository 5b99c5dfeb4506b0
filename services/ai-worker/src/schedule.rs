//! Decides which search runs next and when each must stop. It reads no clock and starts no thread.
//!
//! Searches of one rank share the threads equally, and get only what those of better ranks leave.

use std::cmp::Reverse;
use std::time::{Duration, Instant};

/// How many hints may wait for each thread.
pub const WAITING_HINTS_FOR_EACH_THREAD: usize = 16;
/// An owner with up to this many searches at once has the best rank: one game's turn and a hint, say.
const LIGHT_LOAD: usize = 2;
/// A [counted](Claim::is_counted) search of the best rank may run this long, whatever waits and whatever its deadline.
/// That is enough for the top number of each built-in game.
const ASSURED_TIME: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A bot's duty in a game with a person.
    Turn,
    Hint,
    /// A bot's duty in a game that only bots play.
    BotOnly,
}

/// What a search asks of the schedule.
#[derive(Clone)]
pub struct Claim {
    pub kind: Kind,
    /// Whose share it takes: a player, or the address of a caller with no token.
    pub owner: String,
    /// Time spent waiting for a thread counts. By then at the latest, the answer is the best move so far.
    pub deadline: Instant,
    /// Whether it ends at a count of its own. Cutting it short would make its level weaker on a busy server.
    pub is_counted: bool,
}

/// Names a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ticket(u64);

/// The least is the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_bot_only: bool,
    /// The most searches that the owner has had at once during this one, rounded up to a power of two. It never
    /// falls, or the last searches of a burst would count as a light owner's.
    load: usize,
}

struct Search {
    ticket: Ticket,
    claim: Claim,
    rank: Rank,
}

impl Search {
    /// Heavy owners are not assured, or their searches could take all the threads.
    fn is_assured(&self) -> bool {
        self.claim.is_counted && self.rank == Rank { is_bot_only: false, load: LIGHT_LOAD }
    }

    /// When it is answered without a thread of its own. An assured search would rather be late.
    fn overdue_at(&self) -> Option<Instant> {
        (!self.is_assured()).then_some(self.claim.deadline)
    }
}

struct Running {
    search: Search,
    start: Instant,
}

pub struct Schedule<T> {
    /// By rank, and then by deadline.
    waiting: Vec<(Search, T)>,
    threads: Vec<Option<Running>>,
    issued: u64,
}

impl<T> Schedule<T> {
    pub fn new(threads: usize) -> Self {
        Self { waiting: Vec::new(), threads: (0..threads).map(|_| None).collect(), issued: 0 }
    }

    /// When too many hints are waiting, also returns the one that is refused: the heaviest owner's newest.
    pub fn add(&mut self, claim: Claim, task: T) -> (Ticket, Option<T>) {
        self.issued += 1;
        let (ticket, owner, is_bot_only) = (Ticket(self.issued), claim.owner.clone(), claim.kind == Kind::BotOnly);
        self.waiting.push((Search { ticket, claim, rank: Rank { is_bot_only, load: LIGHT_LOAD } }, task));

        let running = self.threads.iter_mut().flatten().map(|running| &mut running.search);
        let all = self.waiting.iter_mut().map(|(search, _)| search).chain(running);
        let owned: Vec<_> = all.filter(|it| it.rank.is_bot_only == is_bot_only && it.claim.owner == owner).collect();
        let load = owned.len().next_power_of_two();
        owned.into_iter().for_each(|search| search.rank.load = search.rank.load.max(load));
        self.waiting.sort_by_key(|(search, _)| (search.rank, search.claim.deadline, search.ticket));

        (ticket, self.hint_to_refuse().map(|index| self.waiting.remove(index).1))
    }

    /// Forgets a search, whether it waits or runs.
    pub fn cancel(&mut self, ticket: Ticket) {
        self.waiting.retain(|(search, _)| search.ticket != ticket);
        for thread in &mut self.threads {
            thread.take_if(|running| running.search.ticket == ticket);
        }
    }

    /// Gives a thread that has finished its search the next one.
    pub fn start_next(&mut self, thread: usize, now: Instant) -> Option<T> {
        let (search, task) = (!self.waiting.is_empty()).then(|| self.waiting.remove(0)).unzip();
        self.threads[thread] = search.map(|search| Running { search, start: now });
        task
    }

    /// When a waiting search next runs out of time.
    pub fn next_deadline(&self) -> Option<Instant> {
        self.waiting.iter().filter_map(|(search, _)| search.overdue_at()).min()
    }

    /// Takes a search that has run out of time while it waited.
    pub fn take_overdue(&mut self, now: Instant) -> Option<T> {
        let overdue =
            self.waiting.iter().position(|(search, _)| search.overdue_at().is_some_and(|time| time <= now))?;
        Some(self.waiting.remove(overdue).1)
    }

    /// When each thread must stop, or `None` if it has no search to go on with.
    ///
    /// Waiting searches are dealt out to the threads. One that runs leaves each of its own rank that is dealt to its
    /// thread as much time as it takes itself, within their deadlines. It gives way to a better rank at once, and is
    /// never shortened for a worse one.
    pub fn stop_times(&self) -> Vec<Option<Instant>> {
        let mut lanes: Vec<_> = self.threads.iter().map(Option::as_ref).enumerate().collect();
        let mut stops: Vec<_> = lanes.iter().map(|(_, running)| running.map(|it| it.search.claim.deadline)).collect();
        // Free threads first, then those that lose least by stopping.
        lanes.sort_by_key(|(_, running)| {
            running.map(|it| (Reverse(it.search.rank), it.search.claim.deadline, it.start))
        });

        let mut ahead = 0;
        for equals in self.waiting.chunk_by(|one, other| one.0.rank == other.0.rank) {
            let rank = equals[0].0.rank;
            let open = lanes.iter().skip(ahead).filter(|(_, running)| running.is_none_or(|it| it.search.rank >= rank));
            let places = (2..).take(equals.len()).flat_map(|shares| open.clone().map(move |lane| (shares, lane)));
            for ((waiting, _), (shares, &(thread, running))) in equals.iter().zip(places) {
                let Some(Running { search, start }) = running else { continue };
                let fair_stop = match search.rank == rank {
                    true => *start + waiting.claim.deadline.saturating_duration_since(*start) / shares,
                    false => *start,
                };
                stops[thread] = stops[thread].min(Some(fair_stop));
            }
            ahead += equals.len();
        }
        for (stop, running) in stops.iter_mut().zip(&self.threads) {
            *stop = (*stop).max(running.as_ref().filter(|it| it.search.is_assured()).map(|it| it.start + ASSURED_TIME));
        }
        stops
    }

    fn hint_to_refuse(&self) -> Option<usize> {
        let searches = self.waiting.iter().map(|(search, _)| search).enumerate();
        let hints = searches.filter(|(_, search)| search.claim.kind == Kind::Hint);
        let are_too_many = hints.clone().count() > self.threads.len() * WAITING_HINTS_FOR_EACH_THREAD;
        hints.max_by_key(|(_, hint)| (hint.rank, hint.ticket)).filter(|_| are_too_many).map(|(index, _)| index)
    }
}
