//! Turnhall's game engine: the referee, and the keeper of every game's log.
//!
//! This crate is internal to Turnhall. Each part uses only those in later rows:
//!
//! | Parts | Job |
//! |---|---|
//! | `api` | Reads requests, and shapes replies and statuses |
//! | `removals`, `voids`, `imports`, `exports` | Work on many games |
//! | `scripts` | Publishes scripts, and keeps their versions |
//! | `feeds`, `chat`, `directory`, `creation` | What people do around a game |
//! | `referee` | Decides commands and deadlines, and publishes each committed step |
//! | `presence`, `pulse`, `names`, `blocks` | Who is there, when the server was in trouble, what players are called, and whom they shun |
//! | `log` | Events in SQL, and the cache of folded games |
//! | `runner` | Puts work that calls a script on the scripts' threads |
//! | `quota` | What each player has stored, and may store |
//! | `queues` | The named queues, and their rating pools |
//! | `requests` | Which requests have been done |
//! | `effects` | What follows from a step |
//! | `view` | A game as those outside may see it |

mod api;
mod blocks;
mod chat;
mod creation;
mod directory;
mod effects;
mod engine;
mod error;
mod exports;
mod feeds;
mod game_count;
mod imports;
mod log;
mod metrics;
mod names;
mod parts;
mod presence;
mod pulse;
mod queues;
mod quota;
mod referee;
mod removals;
mod requests;
mod runner;
mod scripts;
mod settings;
#[cfg(test)]
mod tests;
mod view;
mod voids;

pub use parts::Parts;
pub use settings::Settings;
use turnhall_runtime::Context;
use turnhall_runtime::rpc::Routes;
use turnhall_script::Script;
use turnhall_store::{Migration, Migrations};

use crate::engine::Engine;

pub const MIGRATIONS: Migrations = Migrations {
    table: "game_migrations",
    steps: &[
        Migration::new(include_str!("../migrations/001_games.sql")),
        Migration::new(include_str!("../migrations/002_study_boards.sql")),
        Migration::new(include_str!("../migrations/003_pulses.sql")),
        Migration::new(include_str!("../migrations/004_bot_games.sql")),
        Migration::new(include_str!("../migrations/005_storage_and_categories.sql")),
        Migration::new(include_str!("../migrations/006_indexes.sql")),
        Migration::new(include_str!("../migrations/007_scripts.sql")),
        Migration::new(include_str!("../migrations/008_queues.sql")),
        Migration::new(include_str!("../migrations/009_private_indexes.sql")),
    ],
};

pub const OUTBOX: &str = log::Outboxes::TABLE;
/// The tables that are scrubbed after a player is deleted.
pub const PERSONAL_TABLES: &[&str] = &["chat_messages"];

/// Starts one replica on a migrated database, and publishes the scripts of its `folder`.
pub async fn start(
    context: Context,
    parts: Parts,
    folder: &[Script],
) -> Result<Routes, impl std::error::Error + use<>> {
    let database = parts.database.clone();
    let engine = Engine::new(context, parts).await?;
    engine.scripts.publish_folder(folder).await?;
    engine.start_background_work(database);
    Ok::<_, error::Error>(api::routes(&engine))
}
