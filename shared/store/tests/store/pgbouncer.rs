//! Through real poolers: those that work, and those that must be refused.

use futures_util::future::join_all;
use turnhall_store::{Database, StoreError, health, migrate, sql};
use turnhall_testkit::{PgBouncer, Postgres};

use crate::batches::Batches;
use crate::{SCHEMA, insert_note, migrated, notes, outsider_at};

const TRANSACTION_MODE: &str = "pool_mode = transaction\ndefault_pool_size = 3";

#[tokio::test]
async fn replicas_work_in_session_mode_and_in_the_transaction_mode_of_a_current_version() {
    let postgres = Postgres::start();
    for pooler in [
        PgBouncer::old(&postgres, "pool_mode = session"),
        PgBouncer::current(&postgres, "pool_mode = session"),
        PgBouncer::current(&postgres, TRANSACTION_MODE),
    ] {
        // With the driver's cache off, values would be bound to other clients' statements.
        let url = pooler.url() + "?statement-cache-capacity=0";
        let replica = async |replica: i64| {
            let database = migrated(&url, 2).await.pinned().await.unwrap();
            let batches = Batches::on(&database);
            for round in 0..10_i64 {
                // Each replica prepares these in another order, and so under the others' names.
                let (text, expected) =
                    [("SELECT $1 + 1", round + 1), ("SELECT $1 - 1", round - 1), ("SELECT -$1", -round)]
                        [((replica + round) % 3) as usize];
                assert_eq!(database.fetch::<(i64,)>(sql!(text, round)).await.unwrap(), [(expected,)]);
                database.execute(insert_note(&format!("write {replica} {round}"))).await.unwrap();
                batches.insert_note(&format!("batch {replica} {round}")).await.unwrap();
            }
            database
        };
        let replicas = join_all((0..3).map(replica)).await;
        assert_eq!(notes(&replicas[0]).await.len(), 60);
        replicas[0].execute(sql!("DELETE FROM notes")).await.unwrap();
    }
}

#[tokio::test]
async fn no_setting_is_left_for_the_poolers_other_clients() {
    let postgres = Postgres::start();
    postgres.sql("ALTER ROLE turnhall SET synchronous_commit = off");
    let pooler = PgBouncer::current(&postgres, "pool_mode = transaction\ndefault_pool_size = 1");
    let database = migrated(&pooler.url(), 1).await;
    database.execute(insert_note("a")).await.unwrap();
    Batches::on(&database).insert_note("b").await.unwrap();
    let mut other = outsider_at(&pooler.url()).await;
    let left = sqlx::raw_sql(
        "SELECT name FROM pg_settings WHERE source = 'session' AND name NOT IN ('TimeZone', 'DateStyle')",
    );
    let left = left.fetch_all(&mut other).await.unwrap();
    assert!(left.is_empty(), "{left:?}");
}

#[tokio::test]
async fn a_pooler_that_is_unsafe_is_refused_by_name_before_anything_is_written() {
    let postgres = Postgres::start();
    let transaction_mode = |more: &str| format!("{TRANSACTION_MODE}\n{more}");
    for (pooler, advice) in [
        (PgBouncer::old(&postgres, TRANSACTION_MODE), "1.21 or later"),
        (PgBouncer::old(&postgres, &transaction_mode("server_round_robin = 1")), "1.21 or later"),
        (PgBouncer::old(&postgres, &transaction_mode("server_reset_query_always = 1")), "1.21 or later"),
        (PgBouncer::current(&postgres, &transaction_mode("max_prepared_statements = 0")), "max_prepared_statements"),
        (PgBouncer::current(&postgres, "pool_mode = statement"), "statement mode"),
    ] {
        // The later ones meet what the first has left on the server's connections.
        for _replica in 0..3 {
            let database = Database::postgres(&pooler.url(), 2).unwrap();
            let outcome = migrate(&database, &[&SCHEMA]).await;
            let Err(StoreError::Unfit(cause)) = outcome else { panic!("{advice}: {outcome:?}") };
            assert!(cause.contains("PgBouncer") && cause.contains(advice), "{cause}");
            assert!(database.fetch::<(String,)>(sql!("SELECT 'unsafe'")).await.is_err());
        }
    }
    assert_eq!(postgres.sql("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'"), "0");
}

#[tokio::test]
async fn a_session_that_was_not_reset_is_never_used() {
    let postgres = Postgres::start();
    let pooler = PgBouncer::old(&postgres, "pool_mode = session\nserver_reset_query =");
    let database = Database::postgres(&pooler.url(), 1).unwrap();
    let cause = turnhall_testkit::eventually("a used session", async || health::diagnose(&database).await).await;
    assert!(cause.contains("server_reset_query"), "{cause}");
}
