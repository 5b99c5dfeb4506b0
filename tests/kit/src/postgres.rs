use std::hash::{DefaultHasher, Hash, Hasher};
use std::net::SocketAddr;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

use rustix::process::Signal;
use tempfile::TempDir;

use crate::process::{Process, output_of, run};
use crate::wait::block_until;
use crate::{Certificates, Port};

/// The user `nobody`, who runs the server when the tests run as root, which PostgreSQL refuses.
const NOBODY: u32 = 65534;
/// Small segments of the log are quick to copy, and soon need room that a full disk lacks.
const INITDB_OPTIONS: [&str; 6] =
    ["--auth=trust", "--username=turnhall", "--encoding=UTF8", "--no-locale", "--no-sync", "--wal-segsize=1"];

/// A PostgreSQL server with an empty database.
pub struct Postgres {
    process: Mutex<Option<Process>>,
    folder: TempDir,
    port: Port,
    certificates: Option<Certificates>,
}

impl Postgres {
    pub fn start() -> Self {
        let server = Self::create(&std::env::temp_dir());
        server.resume();
        server
    }

    /// With PostgreSQL's own sizes of buffers and log segments, for measuring speed.
    pub fn start_as_installed() -> Self {
        let server = Self::create(&std::env::temp_dir());
        run(server.as_owner(Command::new(locate("pg_resetwal")).args(["--wal-segsize=16", "data"])));
        server.configure("shared_buffers = 128MB\nmin_wal_size = 80MB\nmax_wal_size = 1GB");
        server.resume();
        server
    }

    /// A server that takes only TLS connections. Its [`Self::url`] verifies the certificate.
    pub fn start_with_tls() -> Self {
        let mut server = Self::create(&std::env::temp_dir());
        let certificates = Certificates::create(server.folder());
        hand_over(&certificates.key);
        server.configure(&format!(
            "ssl = on\nssl_cert_file = '{}'\nssl_key_file = '{}'",
            certificates.certificate.display(),
            certificates.key.display()
        ));
        std::fs::write(server.folder().join("data/pg_hba.conf"), "hostssl all all 127.0.0.1/32 trust\n").unwrap();
        server.certificates = Some(certificates);
        server.resume();
        server
    }

    /// With an empty database, and not yet started.
    pub(crate) fn create(parent: &Path) -> Self {
        let server = Self::without_data(parent);
        server.initialise();
        server.configure(&format!(
            "port = {}\nlisten_addresses = '127.0.0.1'\nunix_socket_directories = ''\nmax_connections = 200\nshared_buffers = 32MB",
            server.port.number()
        ));
        server
    }

    pub(crate) fn without_data(parent: &Path) -> Self {
        let folder = TempDir::with_prefix_in("turnhall-postgres-", parent).unwrap();
        hand_over(folder.path());
        Self { process: Mutex::default(), folder, port: Port::reserve(), certificates: None }
    }

    /// Throws its own data away, and starts as a standby on a copy of `primary`'s.
    pub(crate) fn follow(&self, primary: &Self) {
        self.crash();
        let _ = std::fs::remove_dir_all(self.folder().join("data"));
        let options = ["--pgdata=data", "--write-recovery-conf", "--checkpoint=fast", "--no-sync", "--no-manifest"];
        run(self.as_owner(Command::new(locate("pg_basebackup")).args(options).args(["--dbname", &primary.url()])));
        self.configure(&format!("port = {}", self.port.number()));
        self.resume();
    }

    /// `initdb` takes longer than most tests, so what it makes is kept beside the test programs, and copied.
    fn initialise(&self) {
        let mut key = DefaultHasher::new();
        (run(Command::new(locate("initdb")).arg("--version")), INITDB_OPTIONS, rustix::process::geteuid())
            .hash(&mut key);
        let template = std::env::current_exe().unwrap().with_file_name(format!("postgres-{:x}", key.finish()));
        let (data, copy) = (self.folder().join("data"), |from, to| run(Command::new("cp").arg("-Rp").args([from, to])));
        if template.exists() {
            copy(template.join("data"), data);
            return;
        }
        run(self.as_owner(Command::new(locate("initdb")).args(INITDB_OPTIONS)));
        let draft = TempDir::with_prefix_in("postgres-draft-", template.parent().unwrap()).unwrap();
        copy(data, draft.path().join("data"));
        // It fails if another test was first, whose template is as good.
        let _ = std::fs::rename(&draft, template);
    }

