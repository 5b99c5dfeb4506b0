//! What a search thread does with each task: it searches until its stop time, and gives way to moves.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use metrics::{counter, histogram};
use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::game_type::Observation;
use turnhall_runtime::{Reason, cpu};
use turnhall_script::Pool;
use turnhall_search::{Answer, Searcher, search_observation};

use crate::question::{Knowledge, Question, Task};
use crate::schedule::Kind;

/// A search offers its core to other threads this often. Linux lets even a thread of low priority finish its time
/// slice, and a move would wait for that in each thread that it passes through.
const YIELD_PAUSE: Duration = Duration::from_micros(300);
/// Added to a search's niceness in a bot-only game, so that it also gives way to the searches of other workers on the machine.
const BOT_ONLY_NICENESS: i32 = 9;

/// Says when the thread's search must stop. Without a time, that is at once.
pub trait StopTime: Fn() -> Option<Instant> + Clone + Send + Sync + 'static {}

impl<F: Fn() -> Option<Instant> + Clone + Send + Sync + 'static> StopTime for F {}

pub fn run(tasks: impl Iterator<Item = Task>, stop_time: impl StopTime, scripts: &Pool) {
    // Made at its first use, so that a thread which never searches takes no memory.
    let mut searcher: Option<Searcher> = None;
    for Task { question: Question { knowledge, level, seed, claim }, answer } in tasks {
        let (start, mut stop) = (Instant::now(), stopper(stop_time.clone(), claim.kind));
        // An overdue search stops at once, and must not hold up the next.
        let gives_way = claim.kind == Kind::BotOnly && stop_time().is_some();
        let search = || match &knowledge {
            Knowledge::Observation(observation) if observation.game_type.manifest().is_some() => {
                search_script(scripts, observation, level, seed, stop)
            }
            Knowledge::Observation(observation) => {
                giving_way(gives_way, || search_observation(observation, level, seed, &mut stop))
            }
            Knowledge::Position(position) => {
                giving_way(gives_way, || searcher.get_or_insert_default().search(position, level, seed, &mut stop))
            }
        };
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
        let labels = [("kind", kind), ("level", level.kind())];
        histogram!(description: "How long searches held a thread", "turnhall_search_duration_seconds", &labels)
            .record(start.elapsed());
        counter!(description: "Positions that searches looked at", "turnhall_search_nodes_total", &labels)
            .increment(nodes);
    }
}

/// What a search asks, many times a millisecond, whether it must stop.
fn stopper(stop_time: impl StopTime, kind: Kind) -> impl FnMut(u64) -> bool + Send + 'static {
    let (mut next_yield, mut share) = (Instant::now() + YIELD_PAUSE, cpu::Share::default());
    move |_| {
        if next_yield <= Instant::now() {
            std::thread::yield_now();
            next_yield = Instant::now() + YIELD_PAUSE;
            // Bot-only games are meant to get only what is left.
            if kind != Kind::BotOnly {
                share.watch();
            }
        }
        stop_time().is_none_or(|time| time <= Instant::now())
    }
}

/// A script may never return, so it runs on a thread that can be abandoned. The bot then moves at random.
fn search_script(
    scripts: &Pool,
    observation: &Observation,
    level: BotLevel,
    seed: u64,
    mut stop: impl FnMut(u64) -> bool + Send + 'static,
) -> Option<Answer> {
    let (game_type, known) = (&observation.game_type, observation.clone());
    // One abandoned search stops all others of its version, until it has ended.
    let version = format!("{} {}", game_type.name(), game_type.rules_version());
    let searched = scripts.run_blocking(&version, "", move || search_observation(&known, level, seed, &mut stop));
    searched.unwrap_or_else(|_| search_observation(observation, BotLevel::Easy, seed, &mut |_| true))
}

fn giving_way<T: Send>(gives_way: bool, work: impl FnOnce() -> T + Send) -> T {
    if gives_way { cpu::at_lower_priority(BOT_ONLY_NICENESS, work) } else { work() }
}
