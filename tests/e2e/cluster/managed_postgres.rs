//! PostgreSQL as a provider offers it: behind a pooler, with other defaults, and at times read-only.

use turnhall_testkit::PgBouncer;

use crate::harness::{Deployment, eventually};

#[tokio::test]
async fn a_cluster_works_through_pgbouncer_in_transaction_mode_on_a_serializable_database() {
    let mut cluster = Deployment::plan(1, "");
    cluster.sql("ALTER DATABASE postgres SET default_transaction_isolation = serializable");
    let pooler = PgBouncer::current(cluster.postgres(), "pool_mode = transaction\ndefault_pool_size = 5");
    cluster.set("database-url", &pooler.url());
    cluster.restart().await;
    cluster.assert_it_works().await;

    let old = PgBouncer::old(cluster.postgres(), "pool_mode = transaction");
    let engine = cluster.replica("game-engine", 0);
    engine.set("database-url", old.url());
    engine.spawn();
    assert!(!eventually("the refusal", async || engine.exit_status()).await.success());
    assert!(engine.log().contains("PgBouncer in transaction mode must be 1.21 or later"), "{}", engine.log());
}

#[tokio::test]
async fn a_read_only_postgresql_makes_its_services_unready_until_it_takes_writes() {
    const OBSTACLE: &str = "PostgreSQL takes no writes: it is read-only";
    let mut cluster = Deployment::plan(1, "");
    cluster.restart().await;
    cluster.sql("ALTER SYSTEM SET default_transaction_read_only = on");
    cluster.sql("SELECT pg_reload_conf()");
    // One that starts now says the same.
    cluster.replica("tournament", 0).spawn();
    for role in ["accounts", "matchmaking", "game-engine", "tournament"] {
        cluster.replica(role, 0).await_obstacle(OBSTACLE).await;
    }

    cluster.sql("ALTER SYSTEM RESET default_transaction_read_only");
    cluster.sql("SELECT pg_reload_conf()");
    cluster.await_ready().await;
    cluster.assert_it_works().await;
    let log = cluster.replica("game-engine", 0).log();
    assert_eq!([OBSTACLE, "takes writes again"].map(|line| log.matches(line).count()), [1, 1], "{log}");
}
