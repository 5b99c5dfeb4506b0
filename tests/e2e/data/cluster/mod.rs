//! PostgreSQL. These tests build their own clusters, and so belong to the cluster pass alone.

mod damage;
mod migrate;
mod moving;
mod restores;

use turnhall_testkit::Postgres;

use crate::harness::Deployment;

/// One process with every role, not yet started.
fn all_in_one(postgres: Postgres, secret: &str) -> Deployment {
    let mut cluster = Deployment::plan_on(postgres, turnhall_testkit::Redis::start(), 1, "");
    let mut process = crate::harness::Process::new("", "");
    process.set("database-url", cluster.postgres().url());
    process.set("redis-url", cluster.redis().url());
    process.set("secret", secret);
    cluster.processes = vec![process];
    cluster
}
