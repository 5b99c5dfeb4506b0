//! The Rust client for a Turnhall server.
//!
//! A [`Client`] refreshes its tokens, repeats calls safely, fails over between servers and resumes streams by itself.
//!
//! Later releases add fields to the [`v1`] messages, and cases to their enums. So end each literal with
//! `..Default::default()`, and give each `match` a `_` arm.
//!
//! ```no_run
//! use turnhall_sdk::{Client, v1};
//!
//! # async fn play() -> turnhall_sdk::Result<()> {
//! let client = Client::connect("127.0.0.1:8080").await?;
//! let me = client.sign_in_as_guest().await?;
//! let game = client.quick_match(v1::JoinQueueRequest { game_type: "chess".into(), ..Default::default() }).await?;
//! let mut updates = client.watch_game(&game.id).await?;
//! if game.seats[0].player_id == me.id {
//!     client.play_move(&game.id, 1, "e4").await?;
//! }
//! while let Some(message) = updates.message().await? {
//!     println!("{:?}", message.update);
//! }
//! # Ok(())
//! # }
//! ```

#![warn(missing_docs)]

mod backoff;
mod client;
mod credentials;
mod cursor;
mod error;
mod follow;
mod play_move;
mod quick_match;
mod rpcs;
mod servers;
mod sign_in;
mod watch;
mod webhook;

pub use client::Client;
pub use error::{Error, Result};
pub use follow::apply_game_event;
pub use prost_types::{Duration, Struct, Timestamp};
pub use rpcs::{Request, WatchRequest};
pub use tonic::Code;
pub use turnhall_proto::v1;
pub use watch::Watch;
pub use webhook::verify_webhook;
