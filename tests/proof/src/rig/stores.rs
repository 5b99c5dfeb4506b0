use std::net::SocketAddr;

use tokio::sync::Mutex;
use tokio::task::block_in_place;
use turnhall_testkit::{PgBouncer, Postgres, Redis, Sentinels, WithStandby};

use super::{Disk, Setup};

/// By default PgBouncer waits 15 s before it tries a server again, which would only lengthen each fault.
const POOLER_SETTINGS: &str = "pool_mode = transaction\nmax_client_conn = 400\nserver_login_retry = 1\n\
                               log_connections = 0\nlog_disconnections = 0";

pub enum Stores {
    /// Holds the data folder of a server that runs alone.
    Embedded(Disk),
    Plain(Box<Postgres>, Box<Redis>),
    Redundant(Box<Redundant>),
}

/// Stores that can fail over.
pub struct Redundant {
    pub postgres: WithStandby,
    /// One for each PostgreSQL server, or none.
    poolers: Vec<PgBouncer>,
    pub redis: Sentinels,
    /// Held by the one fault that is at work on that store.
    pub postgres_turn: Mutex<()>,
    pub redis_turn: Mutex<()>,
    /// Last, so that they outlast the servers on them.
    disks: [Disk; 2],
}

impl Redundant {
    /// Where the services reach the primary.
    pub fn postgres_entrance(&self) -> SocketAddr {
        let primary = self.postgres.primary().address();
        let pooler = self.postgres.servers().iter().zip(&self.poolers).find(|(server, _)| server.address() == primary);
        pooler.map_or(primary, |(_, pooler)| pooler.address())
    }

    pub fn disk_of_primary(&self) -> &Disk {
        &self.disks[usize::from(self.postgres.primary().folder().starts_with(self.disks[1].path()))]
    }
}

impl Stores {
    pub(super) fn start(setup: &Setup) -> Self {
        let disk = || if setup.breakable && setup.own_disks { Disk::mount() } else { Disk::shared() };
        match (setup.cluster, setup.breakable) {
            (false, _) => Self::Embedded(disk()),
            (true, false) => Self::Plain(Postgres::start().into(), Redis::start().into()),
            (true, true) => {
                let disks = [disk(), disk()];
                let (postgres, redis) = (WithStandby::start_in(disks.each_ref().map(Disk::path)), Sentinels::start());
                let pooled = postgres.servers().iter().filter(|_| setup.pooler);
                let poolers = pooled.map(|server| PgBouncer::current(server, POOLER_SETTINGS)).collect();
                let (postgres_turn, redis_turn) = Default::default();
                Self::Redundant(Redundant { postgres, poolers, redis, postgres_turn, redis_turn, disks }.into())
            }
        }
    }

    pub(super) fn postgres(&self) -> Option<&Postgres> {
        match self {
            Self::Embedded(_) => None,
            Self::Plain(postgres, _) => Some(postgres),
            Self::Redundant(stores) => Some(stores.postgres.primary()),
        }
    }

    pub(super) fn redis(&self) -> Option<&Redis> {
        match self {
            Self::Embedded(_) => None,
            Self::Plain(_, redis) => Some(redis),
            Self::Redundant(stores) => Some(block_in_place(|| stores.redis.master())),
        }
    }

    pub(super) fn casualties(&self) -> Vec<String> {
        let (postgres, redis) = self.servers();
        let postgres = postgres.iter().filter(|server| !server.is_running()).map(|_| "a PostgreSQL server ended");
        let redis = redis.iter().filter(|server| !server.is_running()).map(|_| "a Redis server ended");
        postgres.chain(redis).map(str::to_owned).collect()
    }

    /// Each server's name and log.
    pub(super) fn logs(&self) -> Vec<(String, String)> {
        let (postgres, redis) = self.servers();
        let postgres = postgres.iter().enumerate().map(|(index, server)| (format!("postgres-{index}"), server.log()));
        let redis = redis.iter().enumerate().map(|(index, server)| (format!("redis-{index}"), server.log()));
        let poolers = if let Self::Redundant(stores) = self { &stores.poolers[..] } else { &[] };
        let poolers = poolers.iter().enumerate().map(|(index, pooler)| (format!("pgbouncer-{index}"), pooler.log()));
        postgres.chain(poolers).chain(redis).collect()
    }

    fn servers(&self) -> (Vec<&Postgres>, Vec<&Redis>) {
        match self {
            Self::Embedded(_) => Default::default(),
            Self::Plain(postgres, redis) => (vec![postgres], vec![redis]),
            Self::Redundant(stores) => (
                stores.postgres.servers().iter().collect(),
                stores.redis.servers().iter().chain([stores.redis.sentinel()]).collect(),
            ),
        }
    }
}
