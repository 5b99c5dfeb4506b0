use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex};

use rustix::process::Signal;
use tempfile::TempDir;

use crate::process::{Process, output_of, run};
use crate::{Certificates, Port};

const SETTINGS: &str = "save \"\"\nrepl-diskless-sync-delay 0";

/// What a server asks of its clients.
#[derive(Clone, Default)]
pub struct RedisOptions {
    pub password: Option<&'static str>,
    /// With these it takes only TLS. A client process trusts them if `SSL_CERT_FILE` names their authority.
    pub tls: Option<Arc<Certificates>>,
}

/// A Redis server that keeps nothing on disk.
pub struct Redis {
    program: PathBuf,
    process: Mutex<Option<Process>>,
    folder: TempDir,
    port: Port,
    options: RedisOptions,
    mode: &'static [&'static str],
}

impl Redis {
    pub(crate) const PROGRAM: &str = "redis-server";

    pub fn start() -> Self {
        Self::start_with(RedisOptions::default())
    }

    pub fn start_with(options: RedisOptions) -> Self {
        Self::launch(options, &[], SETTINGS)
    }

    /// With more lines for its configuration file.
    pub fn start_configured(lines: &str) -> Self {
        Self::launch(RedisOptions::default(), &[], &format!("{SETTINGS}\n{lines}"))
    }

    /// The servers of other versions, and Valkey's.
    pub fn other_programs() -> Vec<PathBuf> {
        let list = std::env::var_os("TURNHALL_TEST_REDIS_SERVERS").expect("tests/run --full installs and lists them");
        std::env::split_paths(&list).collect()
    }

    pub fn start_program(program: &Path) -> Self {
        Self::launch_program(program, Port::reserve(), RedisOptions::default(), &[], SETTINGS)
    }

    pub(crate) fn launch(options: RedisOptions, mode: &'static [&'static str], settings: &str) -> Self {
        Self::launch_program(Self::PROGRAM.as_ref(), Port::reserve(), options, mode, settings)
    }

    pub(crate) fn launch_program(
        program: &Path,
        port: Port,
        options: RedisOptions,
        mode: &'static [&'static str],
        settings: &str,
    ) -> Self {
        let folder = TempDir::with_prefix("turnhall-redis-").unwrap();
        let listen = match options.tls.as_deref() {
            None => format!("port {}", port.number()),
            Some(Certificates { authority, certificate, key }) => format!(
                "port 0\ntls-port {}\ntls-ca-cert-file {authority:?}\ntls-cert-file {certificate:?}\ntls-key-file {key:?}\n\
                 tls-auth-clients no\ntls-replication yes",
                port.number()
            ),
        };
        let password = options.password.map(|word| format!("requirepass {word:?}\nmasterauth {word:?}"));
        let settings = format!("bind 127.0.0.1\n{listen}\n{}\n{settings}\n", password.unwrap_or_default());
        std::fs::write(folder.path().join("redis.conf"), settings).unwrap();
        let server = Self { program: program.to_owned(), process: Mutex::default(), folder, port, options, mode };
        server.resume();
        server
    }

    pub fn address(&self) -> SocketAddr {
        self.port.address()
    }

    pub fn url(&self) -> String {
        self.url_through(self.address())
    }

    /// The URL by way of a [`crate::Proxy`].
    pub fn url_through(&self, address: SocketAddr) -> String {
        format!("{}://{}{address}", self.options.scheme(), self.options.credentials())
    }

    /// Sends a command, such as `["FLUSHALL"]`, and returns the reply with a line for each value.
    pub fn command(&self, words: &[&str]) -> String {
        run(self.client().args(words))
    }

    /// Kills the server, and so loses all that it holds.
    pub fn stop(&self) {
        *self.process.lock().unwrap() = None;
    }

    pub fn is_running(&self) -> bool {
        self.process.lock().unwrap().as_mut().is_some_and(|process| process.exit_status().is_none())
    }

    pub fn log(&self) -> String {
        String::from_utf8_lossy(&std::fs::read(self.folder.path().join("log")).unwrap_or_default()).into_owned()
    }

    /// Starts the server on its port, and waits until it answers.
    pub fn resume(&self) {
        let mut server = Process::command(&self.program, "KILL");
        server.arg(self.folder.path().join("redis.conf")).args(self.mode).current_dir(&self.folder);
        let ready = || output_of(self.client().arg("PING")).status.success();
        *self.process.lock().unwrap() = Some(Process::start(&mut server, &self.folder.path().join("log"), ready));
    }

    /// Freezes the server: its connections stay open, and nothing is answered.
    pub fn pause(&self) {
        self.signal(Signal::STOP);
    }

    pub fn unpause(&self) {
        self.signal(Signal::CONT);
    }

    fn signal(&self, signal: Signal) {
        self.process.lock().unwrap().as_ref().expect("a running server").signal(signal);
    }

    fn client(&self) -> Command {
        let mut client = Command::new("redis-cli");
        client.args(["-e", "-h", "127.0.0.1", "-p", &self.port.number().to_string()]);
        client.envs(self.options.password.map(|password| ("REDISCLI_AUTH", password)));
        if let Some(tls) = &self.options.tls {
            client.args(["--tls", "--cacert"]).arg(&tls.authority);
        }
        client
    }
}

impl RedisOptions {
    pub(crate) fn scheme(&self) -> &'static str {
        if self.tls.is_some() { "rediss" } else { "redis" }
    }

    pub(crate) fn credentials(&self) -> String {
        self.password.map(|password| format!(":{password}@")).unwrap_or_default()
    }
}
