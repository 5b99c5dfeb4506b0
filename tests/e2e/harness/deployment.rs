use std::fs::File;
use std::net::SocketAddr;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;
use turnhall_sdk::Client;
use turnhall_testkit::{Port, eventually};

use super::{Player, Transport, Wire, http};

const LOG_LINES_SHOWN: usize = 100;

/// A running Turnhall with data of its own. Dropping it kills it, and shows its log if the test is failing.
pub struct Deployment {
    process: Option<Child>,
    flags: Vec<String>,
    port: Port,
    folder: TempDir,
}

impl Deployment {
    pub async fn start() -> Self {
        Self::with_flags("").await
    }

    /// `flags` are added to `serve`, and are separated by spaces.
    pub async fn with_flags(flags: &str) -> Self {
        let flags = flags.split_whitespace().map(str::to_owned).collect();
        let mut deployment = Self { process: None, flags, port: Port::reserve(), folder: TempDir::new().unwrap() };
        deployment.restart().await;
        deployment
    }

    /// A gateway's address, which a restart keeps.
    pub fn address(&self) -> SocketAddr {
        self.port.address()
    }

    /// Every gateway's address.
    pub fn addresses(&self) -> Vec<SocketAddr> {
        vec![self.address()]
    }

    /// A new connection, with nobody signed in.
    pub async fn client(&self) -> Client {
        Client::connect_any(self.addresses()).await.unwrap()
    }

    pub async fn guest(&self) -> Player {
        Player::sign_in(self.client().await).await
    }

    pub async fn guests(&self, count: usize) -> Vec<Player> {
        futures_util::future::join_all((0..count).map(|_| self.guest())).await
    }

    pub fn wire(&self, transport: Transport) -> Wire {
        Wire::new(transport, self.address())
    }

    /// `kill -9`.
    pub fn kill(&mut self) {
        if let Some(mut process) = self.process.take() {
            let _ = process.kill();
            let _ = process.wait();
        }
    }

    /// Sends SIGTERM, and waits for a clean exit.
    pub async fn terminate(&mut self) {
        let process = self.process.as_mut().expect("a running server");
        kill_process(Pid::from_child(process), Signal::TERM).unwrap();
        let status = eventually("the server to exit", async || process.try_wait().unwrap()).await;
        assert!(status.success(), "the server ended with {status}");
        self.process = None;
    }

    /// Kills whatever still runs, starts again on the same port and data, and waits until it is ready.
    pub async fn restart(&mut self) {
        self.kill();
        let log = File::options().create(true).append(true).open(self.folder.path().join("log")).unwrap();
        let mut command = server_command(self.address(), &self.folder.path().join("data"));
        command.args(&self.flags).stdout(log.try_clone().unwrap()).stderr(log);
        let readiness = format!("http://{}/readyz", self.address());
        let process = self.process.insert(command.spawn().unwrap());
        eventually("the server to be ready", async || {
            assert_eq!(process.try_wait().unwrap(), None, "the server exited");
            http().get(&readiness).send().await.ok()?.error_for_status().ok()
        })
        .await;
    }
}

impl Drop for Deployment {
    fn drop(&mut self) {
        self.kill();
        if std::thread::panicking() {
            let log = std::fs::read_to_string(self.folder.path().join("log")).unwrap_or_default();
            let lines: Vec<_> = log.lines().collect();
            eprintln!("The server's log:\n{}", lines[lines.len().saturating_sub(LOG_LINES_SHOWN)..].join("\n"));
        }
    }
}

/// `serve`, untouched by any `TURNHALL_*` setting of whoever runs the tests.
pub fn server_command(address: SocketAddr, data_dir: &std::path::Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_test-server"));
    command.env_clear().envs(std::env::vars_os().filter(|(name, _)| !name.to_string_lossy().starts_with("TURNHALL_")));
    command.args(["serve", "--listen", &address.to_string(), "--data-dir"]).arg(data_dir).stdin(Stdio::null());
    command
}
