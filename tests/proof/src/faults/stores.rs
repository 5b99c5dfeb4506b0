//! Faults of Redis, of PostgreSQL and of the disk.

use std::time::Duration;

use tokio::task::block_in_place;
use turnhall_testkit::Redis;

use super::Injection;
use super::kind::{PostgresFault, RedisFault};
use crate::rig::{Disk, Redundant, Rig, Stores};

/// How long a database may go on in the room that its files have already.
const LONGEST_RESERVE: Duration = Duration::from_secs(15);

pub(super) fn redundant(rig: &Rig) -> &Redundant {
    let Stores::Redundant(stores) = &rig.stores else { panic!("only a breakable cluster has this fault") };
    stores
}

impl Injection {
    pub(super) async fn break_redis(&mut self, fault: RedisFault) {
        let Redundant { redis, redis_turn, .. } = redundant(&self.rig);
        let _turn = redis_turn.lock().await;
        block_in_place(|| match fault {
            RedisFault::Killed => redis.servers().iter().for_each(Redis::stop),
            RedisFault::Paused => redis.master().pause(),
            RedisFault::Wiped => drop(redis.master().command(&["FLUSHALL"])),
            RedisFault::FailedOver => redis.kill_master(),
            RedisFault::SwitchedOver => redis.fail_over(),
        });
        self.rig.follow_redis();
        self.last().await;
        redis.servers().iter().filter(|server| server.is_running()).for_each(Redis::unpause);
        block_in_place(|| redis.mend());
    }

    pub(super) async fn break_postgres(&mut self, fault: PostgresFault) {
        let Redundant { postgres, postgres_turn, .. } = redundant(&self.rig);
        let _turn = postgres_turn.lock().await;
        block_in_place(|| match fault {
            PostgresFault::Crashed => postgres.primary().crash(),
            PostgresFault::Restarted => postgres.primary().shut_down(),
            PostgresFault::FailedOver => {
                postgres.await_standby();
                postgres.primary().crash();
            }
        });
        self.last().await;
        if fault != PostgresFault::FailedOver {
            return block_in_place(|| postgres.primary().resume());
        }
        block_in_place(|| postgres.promote_standby());
        let proxies = self.rig.replicas.iter().flat_map(|replica| &replica.to_postgres);
        proxies.for_each(|proxy| proxy.redirect(redundant(&self.rig).postgres_entrance()));
        block_in_place(|| postgres.replace_standby());
    }

    pub(super) async fn fill_disk(&mut self) {
        let rig = self.rig.clone();
        if let Stores::Embedded(disk) = &rig.stores {
            let mut server = rig.replicas[0].seize().await;
            self.last_while_full(disk).await;
            let dies = self.dice.bool();
            if dies {
                self.detail += ", and the server was killed";
                server.kill();
            }
            block_in_place(|| disk.make_room());
            if dies {
                server.restart().await;
            }
            return;
        }
        let stores = redundant(&rig);
        let _turn = stores.postgres_turn.lock().await;
        let (primary, disk) = (stores.postgres.primary(), stores.disk_of_primary());
        self.last_while_full(disk).await;
        block_in_place(|| disk.make_room());
        // With no room for its log, PostgreSQL stops.
        block_in_place(|| primary.await_recovery_or_end());
        if !primary.is_running() {
            self.detail += ", and PostgreSQL stopped";
            block_in_place(|| primary.resume());
        }
    }

    /// Its time runs from the first call that fails.
    async fn last_while_full(&mut self, disk: &Disk) {
        block_in_place(|| disk.fill());
        let failed = self.workload.progress().failed_calls;
        let was_felt = super::reaches(&self.workload, LONGEST_RESERVE, |progress| progress.failed_calls > failed).await;
        self.detail = if was_felt { "calls failed" } else { "no call failed" }.to_owned();
        self.last().await;
    }
}
