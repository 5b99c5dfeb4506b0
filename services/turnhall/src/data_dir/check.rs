//! Refuses a data folder that has lost something, before anything is written to it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use turnhall_store::{Contents, StoreError};

use super::{DATABASE, DataDir, SECRET, WAL, WAL_INDEX, unusable};
use crate::StartError;

impl DataDir {
    /// Call before the database is opened. A folder that has none yet is sound.
    pub async fn check(&self) -> Result<Contents, StartError> {
        if !has_database(&self.path)? {
            return Ok(Contents::Unused);
        }
        turnhall_store::inspect(&self.database()).await.map_err(|error| match error {
            StoreError::Damaged(_) => refusal(&self.path, error),
            other => StartError::new(other),
        })
    }

    /// The database in a folder that a server may be using, if it is sound.
    pub async fn database_in(folder: &Path) -> Result<PathBuf, StartError> {
        let path = folder.join(DATABASE);
        if !has_database(folder)? {
            let problem = format!("must hold a database, but {} is missing or empty", path.display());
            return Err(StartError::flag("data-dir", problem));
        }
        // A running server's writes can look like damage, so the verdict counts only if no server is there.
        if turnhall_store::inspect(&path).await.is_err()
            && let Some(data_dir) = Self::try_open(folder)?
        {
            data_dir.check().await?;
        }
        Ok(path)
    }

    /// For a database that has been used. A new secret would change every key, with nobody told.
    pub fn require_secret(&self) -> Result<(), StartError> {
        let path = self.path.join(SECRET);
        let state = match fs::read_to_string(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => "missing",
            Ok(text) if text.trim().is_empty() => "empty",
            _ => return Ok(()),
        };
        Err(StartError::new(format!(
            "{path} is {state}, but the database beside it has been used. Nothing was changed. Give the --secret that \
             the server had, or put the file back: `tar -xzf BACKUP -C {folder} secret`. If it is lost, \
             `(umask 077; openssl rand -hex 32 >{path})` makes a new one, which changes the admin key and ends every \
             access token",
            path = path.display(),
            folder = self.path.display(),
        )))
    }

    /// How to recover from damage.
    pub fn remedy(&self) -> String {
        remedy(&self.path)
    }
}

/// A first start writes the database's first page before it makes any of the other files.
fn has_database(folder: &Path) -> Result<bool, StartError> {
    let state = match fs::metadata(folder.join(DATABASE)) {
        Ok(file) if file.len() > 0 => return Ok(true),
        Ok(_) => "empty",
        Err(error) if error.kind() == io::ErrorKind::NotFound => "missing",
        Err(error) => return Err(unusable(folder, error)),
    };
    match [WAL, WAL_INDEX, SECRET].into_iter().find(|name| folder.join(name).exists()) {
        Some(sign) => Err(refusal(folder, format!("the file is {state}, but `{sign}` shows that the folder was used"))),
        None => Ok(false),
    }
}

fn refusal(folder: &Path, cause: impl std::fmt::Display) -> StartError {
    StartError::new(format!(
        "{} cannot be used: {cause}. Nothing was changed. {}. To start with no data, choose another --data-dir",
        folder.join(DATABASE).display(),
        remedy(folder)
    ))
}

fn remedy(folder: &Path) -> String {
    format!(
        "Restore a backup with `turnhall restore FILE --replace --data-dir {}`, which keeps the damaged files",
        folder.display()
    )
}
