use turnhall_store::{StoreError, epoch};
use turnhall_testkit::{Stores, on_both_back_ends};

use crate::{SCHEMA, insert_note, notes};

on_both_back_ends!(a_handle_that_is_pinned_to_an_old_epoch_writes_nothing_and_hears_of_it);

async fn a_handle_that_is_pinned_to_an_old_epoch_writes_nothing_and_hears_of_it(stores: Stores) {
    let database = stores.migrated(&SCHEMA).await;
    let (old, first_epoch) = (database.pinned().await.unwrap(), epoch::current(&database).await.unwrap());
    old.execute(insert_note("before")).await.unwrap();

    assert_ne!(epoch::change(&database).await.unwrap(), first_epoch);
    assert!(matches!(old.execute(insert_note("stale")).await, Err(StoreError::Unreachable(_))));
    epoch::restored(&old).await;
    database.pinned().await.unwrap().execute(insert_note("fresh")).await.unwrap();
    assert_eq!(notes(&database).await, ["before", "fresh"]);
}
