//! A PostgreSQL that reports corruption.

use turnhall_testkit::Postgres;

use super::all_in_one;
use crate::data::{Home, assert_says};
use crate::harness::reason;

#[tokio::test]
async fn corruption_is_logged_as_an_error_and_ends_readiness_until_a_new_epoch() {
    let mut cluster = all_in_one(Postgres::start(), "a secret of at least thirty-two characters");
    cluster.restart().await;
    cluster.postgres().sql(
        "CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS \
         $$ BEGIN RAISE 'a case of %', TG_ARGV[0] USING ERRCODE = TG_ARGV[0]; END $$",
    );
    for condition in ["data_corrupted", "index_corrupted"] {
        let postgres = cluster.postgres();
        postgres.sql(&format!("CREATE TRIGGER fail BEFORE INSERT ON players EXECUTE FUNCTION fail('{condition}')"));
        assert_eq!(reason(cluster.client().await.sign_in_as_guest().await), "INTERNAL");
        postgres.sql("DROP TRIGGER fail ON players");
        let (url, server) = (postgres.url(), &mut cluster.processes[0]);
        server.await_obstacle("the PostgreSQL database is damaged").await;
        let log = server.log();
        let line = log.lines().rfind(|line| line.contains("REINDEX")).unwrap();
        assert_says(line, &["ERROR", "the database is damaged", condition]);

        Home::new().run(&format!("admin new-epoch --database-url {url}")).await;
        server.await_ready().await;
        cluster.guest().await;
    }
}
