//! The Rust client for a Turnhall server
