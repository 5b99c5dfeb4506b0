//! How both engines introduce themselves.

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
pub const AUTHOR: &str = "the Turnhall project";
