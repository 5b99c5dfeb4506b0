//! Which job runs next, and what becomes of one that takes long. It reads no clock and starts no thread.
//!
//! Time is counted in the watchdog's *ticks*, so a process that was stopped for a while blames no script.

use std::collections::VecDeque;

use super::Unanswered;

/// After so many ticks a job no longer counts as holding one of the threads.
pub const SLOW: u32 = 2;
/// After so many in one call, it counts against its game type.
pub const STALLED: u32 = 10;
/// After so many in one call, its thread gives way to others for good.
pub const LOWERED: u32 = 25;
/// After so many in one call, it is told to stop, however little CPU it has had. It can then still name its line.
pub const STOPPED: u32 = 125;
/// After so many in one call, its caller is answered without it.
pub const ABANDONED: u32 = 150;
/// Each may hold a script's whole memory.
pub const MOST_STALLED_OF_A_TYPE: usize = 16;

pub struct Job<T> {
    pub game_type: String,
    /// Such as a game's id and a move. Until an abandoned job has ended, its owner can start no other.
    pub owner: String,
    pub task: T,
}

pub struct Running<R> {
    pub id: u64,
    game_type: String,
    owner: String,
    ticks: u32,
    pub calls: u64,
    pub ticks_in_call: u32,
    pub is_lowered: bool,
    pub is_loading: bool,
    pub handle: R,
}

pub struct Roster<T, R> {
    pub waiting: VecDeque<Job<T>>,
    pub running: Vec<Running<R>>,
    started: u64,
}

impl<T, R> Default for Roster<T, R> {
    fn default() -> Self {
        Self { waiting: VecDeque::new(), running: Vec::new(), started: 0 }
    }
}

impl<T, R> Roster<T, R> {
    /// How many jobs are running that will probably end soon.
    pub fn quick(&self) -> usize {
        self.running.iter().filter(|it| it.ticks < SLOW).count()
    }

    /// False if every waiting job's script is being loaded already. A new thread would load it too, which slows the
    /// first load, and so would cause ever more threads.
    pub fn can_use_a_new_thread(&self) -> bool {
        let loads = Vec::from_iter(self.running.iter().filter(|it| it.is_loading && it.ticks_in_call < ABANDONED));
        self.waiting.iter().any(|job| loads.iter().all(|load| load.game_type != job.game_type))
    }

    /// The oldest job, unless its game type is being slow and another's is waiting.
    pub fn take_next(&mut self) -> Option<Job<T>> {
        let is_slow = |job: &Job<T>| self.running.iter().any(|it| it.ticks >= SLOW && it.game_type == job.game_type);
        self.waiting.remove(self.waiting.iter().position(|job| !is_slow(job)).unwrap_or(0))
    }

    /// Why a job may not start, if it may not.
    pub fn bar(&self, job: &Job<T>) -> Option<Unanswered> {
        let stalled = || self.running.iter().filter(|it| it.ticks_in_call >= STALLED && it.game_type == job.game_type);
        let is_abandoned = |it: &Running<R>| it.owner == job.owner && it.ticks_in_call >= ABANDONED;
        match stalled().any(is_abandoned) {
            true => Some(Unanswered::StillAbandoned),
            false => (stalled().count() >= MOST_STALLED_OF_A_TYPE).then_some(Unanswered::Busy),
        }
    }

    pub fn start(&mut self, game_type: String, owner: String, handle: R) -> u64 {
        self.started += 1;
        let id = self.started;
        self.running.push(Running {
            id,
            game_type,
            owner,
            ticks: 0,
            calls: 0,
            ticks_in_call: 0,
            is_lowered: false,
            is_loading: false,
            handle,
        });
        id
    }

    pub fn finish(&mut self, id: u64) -> Option<Running<R>> {
        Some(self.running.swap_remove(self.running.iter().position(|it| it.id == id)?))
    }

    /// `calls` says how many calls a job's thread has begun.
    pub fn tick(&mut self, calls: impl Fn(&R) -> u64) {
        for running in &mut self.running {
            let calls = calls(&running.handle);
            running.ticks = running.ticks.saturating_add(1);
            let is_same_call = std::mem::replace(&mut running.calls, calls) == calls;
            running.ticks_in_call = if is_same_call { running.ticks_in_call.saturating_add(1) } else { 1 };
            running.is_lowered |= running.ticks_in_call >= LOWERED;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn job(game_type: &str, owner: &str) -> Job<()> {
        Job { game_type: game_type.into(), owner: owner.into(), task: () }
    }

    fn stuck_for(ticks: u32, games: usize) -> Roster<(), ()> {
        let mut roster = Roster::default();
        (0..games).for_each(|game| _ = roster.start("loop".into(), game.to_string(), ()));
        (0..ticks).for_each(|_| roster.tick(|()| 1));
        roster
    }

    #[test]
    fn a_slow_job_frees_its_place_and_other_game_types_go_first() {
        assert_eq!(stuck_for(SLOW - 1, 1).quick(), 1);
        let mut roster = stuck_for(SLOW, 1);
        assert_eq!(roster.quick(), 0);
        roster.waiting.extend([job("loop", "a"), job("sound", "b"), job("sound", "c")]);
        let order: Vec<_> = std::iter::from_fn(|| roster.take_next()).map(|job| job.owner).collect();
        assert_eq!(order, ["b", "c", "a"]);
    }

    #[test]
    fn an_abandoned_job_bars_only_its_owner_until_it_ends() {
        let mut roster = stuck_for(ABANDONED, 1);
        assert_eq!(["0", "1"].map(|owner| roster.bar(&job("loop", owner))), [Some(Unanswered::StillAbandoned), None]);
        roster.finish(1);
        assert_eq!(roster.bar(&job("loop", "0")), None);
    }

    #[test]
    fn a_game_type_can_stall_only_so_many_threads() {
        assert_eq!(stuck_for(STALLED, MOST_STALLED_OF_A_TYPE - 1).bar(&job("loop", "new")), None);
        let roster = stuck_for(STALLED, MOST_STALLED_OF_A_TYPE);
        assert_eq!(["loop", "sound"].map(|it| roster.bar(&job(it, "new"))), [Some(Unanswered::Busy), None]);
    }

    #[test]
    fn jobs_wait_for_a_load_of_their_own_script_and_no_other() {
        let mut roster = stuck_for(SLOW, 1);
        roster.waiting.push_back(job("loop", "a"));
        assert!(roster.can_use_a_new_thread());
        roster.running[0].is_loading = true;
        assert!(!roster.can_use_a_new_thread());
        roster.waiting.push_back(job("sound", "b"));
        assert!(roster.can_use_a_new_thread());
    }

    #[test]
    fn a_long_job_of_short_calls_never_stalls() {
        let mut roster = stuck_for(0, 1);
        (1..=u64::from(2 * ABANDONED)).for_each(|calls| roster.tick(|()| calls));
        assert!(!roster.running[0].is_lowered);
    }
}