    pub fn address(&self) -> SocketAddr {
        self.port.address()
    }

    pub fn url(&self) -> String {
        self.url_through(self.address())
    }

    /// The URL by way of a [`crate::Proxy`].
    pub fn url_through(&self, address: SocketAddr) -> String {
        let verify = |tls: &Certificates| format!("?sslmode=verify-full&sslrootcert={}", tls.authority.display());
        format!("postgres://turnhall@{address}/postgres{}", self.certificates.as_ref().map(verify).unwrap_or_default())
    }

    /// For PostgreSQL's own programs, which before version 15 cannot match a certificate to an address.
    fn unverified_url(&self) -> String {
        format!("postgres://turnhall@{}/postgres", self.address())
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
        *self.process.lock().unwrap() = None;
    }

    /// Ends the sessions, writes a checkpoint and stops.
    pub fn shut_down(&self) {
        self.process.lock().unwrap().iter().for_each(|process| process.signal(Signal::INT));
        block_until("PostgreSQL to stop", || !self.is_running());
    }

    /// Waits until it takes connections or has stopped, as a server that ran out of room will.
    pub fn await_recovery_or_end(&self) {
        block_until("PostgreSQL to recover or to stop", || !self.is_running() || self.takes_connections());
    }

    pub fn is_running(&self) -> bool {
        self.process.lock().unwrap().as_mut().is_some_and(|process| process.exit_status().is_none())
    }

    fn takes_connections(&self) -> bool {
        output_of(Command::new(locate("pg_isready")).args(["--dbname", &self.unverified_url()])).status.success()
    }

    /// Runs SQL, and returns a line for each row.
    pub fn sql(&self, statement: &str) -> String {
        run(Command::new(locate("psql")).args(["-XqAt", "-c", statement, &self.unverified_url()]))
    }

    /// Like [`Self::sql`], on a thread of its own.
    pub fn sql_meanwhile(&self, statement: &'static str) -> std::thread::JoinHandle<String> {
        let url = self.url();
        std::thread::spawn(move || run(Command::new(locate("psql")).args(["-XqAt", "-c", statement, &url])))
    }

    pub fn wall_clock(&self) -> crate::WallClock {
        crate::WallClock::in_folder(self.folder())
    }

    pub fn log(&self) -> String {
        String::from_utf8_lossy(&std::fs::read(self.folder().join("log")).unwrap_or_default()).into_owned()
    }

    /// Starts the server on its data and port, and waits until it takes connections.
    pub fn resume(&self) {
        let mut server = Process::command(&locate("postgres"), "QUIT");
        self.wall_clock().apply(&mut server);
        let ready = || self.takes_connections();
        let process = Process::start(self.as_owner(&mut server), &self.folder().join("log"), ready);
        *self.process.lock().unwrap() = Some(process);
    }

    fn as_owner<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        if rustix::process::geteuid().is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        command.env("PGDATA", self.folder().join("data")).current_dir(self.folder())
    }
}

/// Gives a file to the user who runs the server.
fn hand_over(path: &Path) {
    if rustix::process::geteuid().is_root() {
        std::os::unix::fs::chown(path, Some(NOBODY), Some(NOBODY)).unwrap();
    }
}

/// Debian keeps the server's programs off the path. `TURNHALL_TEST_POSTGRES` names the folder of another version's.
fn locate(program: &str) -> PathBuf {
    if let Some(folder) = std::env::var_os("TURNHALL_TEST_POSTGRES") {
        return Path::new(&folder).join(program);
    }
    let versions = std::fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let installed = versions.map(|version| version.path().join("bin")).filter(|bin| bin.join("initdb").exists());
    installed.max().unwrap_or_default().join(program)
}
