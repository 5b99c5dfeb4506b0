//! A deployment of real processes on loopback, which ends with its [`Rig`].

#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod disk;
mod replica;
mod stores;

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

pub use disk::{Disk, enter_mount_namespace};
pub use replica::Replica;
pub use stores::{Redundant, Stores};
use tokio::task::block_in_place;
use turnhall_testkit::{Postgres, ROLES, Redis};

const REPLICAS: usize = 2;
const FOLLOWING_PAUSE: Duration = Duration::from_secs(3);

/// What to deploy.
#[derive(Clone)]
pub struct Setup {
    pub program: PathBuf,
    /// Two replicas of each role, in place of one server.
    pub cluster: bool,
    /// Puts PgBouncer in front of each PostgreSQL server of a breakable cluster.
    pub pooler: bool,
    /// For every process, separated by spaces.
    pub flags: String,
    /// Puts a proxy in each connection, and gives PostgreSQL a standby and Redis a Sentinel.
    pub breakable: bool,
    /// Keeps a breakable rig's databases on file systems of their own. See [`enter_mount_namespace`].
    pub own_disks: bool,
}

pub struct Rig {
    /// Gateways first.
    pub replicas: Vec<Replica>,
    pub stores: Stores,
}

impl Rig {
    /// Returns once every process is ready.
    pub async fn start(setup: &Setup) -> Arc<Self> {
        let mut rig = Self { replicas: Vec::new(), stores: block_in_place(|| Stores::start(setup)) };
        let (roles, replicas) = if setup.cluster { (&ROLES[..], REPLICAS) } else { (&[""][..], 1) };
        for role in roles {
            for index in 0..replicas {
                rig.replicas.push(Replica::new(setup, role, index).await);
            }
        }
        let urls = |role| rig.of_role(role).map(Replica::url).collect::<Vec<_>>().join(",");
        let services = BTreeMap::from(ROLES.map(|role| (role, urls(role))));
        for replica in &mut rig.replicas {
            replica.connect(&rig.stores, |role| services[role].clone()).await;
            replica.server.get_mut().spawn();
        }
        for replica in &mut rig.replicas {
            replica.server.get_mut().await_ready().await;
        }

        let rig = Arc::new(rig);
        let followed = Arc::downgrade(&rig);
        // The Sentinel may also move the master unasked, on a machine that stalls.
        tokio::spawn(async move {
            while followed.upgrade().map(|rig| rig.follow_redis()).is_some() {
                tokio::time::sleep(FOLLOWING_PAUSE).await;
            }
        });
        rig
    }

    /// A server that runs alone has every role.
    pub fn of_role(&self, role: &str) -> impl Iterator<Item = &Replica> {
        self.replicas.iter().filter(move |replica| replica.role == role || replica.role.is_empty())
    }

    /// Where clients reach the gateways.
    pub fn addresses(&self) -> Vec<SocketAddr> {
        self.of_role("gateway").map(Replica::entrance).collect()
    }

    pub fn postgres(&self) -> Option<&Postgres> {
        self.stores.postgres()
    }

    pub fn redis(&self) -> Option<&Redis> {
        self.stores.redis()
    }

    /// Points the proxies at the master that the Sentinel names now.
    pub fn follow_redis(&self) {
        if let Stores::Redundant(stores) = &self.stores {
            let master = block_in_place(|| stores.redis.master().address());
            self.replicas.iter().flat_map(|replica| &replica.to_redis).for_each(|proxy| proxy.redirect(master));
        }
    }

    /// Each process that has ended or panicked. Call it while no fault is in force.
    pub async fn casualties(&self) -> Vec<String> {
        let mut found = self.stores.casualties();
        for replica in &self.replicas {
            let mut server = replica.server.lock().await;
            found.extend(server.exit_status().map(|status| format!("{} ended with {status}", replica.name)));
            let log = server.log();
            let panic = log.lines().find(|line| line.contains("panicked"));
            found.extend(panic.map(|line| format!("{} logged: {line}", replica.name)));
        }
        found
    }

    /// Copies every process's log into `folder`.
    pub async fn keep_logs(&self, folder: &Path) -> std::io::Result<()> {
        let mut logs = self.stores.logs();
        for replica in &self.replicas {
            logs.push((replica.name.clone(), replica.server.lock().await.log()));
        }
        std::fs::create_dir_all(folder)?;
        logs.into_iter().try_for_each(|(name, log)| std::fs::write(folder.join(format!("{name}.log")), log))
    }
}
