//! A [`Deployment`] as a cluster: a process for each replica of each role, on a PostgreSQL and a Redis of its own.

use turnhall_runtime::auth::{Secret, Signer};
use turnhall_testkit::{Postgres, Redis};

use super::{Deployment, Process};

pub const ROLES: [&str; 6] = ["gateway", "accounts", "matchmaking", "game-engine", "ai-worker", "tournament"];
pub const SERVICE_KEY: &str = "the-service-key-of-a-test-cluster-01";
pub const SIGNING_KEY: &str = "the-signing-key-of-a-test-cluster-01";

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

    /// Gives each process what its role needs and no more: only accounts can sign a token.
    pub fn connect_processes(&mut self) {
        let public_key = Signer::new(&Secret::new(SIGNING_KEY).unwrap()).public_key();
        let (database_url, redis_url) = (self.postgres().url(), self.redis().url());
        let urls = |role| self.replicas(role).map(Process::url).collect::<Vec<_>>().join(",");
        let services: Vec<_> = ROLES[1..].iter().map(|role| (format!("{role}-url"), urls(role))).collect();
        for process in &mut self.processes {
            process.set("roles", process.role);
            process.set("service-key", SERVICE_KEY);
            match process.role {
                "accounts" => process.set("token-signing-key", SIGNING_KEY),
                _ => process.set("token-public-keys", &public_key),
            }
            if !matches!(process.role, "gateway" | "ai-worker") {
                process.set("database-url", &database_url);
            }
            process.set("redis-url", &redis_url);
            services.iter().for_each(|(flag, urls)| process.set(flag, urls));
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
