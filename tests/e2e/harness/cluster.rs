//! A [`Deployment`] as a cluster: a process for each replica of each role, on a PostgreSQL and a Redis of its own.

use std::collections::BTreeMap;

use turnhall_testkit::{Postgres, Redis};
pub use turnhall_testkit::{ROLES, SERVICE_KEY, SIGNING_KEY};

use super::{Deployment, Process};

impl Deployment {
    /// A running cluster with two replicas of each role, whatever `TURNHALL_TEST_MODE` says.
    pub async fn cluster(flags: &str) -> Self {
        let mut cluster = Self::plan(2, flags);
        cluster.restart().await;
        cluster
    }

    /// A cluster whose stores run and whose processes do not yet, so that their settings can be changed.
    pub fn plan(replicas: usize, flags: &str) -> Self {
        Self::plan_on(Postgres::start(), Redis::start(), replicas, flags)
    }

    pub fn plan_on(postgres: Postgres, redis: Redis, replicas: usize, flags: &str) -> Self {
        let processes = ROLES.iter().flat_map(|role| (0..replicas).map(|_| Process::new(role, flags))).collect();
        let mut cluster = Self { processes, stores: Some((postgres, redis)), connections: 0.into() };
        cluster.connect_processes();
        cluster
    }

    /// Tells each process of the stores and of the others.
    pub fn connect_processes(&mut self) {
        let (database_url, redis_url) = (self.postgres().url(), self.redis().url());
        let urls = |role| self.replicas(role).map(|replica| replica.url()).collect::<Vec<_>>().join(",");
        let services = BTreeMap::from(ROLES.map(|role| (role, urls(role))));
        for process in &mut self.processes {
            process.join_cluster(&database_url, &redis_url, |role| services[role].clone());
        }
    }

    pub fn postgres(&self) -> &Postgres {
        &self.stores.as_ref().expect("a cluster").0
    }

    pub fn redis(&self) -> &Redis {
        &self.stores.as_ref().expect("a cluster").1
    }

    pub fn replicas(&self, role: &str) -> impl Iterator<Item = &Process> {
        self.processes.iter().filter(move |process| process.role == role)
    }

    pub fn replica(&mut self, role: &str, index: usize) -> &mut Process {
        self.processes.iter_mut().filter(|process| process.role == role).nth(index).expect("such a replica")
    }
}
