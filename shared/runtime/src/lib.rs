//! What every Turnhall service needs in order to run: time, errors, identity, calls to other services and shutdown.
//!
//! This crate is internal to Turnhall.

pub mod auth;
mod clock;
pub mod cpu;
mod engines_clock;
pub mod error;
mod failure_log;
pub mod health;
pub mod ids;
mod in_flight;
mod lifecycle;
pub mod listener;
pub mod options;
pub mod outbound;
pub mod paging;
mod restrictions;
pub mod rpc;
pub mod telemetry;
mod when_woken;
pub mod wire;

pub use clock::{Clock, TOLERATED_DELAY};
pub use engines_clock::follow_the_engines_clock;
pub use error::Reason;
pub use in_flight::{InFlight, Unfinished};
pub use lifecycle::Lifecycle;
pub use restrictions::{Restricted, Restrictions};
pub use when_woken::WhenWoken;

/// What every service is handed when it starts.
#[derive(Clone)]
pub struct Context {
    pub clock: Clock,
    pub lifecycle: Lifecycle,
    pub peers: rpc::Peers,
}
