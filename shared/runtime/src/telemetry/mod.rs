//! Logs, traces and metrics.

mod collector;
mod exporter;
pub mod logs;
mod process;
pub mod prometheus;
mod span;
mod trouble;

pub use exporter::Exporter;
pub use span::{Span, TraceContext};
pub use trouble::Trouble;
