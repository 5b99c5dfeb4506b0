//! The folder of a server that runs alone.

mod install;

use std::ffi::OsStr;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use turnhall_runtime::auth::{Secret, random_text};

use crate::StartError;

pub const DATABASE: &str = "turnhall.db";
pub const SECRET: &str = "secret";
const LOCK: &str = "lock";
/// SQLite would apply a log that was left behind to whatever database it found there.
const DATABASE_FILES: [&str; 4] = [DATABASE, "turnhall.db-wal", "turnhall.db-shm", "turnhall.db-journal"];

/// A data folder that no other server can use while this value lives.
pub struct DataDir {
    path: PathBuf,
    _lock: File,
}

impl DataDir {
    pub fn open(path: &Path) -> Result<Self, StartError> {
        let unusable = |error| unusable(path, error);
        private_folder().create(path).map_err(unusable)?;

        // The system frees the lock however the process ends.
        let lock = File::create(path.join(LOCK)).map_err(unusable)?;
        match lock.try_lock() {
            Ok(()) => install::finish(path).map(|_| Self { path: path.to_owned(), _lock: lock }).map_err(unusable),
            Err(TryLockError::Error(error)) => Err(unusable(error)),
            Err(TryLockError::WouldBlock) => Err(StartError::new(format!(
                "another Turnhall server is using the data directory {}; stop it, or choose another with --data-dir",
                path.display()
            ))),
        }
    }

    pub fn database(&self) -> PathBuf {
        self.path.join(DATABASE)
    }

    /// The database in a folder that a server may be using. Creates nothing.
    pub fn database_in(folder: &Path) -> Result<PathBuf, StartError> {
        let path = folder.join(DATABASE);
        let missing =
            |error| StartError::flag("data-dir", format!("must hold a database, but {}: {error}", path.display()));
        fs::metadata(&path).map_err(missing)?;
        Ok(path)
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

/// A private folder that is removed when it is dropped.
pub fn scratch(parent: &Path, prefix: &str) -> io::Result<TempDir> {
    let mut folder = tempfile::Builder::new();
    #[cfg(unix)]
    folder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    folder.prefix(prefix).tempdir_in(parent)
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
