//! Logs, traces and metrics.

mod collector;
mod exporter;
mod failure_log;
pub mod logs;
mod process;
pub mod prometheus;
mod span;
mod variables;

pub use exporter::Exporter;
pub use failure_log::FailureLog;
pub use span::{Span, TraceContext};
