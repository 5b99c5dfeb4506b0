//! Logs, traces and metrics.

mod collector;
mod exporter;
pub mod logs;
mod process;
pub mod prometheus;
mod span;
mod variables;

pub use exporter::Exporter;
pub use span::{Span, TraceContext};

pub use crate::failure_log::FailureLog;
