use futures_util::future::join_all;
use turnhall_store::{Database, Migrated, Migration, Migrations, StoreError, epoch, migrate, release, sql};
use turnhall_testkit::{Proxy, Stores, on_both_back_ends, until};

use crate::number;

const FIRST: Migration =
    Migration::new("CREATE TABLE counter (total BIGINT NOT NULL);\nINSERT INTO counter VALUES (0)");
const SECOND: Migration = Migration::new("UPDATE counter SET total = total + 1");
const TOTAL: &str = "SELECT total FROM counter";

const fn release(steps: &'static [Migration]) -> Migrations {
    Migrations { table: "counter_migrations", steps }
}

on_both_back_ends!(
    a_release_starts_on_the_schema_of_the_next,
    a_release_that_a_step_shuts_out_is_refused_with_both_versions_and_changes_nothing,
    a_step_that_fails_leaves_nothing_behind,
    a_step_that_was_changed_after_it_ran_is_refused,
);

#[tokio::test]
async fn a_migration_waits_for_a_write_that_is_under_way() {
    let (stores, schema) = (Stores::embedded(), release(&[FIRST, SECOND]));
    let database = stores.migrated(&release(&[FIRST])).await;
    let mut transaction = database.begin().await.unwrap();
    transaction.execute(sql!("UPDATE counter SET total = 10")).await.unwrap();
    let mut migrating = std::pin::pin!(stores.migrated(&schema));
    assert!(tokio::time::timeout(std::time::Duration::from_millis(100), &mut migrating).await.is_err());
    transaction.commit().await.unwrap();
    assert_eq!(number(&migrating.await, TOTAL).await, 11);
}

#[tokio::test]
async fn ten_replicas_of_two_services_migrate_at_once_whatever_the_default_isolation() {
    let stores = Stores::cluster();
    for isolation in ["read committed", "repeatable read", "serializable"] {
        let reset = "DROP SCHEMA public CASCADE; CREATE SCHEMA public";
        stores
            .postgres()
            .sql(&format!("{reset}; ALTER ROLE turnhall SET default_transaction_isolation = '{isolation}'"));
        let replica = async |_| {
            stores.migrated(&crate::SCHEMA).await;
            number(&stores.migrated(&release(&[FIRST, SECOND])).await, TOTAL).await
        };
        assert_eq!(join_all((0..10).map(replica)).await, [1; 10], "{isolation}");
    }
}

#[tokio::test]
async fn a_replica_that_is_cut_off_while_it_migrates_holds_up_no_other() {
    const AWAIT_NOTE: &str =
        "DO $$ BEGIN WHILE NOT EXISTS (SELECT FROM notes) LOOP PERFORM pg_sleep(0.01); END LOOP; END $$";
    const SLOW: &[Migration] = &[FIRST, Migration::new(AWAIT_NOTE)];
    let stores = Stores::cluster();
    let (postgres, schema) = (stores.postgres(), release(SLOW));
    let proxy = Proxy::to(postgres.address()).await;
    let observer = stores.migrated(&crate::SCHEMA).await;
    let cut_off = Database::postgres(&postgres.url_through(proxy.address()), 1).unwrap();
    let other = async {
        let sleepers = "SELECT COUNT(*) FROM pg_stat_activity WHERE query LIKE 'DO %'";
        until("the lock to be held", async || number(&observer, sleepers).await == 1).await;
        proxy.go_silent();
        observer.execute(crate::insert_note("go on")).await.unwrap();
        number(&stores.migrated(&release(&[FIRST, SECOND])).await, TOTAL).await
    };
    let stalled = async {
        let _ = migrate(&cut_off, &[&schema]).await;
        std::future::pending().await
    };
    assert_eq!(tokio::select! { total = other => total, never = stalled => never }, 1);
}

async fn a_release_starts_on_the_schema_of_the_next(stores: Stores) {
    const NEXT: &[Migration] = &[FIRST, SECOND.needs(release::CURRENT)];
    let database = stores.migrated(&release(&[FIRST])).await;
    let epoch = epoch::current(&database).await.unwrap();
    for (steps, applied, ahead) in [(NEXT, 1, false), (&[FIRST], 0, true), (NEXT, 0, false)] {
        let ahead = ahead.then(|| release::CURRENT.to_owned());
        assert_eq!(migrate(&database, &[&release(steps)]).await.unwrap(), Migrated { applied, ahead });
        assert_eq!(number(&database, TOTAL).await, 1);
    }
    assert_eq!(epoch::current(&database).await.unwrap(), epoch);
}

async fn a_release_that_a_step_shuts_out_is_refused_with_both_versions_and_changes_nothing(stores: Stores) {
    const LATER: &[Migration] = &[FIRST, SECOND.needs("98.0.0"), SECOND];
    let database = stores.migrated(&release(LATER)).await;
    database.execute(sql!("UPDATE counter_migrations SET applied_by = '99.1.0' WHERE step > 1")).await.unwrap();
    let refusal = migrate(&database, &[&crate::SCHEMA, &release(&[FIRST])]).await.unwrap_err();
    let expected = "the database was written by Turnhall 99.1.0 and needs 98.0.0 or later, but this is Turnhall";
    assert_eq!(refusal.to_string(), format!("{expected} {}", release::CURRENT));
    assert!(database.execute(crate::insert_note("no such table")).await.is_err());
}

async fn a_step_that_fails_leaves_nothing_behind(stores: Stores) {
    const BROKEN: &[Migration] = &[FIRST, Migration::new("UPDATE counter SET total = 7; DELETE FROM nowhere")];
    assert!(matches!(migrate(&stores.database().await, &[&release(BROKEN)]).await, Err(StoreError::Refused(_))));
    assert_eq!(number(&stores.migrated(&release(&[FIRST, SECOND])).await, TOTAL).await, 1);
}

async fn a_step_that_was_changed_after_it_ran_is_refused(stores: Stores) {
    const ON_WINDOWS: &[Migration] =
        &[Migration::new("CREATE TABLE counter (total BIGINT NOT NULL);\r\nINSERT INTO counter VALUES (0)")];
    let database = stores.migrated(&release(&[FIRST])).await;
    assert!(matches!(migrate(&database, &[&release(&[SECOND])]).await, Err(StoreError::Unfit(_))));
    assert_eq!(migrate(&database, &[&release(ON_WINDOWS)]).await.unwrap().applied, 0);
}
