use std::collections::BTreeMap;
use std::fs::File;
use std::net::SocketAddr;
use std::process::{Child, Command, ExitStatus, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;
use turnhall_testkit::{Port, eventually, until};

use super::http;

const LOG_LINES_SHOWN: usize = 30;

/// One `turnhall serve`, which keeps its port, folder and log through restarts. Dropping it kills it, and shows the end
/// of its log if the test is failing.
pub struct Process {
    /// Empty for a server that runs alone.
    pub role: &'static str,
    flags: Vec<String>,
    variables: BTreeMap<String, String>,
    child: Option<Child>,
    port: Port,
    folder: TempDir,
}

impl Process {
    /// Not yet started. `flags` are separated by spaces, and outrank [`Self::set`].
    pub fn new(role: &'static str, flags: &str) -> Self {
        let flags = flags.split_whitespace().map(str::to_owned).collect();
        let (port, folder) = (Port::reserve(), TempDir::new().unwrap());
        // One test may be hundreds of players, all on one address.
        let variables = BTreeMap::from([(variable_of("rate-limits"), "off".to_owned())]);
        Self { role, flags, variables, child: None, port, folder }
    }

    /// Sets a flag, named without its dashes, from the next start on.
    pub fn set(&mut self, flag: &str, value: impl ToString) {
        self.set_variable(&variable_of(flag), value);
    }

    pub fn set_variable(&mut self, name: &str, value: impl ToString) {
        self.variables.insert(name.to_owned(), value.to_string());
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
        let log = File::options().create(true).append(true).open(self.folder.path().join("log")).unwrap();
        let mut command = server_command();
        command.args(["serve", "--listen", &self.address().to_string()]).args(&self.flags).envs(&self.variables);
        command.current_dir(&self.folder).stdout(log.try_clone().unwrap()).stderr(log);
        self.child = Some(command.spawn().unwrap());
    }

    pub async fn restart(&mut self) {
        self.spawn();
        self.await_ready().await;
    }

    pub async fn await_ready(&mut self) {
        self.await_readiness("to be ready", |status, _| status == 200).await;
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
        let request = http().get(format!("{}/readyz", self.url()));
        eventually(&format!("{} {what}", self.name()), async || {
            assert_eq!(self.exit_status(), None, "{} exited", self.name());
            let response = request.try_clone()?.send().await.ok()?;
            wanted(response.status().as_u16(), &response.text().await.ok()?).then_some(())
        })
        .await;
    }

    /// Does nothing if it is not running.
    pub fn signal(&self, signal: Signal) {
        if let Some(child) = &self.child {
            // It may have just exited.
            let _ = kill_process(Pid::from_child(child), signal);
        }
    }

    /// `kill -9`.
    pub fn kill(&mut self) {
        if let Some(mut child) = self.child.take() {
            let _ = child.kill();
            let _ = child.wait();
        }
    }

    /// Sends SIGTERM, and waits for a clean exit.
    pub async fn terminate(&mut self) {
        self.signal(Signal::TERM);
        self.await_clean_exit().await;
    }

    pub(super) async fn await_clean_exit(&mut self) {
        let status = eventually(&format!("{} to exit", self.name()), async || self.exit_status()).await;
        assert!(status.success(), "{} ended with {status}", self.name());
    }

    /// Forgets a process that has ended, since its id may go to another.
    fn exit_status(&mut self) -> Option<ExitStatus> {
        let status = self.child.as_mut().expect("a running server").try_wait().unwrap()?;
        self.child = None;
        Some(status)
    }

    fn name(&self) -> String {
        format!("{} on {}", if self.role.is_empty() { "the server" } else { self.role }, self.address())
    }
}

impl Drop for Process {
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

pub fn variable_of(flag: &str) -> String {
    format!("TURNHALL_{}", flag.to_uppercase().replace('-', "_"))
}

pub const SERVER: &str = env!("CARGO_BIN_EXE_test-server");

pub fn server_command() -> Command {
    let mut command = turnhall_free(SERVER);
    command.stdin(Stdio::null());
    command
}

/// A command that is untouched by any `TURNHALL_*` setting of whoever runs the tests.
pub fn turnhall_free(program: &str) -> Command {
    let mut command = Command::new(program);
    command.env_clear().envs(std::env::vars_os().filter(|(name, _)| !name.to_string_lossy().starts_with("TURNHALL_")));
    command
}
