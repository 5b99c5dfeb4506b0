use crate::wait::block_until;
use crate::{Redis, RedisOptions};

const MASTER_NAME: &str = "turnhall";

/// A Redis master and its replica, watched by one Sentinel that needs no other's vote.
pub struct Sentinels {
    sentinel: Redis,
    servers: [Redis; 2],
    options: RedisOptions,
}

impl Sentinels {
    pub fn start() -> Self {
        Self::start_with(RedisOptions::default())
    }

    /// The options hold for the Sentinel too.
    pub fn start_with(options: RedisOptions) -> Self {
        let servers = [(); 2].map(|()| Redis::start_with(options.clone()));
        let port = servers[0].address().port().to_string();
        servers[1].command(&["REPLICAOF", "127.0.0.1", &port]);
        // Or the Sentinel would learn of the replica only at its next look, ten seconds later.
        block_until("the replica to join", || servers[0].command(&["INFO", "replication"]).contains("state=online"));

        let mut settings = format!(
            "sentinel monitor {MASTER_NAME} 127.0.0.1 {port} 1\nsentinel down-after-milliseconds {MASTER_NAME} 2000\n\
             sentinel failover-timeout {MASTER_NAME} 3000\n"
        );
        settings.extend(options.password.map(|password| format!("sentinel auth-pass {MASTER_NAME} {password:?}")));
        let set = Self { sentinel: Redis::launch(options.clone(), &["--sentinel"], &settings), servers, options };
        set.await_replica();
        set
    }

    pub fn url(&self) -> String {
        let (scheme, credentials) = (self.options.scheme(), self.options.credentials());
        let query = self.options.password.map(|password| format!("?sentinel_password={password}")).unwrap_or_default();
        format!("{scheme}+sentinel://{credentials}{}/{MASTER_NAME}{query}", self.sentinel.address())
    }

    pub fn sentinel(&self) -> &Redis {
        &self.sentinel
    }

    pub fn servers(&self) -> &[Redis; 2] {
        &self.servers
    }

    /// Starts each server that is not running, and makes the other the replica of the one that is named master.
    pub fn mend(&self) {
        self.servers.iter().filter(|server| !server.is_running()).for_each(Redis::resume);
        let master = self.master().address();
        let port = master.port().to_string();
        for server in &self.servers {
            let [host, port] = if server.address() == master { ["NO", "ONE"] } else { ["127.0.0.1", &port] };
            server.command(&["REPLICAOF", host, port]);
        }
    }

    /// The server that the Sentinel names now.
    pub fn master(&self) -> &Redis {
        let named = self.sentinel.command(&["SENTINEL", "GET-MASTER-ADDR-BY-NAME", MASTER_NAME]).replace('\n', ":");
        self.servers.iter().find(|server| server.address().to_string() == named).expect("a known master")
    }

    /// Promotes the replica while the master is alive. For about ten seconds the old master still takes writes.
    pub fn fail_over(&self) {
        self.replace_master(|_| drop(self.sentinel.command(&["SENTINEL", "FAILOVER", MASTER_NAME])));
    }

    /// Kills the master, and waits until the Sentinel has promoted the replica.
    pub fn kill_master(&self) {
        self.replace_master(Redis::stop);
    }

    fn replace_master(&self, cause: impl FnOnce(&Redis)) {
        self.await_replica();
        let old = self.master();
        cause(old);
        block_until("a new master", || self.master().address() != old.address());
    }

    fn await_replica(&self) {
        block_until("a replica that can be promoted", || {
            let replicas = self.sentinel.command(&["SENTINEL", "REPLICAS", MASTER_NAME]);
            replicas.contains("flags\nslave\n") && replicas.contains("master-link-status\nok")
        });
    }
}
