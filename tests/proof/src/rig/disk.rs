//! File systems that a run can fill without touching the machine's.

use std::fs::{File, Permissions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;
use turnhall_testkit::run;

/// Set in a process that has its own mounts.
const UNSHARED: &str = "TURNHALL_PROOF_UNSHARED";
/// Only what is used takes memory.
const SIZE: &str = "size=1g";
/// What the servers may write between the measuring of a disk and its shrinking, in kB.
const SLACK: u64 = 16 * 1024;

/// Starts this program again with mounts of its own, which go when it ends, however it ends. Returns if it has them.
pub fn enter_mount_namespace() -> Result<(), String> {
    if std::env::var_os(UNSHARED).is_some() {
        return Ok(());
    }
    let unshare = || {
        let mut command = Command::new("unshare");
        if !rustix::process::geteuid().is_root() {
            // PostgreSQL refuses to run as root, even a namespace's.
            command.args(["--map-current-user", "--keep-caps"]);
        }
        command.arg("--mount");
        command
    };
    let cause = match (unshare().arg("true").output(), std::env::current_exe()) {
        (Ok(trial), Ok(program)) if trial.status.success() => {
            unshare().arg(program).args(std::env::args_os().skip(1)).env(UNSHARED, "1").exec().to_string()
        }
        (Ok(trial), Ok(_)) => String::from_utf8_lossy(&trial.stderr).trim().to_owned(),
        (Err(error), _) | (_, Err(error)) => error.to_string(),
    };
    Err(format!(
        "a full disk needs a mount namespace, which `unshare` could not make ({cause}). \
         Allow user namespaces, run as root, or pass --without-full-disk"
    ))
}

/// A folder for a database.
pub struct Disk {
    folder: TempDir,
    is_mounted: bool,
}

impl Disk {
    /// On the machine's own disk, and so never filled.
    pub fn shared() -> Self {
        let folder = TempDir::with_prefix("turnhall-disk-").unwrap();
        // Under root, PostgreSQL runs as another user.
        std::fs::set_permissions(&folder, Permissions::from_mode(0o711)).unwrap();
        Self { folder, is_mounted: false }
    }

    /// A tmpfs.
    pub fn mount() -> Self {
        assert!(std::env::var_os(UNSHARED).is_some(), "a mount outside a namespace could be left behind");
        let mut disk = Self::shared();
        run(Command::new("mount").args(["-t", "tmpfs", "-o", SIZE, "-o", "mode=711", "turnhall"]).arg(disk.path()));
        disk.is_mounted = true;
        disk
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Shrinks it to little more than it holds, and takes the rest.
    pub fn fill(&self) {
        assert!(self.is_mounted, "the machine's own disk must not be filled");
        let usage = run(Command::new("df").args(["--output=used", "-k"]).arg(self.path()));
        let used: u64 = usage.split_whitespace().last().unwrap().parse().unwrap();
        self.resize(&format!("size={}k", used + SLACK));
        let mut ballast = File::create(self.path().join("ballast")).unwrap();
        assert_eq!(io::copy(&mut io::repeat(0), &mut ballast).unwrap_err().kind(), ErrorKind::StorageFull);
    }

    pub fn make_room(&self) {
        std::fs::remove_file(self.path().join("ballast")).unwrap();
        self.resize(SIZE);
    }

    fn resize(&self, size: &str) {
        // The options that the kernel shows name the owner as the outer namespace knows it, and would be refused.
        run(Command::new("mount").args(["--options-mode=ignore", "-o", "remount", "-o", size]).arg(self.path()));
    }
}

impl Drop for Disk {
    fn drop(&mut self) {
        if self.is_mounted {
            let _ = Command::new("umount").arg("--lazy").arg(self.path()).status();
        }
    }
}
