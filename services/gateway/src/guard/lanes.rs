//! Sheds load. Each RPC has a lane of its own, so a flood of one, or a stall behind it, takes no place from another.
//!
//! Priority is width. A saturated server shares itself among the calls that are under way, so the wide lanes, which
//! running games use, get as much of it as they ask for, and the narrow ones what is left. Slow moves narrow those further.

#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::time::Duration;

use parking_lot::Mutex;
use prost_reflect::DynamicMessage;
use tokio::time::Instant;
use tonic::Status;

use super::lane::{CALM, Lane, SHED};
use crate::api::{Api, Rpc};

/// Enough to fill the engine's batches.
const WIDE: usize = 512;
const NARROW: usize = 32;
const SLOW_MOVE: Duration = Duration::from_millis(150);
/// What a call takes of a narrow lane for a while after a slow move.
const PLACES_WHILE_MOVES_ARE_SLOW: u32 = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Priority {
    /// Has a wide lane.
    Move,
    /// Has a wide lane too, since it is slow by design and its service sheds for itself.
    Search,
    /// Has a wide lane when it resumes from a cursor.
    Watch,
    Ordinary,
    /// Is refused for as long as moves are.
    NewGame,
}

pub struct Lanes {
    moves: Lane,
    resumed_watches: Lane,
    /// By the RPC's path.
    others: HashMap<String, Lane>,
    last_slow_move: Mutex<Option<Instant>>,
    shed: metrics::Counter,
}

impl Lanes {
    pub fn new(api: &Api) -> Self {
        let lane = |rpc: &Rpc| Lane::new(if rpc.priority == Priority::Search { WIDE } else { NARROW });
        let others = api.rpcs().filter(|rpc| rpc.priority != Priority::Move);
        let others = others.map(|rpc| (rpc.uri.path().to_owned(), lane(rpc))).collect();
        let shed = metrics::counter!(description: "Calls that an overloaded gateway refused unread", "turnhall_shed_calls_total");
        Self {
            moves: Lane::new(WIDE),
            resumed_watches: Lane::new(WIDE),
            others,
            last_slow_move: Mutex::default(),
            shed,
        }
    }

    /// Refuses a call that can be seen to have no place, without reading its token or its message.
    pub fn check(&self, rpc: &Rpc) -> Result<(), Status> {
        let room = match rpc.priority {
            Priority::Watch => Ok(()),
            Priority::NewGame if self.moves.is_flooded() => Err(SHED.clone()),
            _ => self.own(rpc).check(),
        };
        room.inspect_err(|_| self.shed.increment(1))
    }

    /// A request's own priority: a watch has none unless it resumes.
    pub fn priority(rpc: &Rpc, request: &DynamicMessage) -> Priority {
        match rpc.priority {
            Priority::Watch if !request.has_field_by_name("after_sequence") => Priority::Ordinary,
            priority => priority,
        }
    }

    pub async fn run<T>(
        &self,
        rpc: &Rpc,
        priority: Priority,
        call: impl Future<Output = Result<T, Status>>,
    ) -> Result<T, Status> {
        let moves_are_slow = || self.last_slow_move.lock().is_some_and(|time| time.elapsed() < 2 * CALM);
        let (lane, places) = match priority {
            Priority::Watch => (&self.resumed_watches, 1),
            Priority::Ordinary | Priority::NewGame if moves_are_slow() => (self.own(rpc), PLACES_WHILE_MOVES_ARE_SLOW),
            _ => (self.own(rpc), 1),
        };
        let start = Instant::now();
        let outcome = lane.run(places, call).await;
        if priority == Priority::Move && start.elapsed() > SLOW_MOVE {
            *self.last_slow_move.lock() = Some(Instant::now());
        }
        outcome
    }

    fn own(&self, rpc: &Rpc) -> &Lane {
        self.others.get(rpc.uri.path()).unwrap_or(&self.moves)
    }
}
