//! Turnhall's storage mechanisms. The tables, and what goes in them, belong to the services.
//!
//! This crate is internal to Turnhall.

mod database;
mod error;
pub mod group_commit;
pub mod live;
pub mod outbox;
mod requests;

pub use database::{Database, Migrations, Sql, Transaction, Value};
pub use error::StoreError;
pub use requests::Requests;
