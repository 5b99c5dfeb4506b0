//! The store's mechanisms, on SQLite and in memory as on PostgreSQL and Redis.

#![allow(clippy::unwrap_used, clippy::panic)]

mod batches;
mod database;
mod epoch;
mod group_commit;
mod health;
mod indexes;
mod inspection;
mod live;
mod migrations;
mod outbox;
mod overdue;
mod pgbouncer;
mod postgres;
mod queue;
mod redis_addresses;
mod redis_faults;
mod redis_sharing;
mod requests;
mod scrub;

use sqlx::postgres::PgConnectOptions;
use sqlx::{ConnectOptions, Executor, PgConnection};
use turnhall_store::{Database, Migration, Migrations, Sql, migrate, sql};
use turnhall_testkit::Postgres;

const SCHEMA: Migrations = Migrations {
    table: "test_migrations",
    steps: &[Migration::new("CREATE TABLE notes (id TEXT NOT NULL PRIMARY KEY, age BIGINT NOT NULL CHECK (age >= 0))")],
};

fn insert_note(id: &str) -> Sql {
    sql!("INSERT INTO notes (id, age) VALUES ($1, 0)", id)
}

async fn migrated(url: &str, connections: u32) -> Database {
    let database = Database::postgres(url, connections).unwrap();
    migrate(&database, &[&SCHEMA]).await.unwrap();
    database
}

/// Another program's session, which has run `script` and has no time limits.
async fn outsider(postgres: &Postgres, script: &'static str) -> PgConnection {
    let mut session = outsider_at(&postgres.url()).await;
    session.execute(script).await.unwrap();
    session
}

async fn outsider_at(url: &str) -> PgConnection {
    url.parse::<PgConnectOptions>().unwrap().extra_float_digits(None).connect().await.unwrap()
}

async fn notes(database: &Database) -> Vec<String> {
    database.fetch(sql!("SELECT id FROM notes ORDER BY id")).await.unwrap().into_iter().map(|(id,)| id).collect()
}

async fn number(database: &Database, query: &'static str) -> i64 {
    database.fetch_optional::<(i64,)>(sql!(query)).await.unwrap().unwrap().0
}
