//! The folder of a server that runs alone.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use turnhall_runtime::auth::{Secret, random_text};

use crate::StartError;

const SECRET: &str = "secret";

/// A data folder that no other server can use while this value lives.
pub struct DataDir {
    path: PathBuf,
    _lock: File,
}

impl DataDir {
    pub fn open(path: &Path) -> Result<Self, StartError> {
        let unusable =
            |error: io::Error| StartError::flag("data-dir", format!("{} cannot be used: {error}", path.display()));
        let mut folder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder.recursive(true).create(path).map_err(unusable)?;

        // The system frees the lock however the process ends.
        let lock = File::create(path.join("lock")).map_err(unusable)?;
        match lock.try_lock() {
            Ok(()) => Ok(Self { path: path.to_owned(), _lock: lock }),
            Err(TryLockError::Error(error)) => Err(unusable(error)),
            Err(TryLockError::WouldBlock) => Err(StartError::new(format!(
                "another Turnhall server is using the data directory {}; stop it, or choose another with --data-dir",
                path.display()
            ))),
        }
    }

    pub fn database(&self) -> PathBuf {
        self.path.join("turnhall.db")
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
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut file = options.write(true).create(true).truncate(true).open(&draft)?;
        file.write_all(text.as_bytes())?;
        file.sync_all()?;
        fs::rename(draft, path)?;
        #[cfg(unix)]
        File::open(&self.path)?.sync_all()?;
        Ok(text)
    }
}

fn parse_secret(path: &Path, text: io::Result<String>) -> Result<Secret, StartError> {
    let secret = text.map_err(|error| format!("cannot be used: {error}")).and_then(|text| Secret::new(&text));
    secret.map_err(|problem| StartError::new(format!("{} {problem}", path.display())))
}
