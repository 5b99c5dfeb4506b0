use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;

use crate::Port;

/// The user `nobody`, who runs the server when the tests run as root, which PostgreSQL refuses.
const NOBODY: u32 = 65534;

/// A PostgreSQL server with an empty database.
pub struct Postgres {
    folder: TempDir,
    port: Port,
}

impl Postgres {
    pub fn start() -> Self {
        let server = Self { folder: TempDir::with_prefix("turnhall-postgres-").unwrap(), port: Port::reserve() };
        if rustix::process::geteuid().is_root() {
            std::os::unix::fs::chown(server.folder(), Some(NOBODY), Some(NOBODY)).unwrap();
        }
        server.run("initdb", &["--auth=trust", "--username=turnhall", "--encoding=UTF8", "--no-locale", "--no-sync"]);
        server.configure(&format!(
            "port = {}\nlisten_addresses = '127.0.0.1'\nunix_socket_directories = ''\nmax_connections = 200\nshared_buffers = 32MB",
            server.port.number()
        ));
        server.resume();
        server
    }

    pub fn url(&self) -> String {
        format!("postgres://turnhall@{}/postgres", self.port.address())
    }

    /// The server's own folder. The cluster is in `data` under it.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Adds lines to `postgresql.conf`. They hold from the next [`Self::resume`].
    pub fn configure(&self, lines: &str) {
        let path = self.folder().join("data/postgresql.conf");
        std::fs::write(&path, format!("{}\n{lines}\n", std::fs::read_to_string(&path).unwrap())).unwrap();
    }

    /// Stops the server without a checkpoint, as a crash would.
    pub fn crash(&self) {
        self.run("pg_ctl", &["stop", "--mode=immediate"]);
    }

    /// Starts the server on its data and port, and waits until it takes connections.
    pub fn resume(&self) {
        self.run("pg_ctl", &["start", "--log=log"]);
    }

    fn run(&self, program: &str, arguments: &[&str]) {
        let output = self.try_run(program, arguments).unwrap_or_else(|error| {
            panic!("cannot run {program} ({error}): install PostgreSQL, or run the tests with tests/run")
        });
        let log = std::fs::read_to_string(self.folder().join("log")).unwrap_or_default();
        assert!(output.status.success(), "{program} failed: {}{log}", String::from_utf8_lossy(&output.stderr));
    }

    fn try_run(&self, program: &str, arguments: &[&str]) -> std::io::Result<Output> {
        let mut command = Command::new(locate(program));
        command.args(arguments).env("PGDATA", self.folder().join("data")).current_dir(self.folder());
        if rustix::process::geteuid().is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        command.output()
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        let _ = self.try_run("pg_ctl", &["stop", "--mode=immediate"]);
    }
}

/// Debian keeps the server's programs off the path.
fn locate(program: &str) -> PathBuf {
    let versions = std::fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let installed = versions.map(|version| version.path().join("bin")).filter(|bin| bin.join("initdb").exists());
    installed.max().unwrap_or_default().join(program)
}
