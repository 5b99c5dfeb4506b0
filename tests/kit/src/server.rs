use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::Duration;

use rustix::process::Signal;
use tempfile::TempDir;
use turnhall_runtime::auth::{Secret, Signer};

use crate::process::Process;
use crate::wait::Waiting;
use crate::wall_clock::fake_time;
use crate::{Port, WallClock, until};

pub const ROLES: [&str; 6] = ["gateway", "accounts", "matchmaking", "game-engine", "ai-worker", "tournament"];
/// It begins like a flag, as one random key in 64 does.
pub const ADMIN_KEY: &str = "-the-admin-key-of-a-test-deployment";
pub const SERVICE_KEY: &str = "the-service-key-of-a-test-cluster-01";
pub const SIGNING_KEY: &str = "the-signing-key-of-a-test-cluster-01";
const LOG_LINES_SHOWN: usize = 30;
const READINESS_TIMEOUT: Duration = Duration::from_secs(10);

/// One `turnhall serve`, which keeps its port, folder and log through restarts. Dropping it kills it, and shows the end
/// of its log if the test is failing.
pub struct Server {
    /// Empty for a server that runs alone.
    pub role: &'static str,
    program: PathBuf,
    flags: Vec<String>,
    variables: BTreeMap<String, String>,
    clock_error: Option<&'static str>,
    process: Option<Process>,
    port: Port,
    folder: TempDir,
}

impl Server {
    /// Not yet started. `flags` are separated by spaces, and outrank [`Self::set`].
    pub fn new(program: &Path, role: &'static str, flags: &str) -> Self {
        let flags = flags.split_whitespace().map(str::to_owned).collect();
        let (port, folder) = (Port::reserve(), TempDir::new().unwrap());
        // One test may be hundreds of players, all on one address.
        let variables = BTreeMap::from([(variable_of("rate-limits"), "off".to_owned())]);
        Self { role, program: program.to_owned(), flags, variables, clock_error: None, process: None, port, folder }
    }

    /// Gives it what its role needs and no more: only accounts can sign a token. `urls` says where a service runs.
    pub fn join_cluster(&mut self, database_url: &str, redis_url: &str, urls: impl Fn(&str) -> String) {
        self.set("roles", self.role);
        self.set("service-key", SERVICE_KEY);
        match self.role {
            "accounts" => self.set("token-signing-key", SIGNING_KEY),
            _ => self.set("token-public-keys", Signer::new(&Secret::new(SIGNING_KEY).unwrap()).public_key()),
        }
        if self.has_database() {
            self.set("database-url", database_url);
        }
        self.set("redis-url", redis_url);
        ROLES[1..].iter().for_each(|role| self.set(&format!("{role}-url"), urls(role)));
    }

    pub fn has_database(&self) -> bool {
        !matches!(self.role, "gateway" | "ai-worker")
    }

    /// Sets a flag, named without its dashes, from the next start on.
    pub fn set(&mut self, flag: &str, value: impl ToString) {
        self.set_variable(&variable_of(flag), value);
    }

    pub fn set_variable(&mut self, name: &str, value: impl ToString) {
        self.variables.insert(name.to_owned(), value.to_string());
    }

    /// From the next start on, it runs this.
    pub fn set_program(&mut self, program: &Path) {
        program.clone_into(&mut self.program);
    }

    /// From the next start on, its system clock is off by this, such as `-90` seconds or `+1h`. Needs libfaketime.
    pub fn set_clock_error(&mut self, error: Option<&'static str>) {
        self.clock_error = error;
    }

    pub fn wall_clock(&self) -> WallClock {
        WallClock::in_folder(self.folder.path())
    }

    /// Panics if it has not been started.
    pub fn pid(&self) -> u32 {
        self.process.as_ref().expect("a running server").id()
    }

