//! A self-hosted backend for turn-based games, as a library.
//!
//! The `turnhall` program is [`Server::builder`] and one call. Build your own to add a game through [`rules::Rules`]
//! or [`rules::GeneralRules`], or to run a server inside a test:
//!
//! ```
//! # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let folder = tempfile::tempdir()?;
//! let server = turnhall::Server::builder().listen("127.0.0.1:0".parse()?).data_dir(folder.path()).start().await?;
//! println!("serving on {}", server.address());
//! server.shut_down().await;
//! # Ok(()) }
//! ```

#![warn(missing_docs)]

mod access;
mod admin;
mod audit;
mod banner;
mod builder;
mod command_line;
mod cpu_shortage;
mod data_dir;
mod error;
mod game;
mod help;
mod hosting;
mod keys;
mod operator;
mod output;
mod server;
mod services;
mod settings;
mod stores;
mod tables;
mod variables;

pub use builder::ServerBuilder;
pub use error::StartError;
pub use server::Server;
pub use turnhall_runtime::Clock;

/// What a game is to Turnhall.
///
/// A game implements [`Rules`](rules::Rules) or, if it has chance, secrets or simultaneous moves,
/// [`GeneralRules`](rules::GeneralRules). It tests that with [`check`](rules::check).
pub mod rules {
    pub use turnhall_domain::game_type::{GameType, Position, perft};
    pub use turnhall_domain::registry::{AnyRules, RegisterError, Registry, UnknownGameType, check};
    pub use turnhall_domain::rules::{
        GeneralRules, MoveDetails, MoveError, MoveView, Nonconformance, Outcome, PlayedMove, PositionError, Random,
        ReplayError, Rules, replay,
    };
}
