//! Sheds load. Each RPC has a lane of its own, so a flood of one, or a stall behind it, takes no place from another.
//!
//! Priority is width. A saturated server shares itself among the calls that are under way, so the wide lanes, which
//! running games use, get as much of it as they ask for, and the narrow ones what is left.

#[cfg(test)]
mod tests;

use std::collections::HashMap;

use prost_reflect::DynamicMessage;
use tonic::Status;

use super::lane::{Lane, SHED};
use crate::api::{Api, Rpc};

/// Enough to fill the engine's batches.
const WIDE: usize = 512;
const NARROW: usize = 32;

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
    shed: metrics::Counter,
}

impl Lanes {
    pub fn new(api: &Api) -> Self {
        let lane = |rpc: &Rpc| Lane::new(if rpc.priority == Priority::Search { WIDE } else { NARROW });
        let others = api.rpcs().filter(|rpc| rpc.priority != Priority::Move);
        let others = others.map(|rpc| (rpc.uri.path().to_owned(), lane(rpc))).collect();
        let shed = metrics::counter!(description: "Calls that an overloaded gateway refused unread", "turnhall_shed_calls_total");
        Self { moves: Lane::new(WIDE), resumed_watches: Lane::new(WIDE), others, shed }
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

    pub fn of(&self, rpc: &Rpc, request: &DynamicMessage) -> &Lane {
        match rpc.priority {
            Priority::Watch if request.has_field_by_name("after_sequence") => &self.resumed_watches,
            _ => self.own(rpc),
        }
    }

    fn own(&self, rpc: &Rpc) -> &Lane {
        self.others.get(rpc.uri.path()).unwrap_or(&self.moves)
    }
}
