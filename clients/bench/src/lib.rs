//! `turnhall bench`: a load test. This crate is internal to Turnhall.
//!
//! A [`Load`] plays scripted games at [`Table`]s and times them. It knows no protocol, so the comparison with other
//! servers drives those with the same code.

mod bots;
mod command;
mod failure;
mod follower;
mod ledger;
mod line;
mod load;
mod queue;
mod report;
mod room;
mod script;
mod tally;
mod venue;

pub use command::BenchCommand;
pub use failure::{Failure, Result};
pub use line::Transport;
pub use load::{Arrivals, Load, Table};
pub use report::{Figures, Percentiles, Wait};
pub use room::Room;
pub use script::Scripts;
pub use venue::Venue;
