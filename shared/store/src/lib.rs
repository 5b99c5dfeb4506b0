//! Turnhall's storage mechanisms. The tables, and what goes in them, belong to the services.
//!
//! This crate is internal to Turnhall.

mod database;
mod error;
pub mod group_commit;
mod group_read;
pub mod live;
pub mod outbox;
pub mod release;
mod requests;

pub use database::{
    BatchConnection, Contents, Database, Migrated, Migration, Migrations, Sql, Transaction, Value, epoch, health,
    inspect, metrics, migrate, scrub, sqlite_file, transfer,
};
pub use error::StoreError;
pub use group_read::GroupRead;
pub use requests::Requests;
