//! Servers to test, players to test them with, and each transport spoken by hand.

mod actions;
pub mod cluster;
pub mod contract;
mod deployment;
mod grpc;
mod in_process;
pub mod long_game;
pub mod openapi;
mod player;
mod process;
mod socket;
mod times;
mod updates;
mod wire;

pub use actions::{room, script, seat, with_fields};
pub use deployment::Deployment;
pub use grpc::GrpcReplies;
pub use in_process::InProcess;
pub use player::{Player, Table, next_event, next_snapshot, pool, reason, result, seats, watch};
pub use process::{Process, SERVER, server_command};
pub use socket::Socket;
pub use times::{await_moment, millis, moment, remaining};
pub use turnhall_testkit::{eventually, http, turnhall_free, until, variable_of};
pub use updates::{GameStream, await_event, await_presence};
pub use wire::{Refusal, Replies, Transport, Wire};

/// A quiet chess position that no opening book holds, so that `hard` thinks for as long as it may.
pub const OUT_OF_BOOK: &str = "r1b1k1r1/1pqnbp2/p2ppn1p/2p3p1/P3P2P/1PNP1N2/2PBQPP1/1R2KB1R w - - 0 14";

/// Waits for something that is bound to happen, and fails rather than hang if it does not.
pub async fn soon<T>(what: &str, future: impl Future<Output = T>) -> T {
    let patience = std::time::Duration::from_secs(60);
    tokio::time::timeout(patience, future).await.unwrap_or_else(|_| panic!("gave up waiting for {what}"))
}
