use std::net::SocketAddr;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rustix::process::Signal;
use turnhall_sdk::Client;
use turnhall_testkit::{Postgres, Redis, shared_flags};

use super::{Player, Process, Transport, Wire};

/// A running Turnhall: one process, or with `TURNHALL_TEST_MODE=cluster` two for each role.
#[derive(Default)]
pub struct Deployment {
    /// Gateways first, so that they are the first to be killed.
    pub processes: Vec<Process>,
    pub(super) stores: Option<(Postgres, Redis)>,
    /// The gateways of a cluster that this test did not start.
    pub(super) shared_gateways: Vec<SocketAddr>,
    pub(super) connections: AtomicUsize,
}

impl Deployment {
    /// For a test that stops no process, and that other tests' players cannot disturb. So it takes no name or queue that
    /// another might, and does not read lists of everyone's games. Under `with-cluster`, all such tests use that cluster.
    pub async fn shared() -> Self {
        let Ok(gateways) = std::env::var("TURNHALL_TEST_GATEWAYS") else {
            return Self::with_flags(&shared_flags()).await;
        };
        Self { shared_gateways: gateways.split(',').map(|it| it.parse().unwrap()).collect(), ..Self::default() }
    }

    /// With processes and data of its own.
    pub async fn start() -> Self {
        Self::with_flags("").await
    }

    /// `flags` are added to every `serve`, and are separated by spaces.
    pub async fn with_flags(flags: &str) -> Self {
        Self::with_variables(flags, &[]).await
    }

    /// The same, with these variables for every process.
    pub async fn with_variables(flags: &str, variables: &[(&str, &str)]) -> Self {
        let mut deployment = match std::env::var("TURNHALL_TEST_MODE").unwrap_or_default().as_str() {
            "cluster" => Self::plan(2, flags),
            "" | "embedded" => Self::plan_alone(flags),
            other => panic!("TURNHALL_TEST_MODE is `embedded` or `cluster`, and not {other:?}"),
        };
        for process in &mut deployment.processes {
            variables.iter().for_each(|(name, value)| process.set_variable(name, value));
        }
        deployment.restart().await;
        deployment
    }

    pub fn is_cluster(&self) -> bool {
        self.stores.is_some() || !self.shared_gateways.is_empty()
    }

    fn plan_alone(flags: &str) -> Self {
        Self { processes: vec![Process::new("", flags)], ..Self::default() }
    }

    /// One process, whatever `TURNHALL_TEST_MODE` says.
    pub async fn alone(flags: &str) -> Self {
        let mut alone = Self::plan_alone(flags);
        alone.restart().await;
        alone
    }

    /// The first gateway's address, which a restart keeps.
    pub fn address(&self) -> SocketAddr {
        self.addresses()[0]
    }

    /// Every gateway's address.
    pub fn addresses(&self) -> Vec<SocketAddr> {
        let own = self.processes.iter().filter(|process| matches!(process.role, "" | "gateway"));
        own.map(|process| process.address()).chain(self.shared_gateways.iter().copied()).collect()
    }

    /// Each new connection prefers the next gateway.
    fn addresses_in_turn(&self) -> Vec<SocketAddr> {
        let mut addresses = self.addresses();
        let turn = self.connections.fetch_add(1, Relaxed) % addresses.len();
        addresses.rotate_left(turn);
        addresses
    }

    /// A new connection, with nobody signed in.
    pub async fn client(&self) -> Client {
        Client::connect_any(self.addresses_in_turn()).await.unwrap()
    }

    pub async fn guest(&self) -> Player {
        Player::sign_in(self.client().await).await
    }

    pub async fn guests(&self, count: usize) -> Vec<Player> {
        futures_util::future::join_all((0..count).map(|_| self.guest())).await
    }

    pub fn wire(&self, transport: Transport) -> Wire {
        Wire::new(transport, self.addresses_in_turn()[0])
    }

    /// `kill -9`, for every Turnhall process. A cluster's stores go on.
    pub fn kill(&mut self) {
        assert!(self.shared_gateways.is_empty(), "a test that kills processes needs its own");
        self.processes.iter().for_each(|process| process.signal(Signal::KILL));
        self.processes.iter_mut().for_each(|process| process.kill());
    }

    /// Sends SIGTERM to every process, and waits for clean exits.
    pub async fn terminate(&mut self) {
        self.processes.iter().for_each(|process| process.signal(Signal::TERM));
        for process in &mut self.processes {
            process.await_clean_exit().await;
        }
    }

    /// Kills whatever still runs, starts again on the same ports and data, and waits until all is ready.
    pub async fn restart(&mut self) {
        self.spawn();
        self.await_ready().await;
    }

    /// Like [`Self::restart`], without the wait.
    pub fn spawn(&mut self) {
        self.kill();
        self.processes.iter_mut().for_each(|process| process.spawn());
    }

    pub async fn await_ready(&mut self) {
        for process in &mut self.processes {
            process.await_ready().await;
        }
    }
}
