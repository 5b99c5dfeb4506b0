//! The store's mechanisms, on SQLite and in memory as on PostgreSQL and Redis.

#![allow(clippy::unwrap_used, clippy::panic)]

mod database;
mod epoch;
mod group_commit;
mod inspection;
mod live;
mod migrations;
mod outbox;
mod postgres;
mod queue;
mod redis_addresses;
mod redis_faults;
mod requests;
mod scrub;

use turnhall_store::{Database, Migration, Migrations, Sql, sql};

const SCHEMA: Migrations = Migrations {
    table: "test_migrations",
    steps: &[Migration::new("CREATE TABLE notes (id TEXT NOT NULL PRIMARY KEY, age BIGINT NOT NULL CHECK (age >= 0))")],
};

fn insert_note(id: &str) -> Sql {
    sql!("INSERT INTO notes (id, age) VALUES ($1, 0)", id)
}

async fn notes(database: &Database) -> Vec<String> {
    database.fetch(sql!("SELECT id FROM notes ORDER BY id")).await.unwrap().into_iter().map(|(id,)| id).collect()
}

async fn number(database: &Database, query: &'static str) -> i64 {
    database.fetch_optional::<(i64,)>(sql!(query)).await.unwrap().unwrap().0
}
