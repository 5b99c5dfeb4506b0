//! Rate limits: counted in this process, and reconciled with other replicas in the background.

mod counters;
mod rules;
mod shared;
#[cfg(test)]
mod tests;

pub use counters::Counters;
pub use rules::{Class, RateLimits, Rule};
pub use shared::keep_reconciled;
