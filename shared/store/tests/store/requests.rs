use std::time::Duration;

use futures_util::future::join_all;
use turnhall_domain::time::Moment;
use turnhall_store::{Database, Migration, Migrations, Requests};
use turnhall_testkit::{Stores, on_both_back_ends};

const REQUESTS: Requests = Requests { table: "requests" };
const SCHEMA: Migrations = Migrations {
    table: "request_migrations",
    steps: &[Migration::new(
        "CREATE TABLE requests (player_id TEXT NOT NULL, request_id TEXT NOT NULL, made_id TEXT NOT NULL, \
              create_time BIGINT NOT NULL, PRIMARY KEY (player_id, request_id))",
    )],
};

on_both_back_ends!(a_request_makes_one_thing_however_it_races, a_request_is_remembered_for_its_player_for_a_day);

async fn claim(database: &Database, player: &str, made: &str) -> String {
    let mut transaction = database.begin().await.unwrap();
    let made = REQUESTS.claim(&mut transaction, player, "request", made, Moment(0)).await.unwrap();
    transaction.commit().await.unwrap();
    made
}

async fn a_request_makes_one_thing_however_it_races(stores: Stores) {
    let database = stores.migrated(&SCHEMA).await;
    let made = join_all((0..10).map(async |thing| claim(&database, "ann", &thing.to_string()).await)).await;
    assert_eq!(made, vec![REQUESTS.find(&database, "ann", "request").await.unwrap().unwrap(); 10]);
}

async fn a_request_is_remembered_for_its_player_for_a_day(stores: Stores) {
    let database = stores.migrated(&SCHEMA).await;
    assert_eq!([claim(&database, "ann", "hers").await, claim(&database, "bob", "his").await], ["hers", "his"]);
    for (age, found) in [(Requests::MEMORY, Some("hers")), (Requests::MEMORY + Duration::from_millis(1), None)] {
        REQUESTS.forget_old(&database, Moment(0) + age).await.unwrap();
        assert_eq!(REQUESTS.find(&database, "ann", "request").await.unwrap().as_deref(), found);
    }
}
