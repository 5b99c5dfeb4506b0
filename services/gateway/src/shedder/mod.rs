//! Shares the services between callers, and refuses the heaviest first.
//!
//! Each RPC has two lanes, one for light callers and one for heavy ones. So a flood, or a stall behind one RPC, takes no
//! place from anyone else.

mod lane;
mod loads;
mod narrowing;
#[cfg(test)]
mod tests;
mod throttle;

use std::collections::BTreeMap;
use std::sync::LazyLock;
use std::time::Duration;

use tokio::time::Instant;
use tonic::Status;
use turnhall_runtime::rpc::Answer;
use turnhall_runtime::{Reason, cpu};

use self::lane::{Lane, Place};
pub use self::loads::Caller;
use self::loads::Loads;
use self::narrowing::Narrowing;
pub use self::throttle::Throttle;
use crate::api::{Api, Rpc};

/// A caller with a greater load is heavy. A person who plays and browses stays under it.
const LIGHT_LOAD: f64 = 16.0;
/// How long a light caller may wait for a place. One with twice the light load may wait half as long, and so on.
const LONGEST_WAIT: Duration = Duration::from_secs(5);
/// Even the heaviest may wait this long, so that a busy backend is not refused by a server that keeps up with it.
const SHORTEST_WAIT: Duration = Duration::from_millis(100);

/// Why a call was shed: the server is overloaded, or the caller is calling too much.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    Server,
    HeavyCaller,
}

impl Refusal {
    pub const ALL: [Self; 2] = [Self::Server, Self::HeavyCaller];

    /// Made once, since most calls of a flood get it.
    pub fn status(self) -> &'static Status {
        static STATUSES: LazyLock<[Status; 2]> = LazyLock::new(|| {
            [
                "The server has more calls than it can take, and has done nothing for this one. Try again.",
                "The server is busy, and serves those who call less first. It has done nothing for this call. Slow down.",
            ]
            .map(|message| Reason::Overloaded.because(message))
        });
        &STATUSES[self as usize]
    }
}

impl From<Refusal> for Status {
    fn from(refusal: Refusal) -> Self {
        refusal.status().clone()
    }
}

pub struct Shedder {
    /// By the RPC's index.
    lanes: BTreeMap<usize, Lanes>,
    loads: Loads,
    narrowing: Narrowing,
    pub throttle: Throttle,
    shed: metrics::Counter,
}

struct Lanes {
    light: Lane,
    heavy: Lane,
}

/// What a caller's load entitles it to.
struct Terms<'a> {
    lane: &'a Lane,
    /// How many of the lane's places the call takes.
    places: u32,
    longest_wait: Duration,
    refusal: Refusal,
}

/// A call that may go to its service.
pub struct Admitted<'a> {
    shedder: &'a Shedder,
    caller: &'a Caller,
    place: Place<'a>,
    is_move: bool,
    is_light: bool,
}

impl Shedder {
    pub fn new(api: &Api) -> Self {
        let lanes = |rpc: &Rpc| Lanes { light: Lane::new(rpc.lane_width), heavy: Lane::new(rpc.lane_width) };
        Self {
            lanes: api.rpcs().map(|rpc| (rpc.method.index(), lanes(rpc))).collect(),
            loads: Loads::default(),
            narrowing: Narrowing::default(),
            throttle: Throttle::new(std::thread::available_parallelism().map_or(1, usize::from)),
            shed: metrics::counter!(description: "Calls that an overloaded gateway refused unread", "turnhall_shed_calls_total"),
        }
    }

    /// Refuses a call that would wait too long, before its message is read. Calls `caller` only if calls are queued.
    pub fn check(&self, rpc: &Rpc, caller: impl FnOnce() -> Caller) -> Result<(), Refusal> {
        let lanes = &self.lanes[&rpc.method.index()];
        if !lanes.light.has_a_line() && !lanes.heavy.has_a_line() {
            return Ok(());
        }
        let judge = |load| {
            let Terms { lane, places, longest_wait, refusal } = self.terms(rpc, load);
            lane.has_room(places, longest_wait).then_some(()).ok_or(refusal)
        };
        self.loads.judge(&caller(), judge).inspect_err(|_| self.shed.increment(1))
    }

    /// Counts a call with a request of `bytes`, and waits for its place.
    pub async fn admit<'a>(&'a self, rpc: &Rpc, caller: &'a Caller, bytes: usize) -> Result<Admitted<'a>, Refusal> {
        let load = self.loads.add(caller, 1 + loads::cost_of(bytes));
        let Terms { lane, places, longest_wait, refusal } = self.terms(rpc, load);
        let pause = (load > LIGHT_LOAD).then(|| self.narrowing.pause(load / LIGHT_LOAD, cpu::is_short()));
        if let Some(pause) = pause.filter(|pause| !pause.is_zero() && lane.has_room(places, longest_wait)) {
            // Boxed, so that a call which need not pause does not carry the space for it.
            Box::pin(lane.pause(pause)).await;
        }
        let place = lane.enter(places, longest_wait).await.ok_or(refusal)?;
        self.throttle.pass(bytes, bytes).await;
        Ok(Admitted { shedder: self, caller, place, is_move: rpc.is_move, is_light: load <= LIGHT_LOAD })
    }

    fn terms(&self, rpc: &Rpc, load: f64) -> Terms<'_> {
        let lanes = &self.lanes[&rpc.method.index()];
        if load <= LIGHT_LOAD {
            return Terms { lane: &lanes.light, places: 1, longest_wait: LONGEST_WAIT, refusal: Refusal::Server };
        }
        let heaviness = load / LIGHT_LOAD;
        let places = self.narrowing.places(rpc.is_move, heaviness);
        let longest_wait = LONGEST_WAIT.div_f64(heaviness).max(SHORTEST_WAIT);
        Terms { lane: &lanes.heavy, places, longest_wait, refusal: Refusal::HeavyCaller }
    }
}

impl Admitted<'_> {
    pub fn is_light_move(&self) -> bool {
        self.is_move && self.is_light
    }

    /// Runs the call, and adds its reply's size to the caller's load.
    pub async fn run(self, call: impl Future<Output = Result<Answer, Status>>) -> Result<Answer, Status> {
        let start = Instant::now();
        let answer = self.place.hold(call).await;
        if self.is_move {
            self.shedder.narrowing.note_move(start, self.is_light);
        }
        if let Ok(Answer::Reply(reply)) = &answer
            && let cost @ 1.. = loads::cost_of(reply.len())
        {
            self.shedder.loads.add(self.caller, cost);
        }
        answer
    }
}
