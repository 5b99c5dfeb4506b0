//! Faults that break nothing, but would cost players time.

use std::ops::Range;
use std::time::Duration;

use rustix::process::Signal;
use tokio::task::block_in_place;
use tokio::time::{Instant, sleep};

use super::Injection;
use super::kind::Role;
use super::stores::redundant;
use crate::rig::Stores;

/// These are in milliseconds. A stop is longer than the checker lets a move be overcharged, and the time between
/// two is enough for a pulse.
const STOP: Range<u64> = 1100..1500;
const BETWEEN_STOPS: Range<u64> = 30..90;
/// As libfaketime writes them.
const JUMPS: [&str; 4] = ["+1d", "-1d", "+90", "-90"];
const TABLES: [&str; 3] = ["games", "game_events", "game_outbox"];
/// `CREATE INDEX` takes the first, and `ALTER TABLE` the second.
const LOCK_MODES: [&str; 2] = ["SHARE", "ACCESS EXCLUSIVE"];

impl Injection {
    pub(super) async fn stop_briefly(&mut self, role: Role) {
        let (rig, mut servers) = (self.rig.clone(), Vec::new());
        // In the rig's order, as for an outage.
        for replica in rig.replicas.iter().filter(|replica| role.is_empty() || replica.role == role) {
            servers.push(replica.seize().await);
        }
        let end = Instant::now() + self.length;
        while Instant::now() < end {
            for (signal, length) in [(Signal::STOP, STOP), (Signal::CONT, BETWEEN_STOPS)] {
                servers.iter().for_each(|server| server.signal(signal));
                sleep(Duration::from_millis(self.dice.u64(length))).await;
            }
        }
    }

    /// The first jump begins with a restart, under libfaketime.
    pub(super) async fn jump_clock(&mut self) {
        let (rig, jump) = (self.rig.clone(), self.dice.choice(JUMPS).unwrap());
        self.detail = jump.to_owned();
        let (clock, _turn) = if let Stores::Embedded(_) = rig.stores {
            let mut server = rig.replicas[0].seize().await;
            if !server.wall_clock().is_set() {
                server.terminate().await;
                server.wall_clock().set("+0");
                server.restart().await;
            }
            (server.wall_clock(), None)
        } else {
            let stores = redundant(&rig);
            let (turn, primary) = (stores.postgres_turn.lock().await, stores.postgres.primary());
            if !primary.wall_clock().is_set() {
                block_in_place(|| primary.shut_down());
                primary.wall_clock().set("+0");
                block_in_place(|| primary.resume());
            }
            (primary.wall_clock(), Some(turn))
        };
        clock.set(jump);
        self.last().await;
        clock.set("+0");
        // So that no process of the next round starts on the wrong time.
        sleep(Duration::from_secs(2)).await;
    }

    pub(super) async fn lock_table(&mut self) {
        let stores = redundant(&self.rig);
        let _turn = stores.postgres_turn.lock().await;
        let (table, mode) = (self.dice.choice(TABLES).unwrap(), self.dice.choice(LOCK_MODES).unwrap());
        self.detail = format!("{table}, {mode}");
        let seconds = self.length.as_secs_f64();
        let script = format!("BEGIN; LOCK TABLE {table} IN {mode} MODE; SELECT pg_sleep({seconds}); ROLLBACK");
        block_in_place(|| stores.postgres.primary().sql(&script));
    }
}