    pub fn address(&self) -> SocketAddr {
        self.port.address()
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address())
    }

    /// All that it has printed, in every run.
    pub fn log(&self) -> String {
        String::from_utf8_lossy(&std::fs::read(self.folder.path().join("log")).unwrap_or_default()).into_owned()
    }

    /// Kills it if it runs, and starts it without waiting.
    pub fn spawn(&mut self) {
        self.kill();
        let mut command = Process::command(&self.program, "KILL");
        forget_settings(&mut command);
        command.args(["serve", "--listen", &self.address().to_string()]).args(&self.flags).envs(&self.variables);
        match self.clock_error {
            Some(error) => _ = fake_time(&mut command).env("FAKETIME", error),
            None => self.wall_clock().apply(&mut command),
        }
        self.process = Some(Process::spawn(command.current_dir(&self.folder), &self.folder.path().join("log")));
    }

    pub async fn restart(&mut self) {
        self.spawn();
        self.await_ready().await;
    }

    pub async fn await_ready(&mut self) {
        self.await_readiness("to be ready", |status, _| status == 200).await;
        if self.clock_error.is_some() || self.wall_clock().is_set() {
            let loaded = std::fs::read_to_string(format!("/proc/{}/maps", self.pid())).unwrap();
            assert!(loaded.contains("faketime"), "libfaketime was not loaded; tests/run installs it");
        }
    }

    /// Waits until `/readyz` gives this as a reason for not being ready.
    pub async fn await_obstacle(&mut self, obstacle: &str) {
        self.await_readiness(&format!("to say {obstacle:?}"), |status, text| status == 503 && text.contains(obstacle))
            .await;
    }

    pub async fn await_log(&self, text: &str) {
        until(&format!("{} to log {text:?}", self.name()), async || self.log().contains(text)).await;
    }

    async fn await_readiness(&mut self, what: &str, wanted: impl Fn(u16, &str) -> bool) {
        let request = http().get(format!("{}/readyz", self.url())).timeout(READINESS_TIMEOUT);
        let waiting = Waiting::begin(format!("{} {what}", self.name()));
        loop {
            assert_eq!(self.exit_status(), None, "{} exited", self.name());
            if let Ok(response) = request.try_clone().unwrap().send().await
                && wanted(response.status().as_u16(), &response.text().await.unwrap_or_default())
            {
                return;
            }
            waiting.pause().await;
        }
    }

    /// Does nothing if it is not running.
    pub fn signal(&self, signal: Signal) {
        self.process.iter().for_each(|process| process.signal(signal));
    }

    /// `kill -9`.
    pub fn kill(&mut self) {
        self.signal(Signal::KILL);
        // libfaketime never removes the shared memory that it names after a process.
        for name in ["faketime_shm", "sem.faketime_sem"] {
            self.process.iter().for_each(|it| drop(std::fs::remove_file(format!("/dev/shm/{name}_{}", it.id()))));
        }
        self.process = None;
    }

    /// Sends SIGTERM, and waits for a clean exit.
    pub async fn terminate(&mut self) {
        self.signal(Signal::TERM);
        self.await_clean_exit().await;
    }

    pub async fn await_clean_exit(&mut self) {
        assert!(self.process.is_some(), "{} is not running", self.name());
        let waiting = Waiting::begin(format!("{} to exit", self.name()));
        while self.exit_status().is_none() {
            waiting.pause().await;
        }
        let status = self.exit_status().unwrap();
        self.kill();
        assert!(status.success(), "{} ended with {status}", self.name());
    }

    /// How it ended, if it has ended by itself since it was last started.
    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        self.process.as_mut()?.exit_status()
    }

    fn name(&self) -> String {
        format!("{} on {}", if self.role.is_empty() { "the server" } else { self.role }, self.address())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
        if std::thread::panicking() {
            let log = self.log();
            let lines: Vec<_> = log.lines().collect();
            eprintln!(
                "The log of {}:\n{}",
                self.name(),
                lines[lines.len().saturating_sub(LOG_LINES_SHOWN)..].join("\n")
            );
        }
    }
}

/// The flags of the deployment that tests share.
pub fn shared_flags() -> String {
    format!("--admin-key {ADMIN_KEY} --bot-think-time 100ms --ticket-ttl 1h")
}

/// Tells each server of the stores and of the others.
pub fn form_cluster<'a>(servers: impl IntoIterator<Item = &'a mut Server>, database_url: &str, redis_url: &str) {
    let servers = Vec::from_iter(servers);
    let urls = |role| Vec::from_iter(servers.iter().filter(|it| it.role == role).map(|it| it.url())).join(",");
    let services = BTreeMap::from(ROLES.map(|role| (role, urls(role))));
    for server in servers {
        server.join_cluster(database_url, redis_url, |role| services[role].clone());
    }
}

pub fn variable_of(flag: &str) -> String {
    format!("TURNHALL_{}", flag.to_uppercase().replace('-', "_"))
}

/// A command that is untouched by any `TURNHALL_*` setting of whoever runs the tests.
pub fn turnhall_free(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    forget_settings(&mut command);
    command
}

fn forget_settings(command: &mut Command) {
    command.env_clear().envs(std::env::vars_os().filter(|(name, _)| !name.to_string_lossy().starts_with("TURNHALL_")));
}

/// A client that no proxy setting can send elsewhere.
pub fn http() -> reqwest::Client {
    reqwest::Client::builder().no_proxy().build().unwrap()
}
