//! Throwaway Turnhall, PostgreSQL and Redis servers for Turnhall's tests, on loopback, and ways to make them fail.
//! Each server stops when it is dropped, or when the test's process dies.
//!
//! This crate is internal to Turnhall.

#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod certificates;
mod help;
mod long_game;
mod pgbouncer;
mod plans;
mod port;
mod postgres;
mod process;
mod prometheus;
mod proxy;
mod redis;
mod redis_cluster;
mod sentinels;
mod server;
mod service;
mod standby;
mod stores;
mod wait;
mod wall_clock;

pub use certificates::Certificates;
pub use help::commands_in;
pub use long_game::long_chess_game;
pub use pgbouncer::PgBouncer;
pub use plans::{postgres_rows_read, sqlite_plan};
pub use port::Port;
pub use postgres::Postgres;
pub use process::{Process, run};
pub use prometheus::Prometheus;
pub use proxy::Proxy;
pub use redis::{Redis, RedisOptions};
pub use redis_cluster::RedisCluster;
pub use sentinels::Sentinels;
pub use server::{
    ADMIN_KEY, ROLES, SERVICE_KEY, SIGNING_KEY, Server, form_cluster, http, shared_flags, turnhall_free, variable_of,
};
pub use service::{answering, context, from_player, refusal};
pub use standby::WithStandby;
pub use stores::{Stores, live_on};
pub use wait::{eventually, until};
pub use wall_clock::WallClock;
