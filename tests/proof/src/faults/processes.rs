//! Faults of Turnhall's own processes.

use rustix::process::Signal;
use tokio::task::block_in_place;

use super::Injection;
use super::kind::{Cause, Role};
use crate::rig::{Replica, Rig};

/// As libfaketime writes them. A bare number is seconds.
const CLOCK_ERRORS: [&str; 8] = ["+5", "-5", "+90", "-90", "+1h", "-1h", "+400d", "-400d"];

impl Injection {
    pub(super) async fn kill(&mut self, role: Role) {
        let rig = self.rig.clone();
        let mut server = self.choose(&rig, role).seize().await;
        server.kill();
        self.last().await;
        server.restart().await;
    }

    pub(super) async fn pause(&mut self, role: Role) {
        let rig = self.rig.clone();
        let server = self.choose(&rig, role).seize().await;
        server.signal(Signal::STOP);
        self.last().await;
        server.signal(Signal::CONT);
    }

    pub(super) async fn restart_in_turn(&mut self, role: Role) {
        for replica in self.rig.of_role(role) {
            let mut server = replica.seize().await;
            server.terminate().await;
            server.restart().await;
        }
    }

    /// A process reads the system's clock as it starts, so it is started again with each clock.
    pub(super) async fn set_clock_wrong(&mut self, role: Role) {
        let rig = self.rig.clone();
        let mut server = self.choose(&rig, role).seize().await;
        let error = self.dice.choice(CLOCK_ERRORS).unwrap();
        self.detail += &format!(", {error}");
        server.set_clock_error(Some(error));
        server.restart().await;
        self.last().await;
        server.set_clock_error(None);
        server.terminate().await;
        server.restart().await;
    }

    pub(super) async fn cause_outage(&mut self, cause: Cause) {
        let rig = self.rig.clone();
        let (Cause::Killed(role) | Cause::Paused(role)) = cause else {
            let stores = super::stores::redundant(&rig);
            let _turn = stores.postgres_turn.lock().await;
            block_in_place(|| stores.postgres.primary().crash());
            self.last_as_outage().await;
            return block_in_place(|| stores.postgres.primary().resume());
        };
        // Always in the rig's order, so that two outages cannot wait for each other.
        let mut servers = Vec::new();
        for replica in rig.replicas.iter().filter(|replica| role.is_empty() || replica.role == role) {
            servers.push(replica.seize().await);
        }
        if cause == Cause::Paused(role) {
            servers.iter().for_each(|server| server.signal(Signal::STOP));
            self.last_as_outage().await;
            return servers.iter().for_each(|server| server.signal(Signal::CONT));
        }
        servers.iter().for_each(|server| server.signal(Signal::KILL));
        servers.iter_mut().for_each(|server| server.kill());
        self.last_as_outage().await;
        servers.iter_mut().for_each(|server| server.spawn());
        for server in &mut servers {
            server.await_ready().await;
        }
    }

    fn choose<'a>(&mut self, rig: &'a Rig, role: Role) -> &'a Replica {
        let replica = self.dice.choice(rig.of_role(role).collect::<Vec<_>>()).unwrap();
        self.detail.clone_from(&replica.name);
        replica
    }
}
