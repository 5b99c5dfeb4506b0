//! A [`Deployment`] as a cluster: a process for each replica of each role, on a PostgreSQL and a Redis of its own.

use turnhall_testkit::{Postgres, Redis, form_cluster};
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
        let mut cluster = Self { processes, stores: Some((postgres, redis)), ..Self::default() };
        cluster.connect_processes();
        cluster
    }

    pub fn connect_processes(&mut self) {
        let (database_url, redis_url) = (self.postgres().url(), self.redis().url());
        form_cluster(self.processes.iter_mut().map(|process| &mut **process), &database_url, &redis_url);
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
