use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::Postgres;
use crate::wait::block_until;

/// The log is kept for a standby that is being copied, or whose primary has restarted.
const SETTINGS: &str = "synchronous_standby_names = '*'\nwal_keep_size = 64MB\nwal_retrieve_retry_interval = 100ms\n\
                        max_connections = 400";

/// A PostgreSQL primary, which acknowledges no commit before its standby has it.
pub struct WithStandby {
    servers: [Postgres; 2],
    primary: AtomicUsize,
}

impl WithStandby {
    /// Each server keeps its data under its own one of `parents`.
    pub fn start_in(parents: [&Path; 2]) -> Self {
        let servers = [Postgres::create(parents[0]), Postgres::without_data(parents[1])];
        let pair = Self { servers, primary: 0.into() };
        pair.primary().configure(SETTINGS);
        pair.primary().resume();
        pair.replace_standby();
        pair
    }

    pub fn servers(&self) -> &[Postgres; 2] {
        &self.servers
    }

    pub fn primary(&self) -> &Postgres {
        &self.servers[self.primary.load(Relaxed)]
    }

    pub fn standby(&self) -> &Postgres {
        &self.servers[1 - self.primary.load(Relaxed)]
    }

    /// Makes the standby the primary, after the old one has crashed. Commits wait for [`Self::replace_standby`].
    pub fn promote_standby(&self) {
        assert!(!self.primary().is_running(), "two primaries would diverge");
        assert_eq!(self.standby().sql("SELECT pg_promote()"), "t");
        self.primary.fetch_xor(1, Relaxed);
    }

    /// Builds the standby anew from the primary.
    pub fn replace_standby(&self) {
        self.standby().follow(self.primary());
        self.await_standby();
    }

    /// A primary that has restarted shows commits which its standby may lack, until that has caught up.
    pub fn await_standby(&self) {
        let in_step = "SELECT count(*) FROM pg_stat_replication WHERE state = 'streaming' AND sync_state = 'sync'";
        block_until("the standby to catch up", || self.primary().sql(in_step) == "1");
    }
}
