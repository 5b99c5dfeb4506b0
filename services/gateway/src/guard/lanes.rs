//! Sheds load. Each RPC has a lane of its own, so a flood of one, or a stall behind it, takes no place from another.
//!
//! Priority is width. A saturated server shares itself among the calls that are under way, so the wide lanes, which
//! running games use, get as much of it as they ask for, and the narrow ones what is left. Slow moves narrow those further.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::Arc;

use prost_reflect::DynamicMessage;
use tokio::time::Instant;
use tonic::Status;

use super::lane::{Lane, SHED};
use super::strain::Traffic;
use crate::api::{Api, Rpc};

/// Enough to fill the engine's batches.
const WIDE: usize = 512;
const NARROW: usize = 32;
const NARROWEST: usize = 2;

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
    /// By the RPC's index.
    others: BTreeMap<usize, Lane>,
    traffic: Arc<Traffic>,
    shed: metrics::Counter,
}

impl Lanes {
    pub fn new(api: &Api) -> Self {
        let traffic = Arc::<Traffic>::default();
        let wide = || Lane::new(WIDE, WIDE, traffic.clone());
        let narrow = || Lane::new(NARROW, NARROWEST, traffic.clone());
        let lane = |rpc: &Rpc| if rpc.priority == Priority::Search { wide() } else { narrow() };
        let others = api.rpcs().filter(|rpc| rpc.priority != Priority::Move);
        let others = others.map(|rpc| (rpc.method.index(), lane(rpc))).collect();
        let shed = metrics::counter!(description: "Calls that an overloaded gateway refused unread", "turnhall_shed_calls_total");
        Self { moves: wide(), resumed_watches: wide(), others, traffic, shed }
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
        let lane = if priority == Priority::Watch { &self.resumed_watches } else { self.own(rpc) };
        let start = Instant::now();
        let outcome = lane.run(call).await;
        if priority == Priority::Move {
            self.traffic.note_move(start.elapsed());
        }
        outcome
    }

    fn own(&self, rpc: &Rpc) -> &Lane {
        self.others.get(&rpc.method.index()).unwrap_or(&self.moves)
    }
}
