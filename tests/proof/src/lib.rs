//! The evidence for Turnhall's promise: a workload on real processes, a history of what every client saw, and a
//! checker that knows only the public API.

pub mod checker;
pub mod history;
pub mod workload;
