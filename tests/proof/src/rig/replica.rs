use std::net::SocketAddr;

use tokio::sync::{Mutex, MutexGuard};
use tokio::task::block_in_place;
use turnhall_testkit::{Proxy, Server};

use super::{Setup, Stores};

/// One Turnhall process, and in a breakable rig the proxies that its connections pass.
pub struct Replica {
    pub name: String,
    /// Empty for a server that runs alone.
    pub role: &'static str,
    /// Its own port, behind any proxy.
    pub address: SocketAddr,
    pub server: Mutex<Server>,
    pub front: Option<Proxy>,
    pub to_postgres: Option<Proxy>,
    pub to_redis: Option<Proxy>,
    index: usize,
}

impl Replica {
    pub(super) async fn new(setup: &Setup, role: &'static str, index: usize) -> Self {
        let server = Server::new(&setup.program, role, &setup.flags);
        let name = if role.is_empty() { "server".to_owned() } else { format!("{role}-{index}") };
        let address = server.address();
        let front = if setup.breakable { Some(Proxy::to(address).await) } else { None };
        Self { name, role, address, server: Mutex::new(server), front, to_postgres: None, to_redis: None, index }
    }

    /// Tells it of the stores, and of the `urls` of each service.
    pub(super) async fn connect(&mut self, stores: &Stores, urls: impl Fn(&str) -> String) {
        let server = self.server.get_mut();
        match stores {
            Stores::Embedded(disk) => server.set("data-dir", disk.path().join("data").display()),
            Stores::Plain(postgres, redis) => server.join_cluster(&postgres.url(), &redis.url(), urls),
            Stores::Redundant(stores) => {
                let (primary, master) = (stores.postgres.primary(), block_in_place(|| stores.redis.master()));
                let (to_postgres, to_redis) =
                    (Proxy::to(stores.postgres_entrance()).await, Proxy::to(master.address()).await);
                // Both ways of surviving a failover are tried: asking the Sentinel, and an address that moves.
                let asks_sentinel = self.index == 0;
                let redis_url = if asks_sentinel { stores.redis.url() } else { master.url_through(to_redis.address()) };
                server.join_cluster(&primary.url_through(to_postgres.address()), &redis_url, urls);
                self.to_postgres = server.has_database().then_some(to_postgres);
                self.to_redis = (!asks_sentinel).then_some(to_redis);
            }
        }
    }

    /// Where its callers reach it.
    pub fn entrance(&self) -> SocketAddr {
        self.front.as_ref().map_or(self.address, Proxy::address)
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.entrance())
    }

    /// The process, to break it. Panics if it has died already, which a restart would hide.
    pub async fn seize(&self) -> MutexGuard<'_, Server> {
        let mut server = self.server.lock().await;
        assert_eq!(server.exit_status(), None, "{} ended unasked", self.name);
        server
    }
}
