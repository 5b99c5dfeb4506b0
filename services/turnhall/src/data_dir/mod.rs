//! The folder of a server that runs alone.

mod check;
mod install;
mod scratch;

use std::ffi::OsStr;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use scratch::Scratch;
use turnhall_runtime::Lifecycle;
use turnhall_runtime::auth::{Secret, random_text};

use crate::StartError;

pub const DATABASE: &str = "turnhall.db";
pub const SECRET: &str = "secret";
const WAL: &str = "turnhall.db-wal";
const WAL_INDEX: &str = "turnhall.db-shm";
const LOCK: &str = "lock";
/// SQLite would apply a log that was left behind to whatever database it found there.
const DATABASE_FILES: [&str; 4] = [DATABASE, WAL, WAL_INDEX, "turnhall.db-journal"];
const SWEEP_PAUSE: Duration = Duration::from_secs(60);

/// A data folder that no other server can use while this value lives.
pub struct DataDir {
    path: PathBuf,
    _lock: File,
}

impl DataDir {
    pub fn open(path: &Path) -> Result<Self, StartError> {
        Self::try_open(path)?.ok_or_else(|| {
            StartError::new(format!(
                "another Turnhall server is using the data directory {}; stop it, or choose another with --data-dir",
                path.display()
            ))
        })
    }

    /// Returns `None` if the folder is in use.
    fn try_open(path: &Path) -> Result<Option<Self>, StartError> {
        let unusable = |error| unusable(path, error);
        private_folder().create(path).map_err(unusable)?;

        // The system frees the lock however the process ends.
        let lock = File::create(path.join(LOCK)).map_err(unusable)?;
        match lock.try_lock() {
            Ok(()) => install::finish(path).map_err(unusable)?,
            Err(TryLockError::Error(error)) => return Err(unusable(error)),
            Err(TryLockError::WouldBlock) => return Ok(None),
        };
        Ok(Some(Self { path: path.to_owned(), _lock: lock }))
    }

    /// Removes what killed backups and restores have left, now and for as long as the server runs.
    pub fn keep_swept(&self, lifecycle: &Lifecycle) {
        lifecycle.repeat("sweeping the data folder", SWEEP_PAUSE, self.path.clone(), |path: PathBuf| {
            tokio::task::spawn_blocking(move || scratch::sweep(&path))
        });
    }

    pub fn database(&self) -> PathBuf {
        self.path.join(DATABASE)
    }

    /// The secret that was made on the first start, so that tokens outlive a restart.
    pub fn secret(&self) -> Result<Secret, StartError> {
        let path = self.path.join(SECRET);
        let text = match fs::read_to_string(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => self.create_secret(&path),
            read => read,
        };
        parse_secret(&path, text)
    }

    /// The secret in a folder that a server may be using. Creates nothing.
    pub fn secret_in(folder: &Path) -> Result<Secret, StartError> {
        let path = folder.join(SECRET);
        parse_secret(&path, fs::read_to_string(&path))
    }

    /// Written whole and then renamed, so that a crash leaves a good secret or none.
    fn create_secret(&self, path: &Path) -> io::Result<String> {
        let (text, draft) = (random_text().map_err(io::Error::other)?, path.with_extension("new"));
        let mut file = create_private(&draft)?;
        file.write_all(text.as_bytes())?;
        file.sync_all()?;
        fs::rename(draft, path)?;
        sync(&self.path)?;
        Ok(text)
    }
}

pub fn is_own_name(name: &OsStr) -> bool {
    DATABASE_FILES.iter().chain(&[SECRET, LOCK]).any(|own| name == *own)
}

/// An empty file that only its owner can read.
pub fn create_private(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create(true).truncate(true).open(path)
}

/// Makes the renames in a folder outlast a power cut.
pub fn sync(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}

fn private_folder() -> fs::DirBuilder {
    let mut folder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
    folder.recursive(true);
    folder
}

fn unusable(folder: &Path, error: io::Error) -> StartError {
    StartError::flag("data-dir", format!("{} cannot be used: {error}", folder.display()))
}

fn parse_secret(path: &Path, text: io::Result<String>) -> Result<Secret, StartError> {
    let secret = text.map_err(|error| format!("cannot be used: {error}")).and_then(|text| Secret::new(&text));
    secret.map_err(|problem| StartError::new(format!("{} {problem}", path.display())))
}
