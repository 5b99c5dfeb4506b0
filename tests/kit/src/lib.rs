//! Throwaway PostgreSQL and Redis servers for Turnhall's tests, on loopback. Each is stopped when it is dropped.
//!
//! This crate is internal to Turnhall.

#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod port;
mod postgres;
mod wait;

pub use port::Port;
pub use postgres::Postgres;
pub use wait::eventually;
