use futures_util::future::join_all;
use turnhall_store::{Migrations, StoreError};
use turnhall_testkit::{Stores, on_both_back_ends};

use crate::number;

const FIRST: &str = "CREATE TABLE counter (total BIGINT NOT NULL); INSERT INTO counter VALUES (0)";
const SECOND: &str = "UPDATE counter SET total = total + 1";
const TOTAL: &str = "SELECT total FROM counter";

const fn release(steps: &'static [&'static str]) -> Migrations {
    Migrations { table: "counter_migrations", steps }
}

on_both_back_ends!(
    a_release_starts_on_the_schema_of_the_next,
    a_step_that_fails_leaves_nothing_behind,
    a_step_that_was_changed_after_it_ran_is_refused,
);

#[tokio::test]
async fn ten_replicas_of_two_services_migrate_at_once() {
    let stores = Stores::cluster();
    let replica = async |_| {
        stores.migrated(&crate::SCHEMA).await;
        number(&stores.migrated(&release(&[FIRST, SECOND])).await, TOTAL).await
    };
    assert_eq!(join_all((0..10).map(replica)).await, [1; 10]);
}

async fn a_release_starts_on_the_schema_of_the_next(stores: Stores) {
    for (steps, total) in [(&[FIRST][..], 0), (&[FIRST, SECOND], 1), (&[FIRST], 1), (&[FIRST, SECOND], 1)] {
        assert_eq!(number(&stores.migrated(&release(steps)).await, TOTAL).await, total);
    }
}

async fn a_step_that_fails_leaves_nothing_behind(stores: Stores) {
    let broken = release(&[FIRST, "UPDATE counter SET total = 7; DELETE FROM nowhere"]);
    assert!(matches!(stores.database().await.migrate(&broken).await, Err(StoreError::Refused(_))));
    assert_eq!(number(&stores.migrated(&release(&[FIRST, SECOND])).await, TOTAL).await, 1);
}

async fn a_step_that_was_changed_after_it_ran_is_refused(stores: Stores) {
    let database = stores.migrated(&release(&[FIRST])).await;
    assert!(matches!(database.migrate(&release(&[SECOND])).await, Err(StoreError::Refused(_))));
}
