use std::net::{SocketAddr, TcpStream};
use std::path::Path;

use tempfile::TempDir;

use crate::{Port, Postgres, Process};

/// A PgBouncer in front of a [`Postgres`], with its default settings apart from those that a test gives.
pub struct PgBouncer {
    _process: Process,
    folder: TempDir,
    port: Port,
}

impl PgBouncer {
    /// 1.18, which does not track prepared statements.
    pub fn old(postgres: &Postgres, settings: &str) -> Self {
        Self::start("pgbouncer-old", postgres, settings)
    }

    /// 1.24 or later, which tracks them unless it is told not to.
    pub fn current(postgres: &Postgres, settings: &str) -> Self {
        Self::start("pgbouncer-current", postgres, settings)
    }

    fn start(program: &str, postgres: &Postgres, settings: &str) -> Self {
        let (folder, port) = (TempDir::with_prefix("turnhall-pgbouncer-").unwrap(), Port::reserve());
        // It refuses to run as root.
        let user = if rustix::process::geteuid().is_root() { "user = nobody" } else { "" };
        let configuration = format!(
            "[databases]\npostgres = host=127.0.0.1 port={} user=turnhall\n\
             [pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {}\nunix_socket_dir =\nauth_type = any\n{user}\n{settings}\n",
            postgres.address().port(),
            port.number()
        );
        let file = folder.path().join("pgbouncer.ini");
        std::fs::write(&file, configuration).unwrap();
        let mut command = Process::command(Path::new(program), "KILL");
        let ready = || TcpStream::connect(port.address()).is_ok();
        Self { _process: Process::start(command.arg(file), &folder.path().join("log"), ready), folder, port }
    }

    pub fn address(&self) -> SocketAddr {
        self.port.address()
    }

    pub fn url(&self) -> String {
        format!("postgres://turnhall@{}/postgres", self.address())
    }

    pub fn log(&self) -> String {
        String::from_utf8_lossy(&std::fs::read(self.folder.path().join("log")).unwrap_or_default()).into_owned()
    }
}
