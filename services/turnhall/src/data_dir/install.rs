//! Puts restored files in place of a folder's own.
//!
//! That is several renames. So one rename commits to them all, and whoever opens the folder next finishes them.

use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use super::{DATABASE, DATABASE_FILES, DataDir, SECRET, Scratch, private_folder, sync, unusable};
use crate::StartError;

const COMMITTED: &str = ".restored";
const REPLACED: &str = "replaced";

impl DataDir {
    pub fn has_data(&self) -> bool {
        DATABASE_FILES.iter().chain(&[SECRET]).any(|name| self.path.join(name).exists())
    }

    /// A folder to unpack into.
    pub fn staging(&self) -> Result<Scratch, StartError> {
        Scratch::for_restore(&self.path).map_err(|error| unusable(&self.path, error))
    }

    /// Returns where the files that were replaced have gone, if there were any.
    pub fn install(&self, staging: Scratch) -> Result<Option<PathBuf>, StartError> {
        let commit = || {
            sync(staging.path())?;
            fs::rename(staging.path(), self.path.join(COMMITTED))?;
            sync(&self.path)
        };
        commit().and_then(|()| finish(&self.path)).map_err(|error| unusable(&self.path, error))
    }
}

/// Can be broken off anywhere, and run again.
pub(super) fn finish(folder: &Path) -> io::Result<Option<PathBuf>> {
    let new = folder.join(COMMITTED);
    if !new.exists() {
        return Ok(None);
    }
    let old = new.join(REPLACED);
    private_folder().create(&old)?;
    let shift = |from: &Path, to: &Path, name: &str| match fs::rename(from.join(name), to.join(name)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        moved => moved.and_then(|()| sync(to)).and_then(|()| sync(from)),
    };
    // The old secret goes even if the backup has none, since it belongs with the old database.
    if new.join(DATABASE).exists() {
        DATABASE_FILES.iter().chain(&[SECRET]).try_for_each(|name| shift(folder, &old, name))?;
        shift(&new, folder, DATABASE)?;
    }
    shift(&new, folder, SECRET)?;

    let kept = old.read_dir()?.next().is_some().then(|| {
        let time = humantime::format_rfc3339_millis(SystemTime::now()).to_string();
        folder.join(format!("{REPLACED}-{}", time.replace(':', "")))
    });
    if let Some(kept) = &kept {
        fs::rename(&old, kept)?;
    }
    fs::remove_dir_all(&new)?;
    sync(folder).map(|()| kept)
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;

    use super::*;

    #[test]
    fn a_restore_that_is_broken_off_after_any_rename_is_finished_by_the_next_start() {
        let old = format!("{COMMITTED}/{REPLACED}");
        let names = [DATABASE, "turnhall.db-wal", SECRET];
        let renames = names.map(|name| (name.to_owned(), format!("{old}/{name}")));
        let renames =
            [&renames[..], &[DATABASE, SECRET].map(|name| (format!("{COMMITTED}/{name}"), name.into()))].concat();
        for done in 0..=renames.len() {
            let folder = TempDir::new().unwrap();
            let at = |name: &str| folder.path().join(name);
            fs::create_dir_all(at(&old)).unwrap();
            for (name, _) in &renames {
                fs::write(at(name), if name.starts_with(COMMITTED) { "new" } else { "old" }).unwrap();
            }
            renames[..done].iter().for_each(|(from, to)| fs::rename(at(from), at(to)).unwrap());

            DataDir::open(folder.path()).unwrap();
            let read = |folder: &Path| names.map(|name| fs::read_to_string(folder.join(name)).unwrap_or_default());
            assert_eq!(read(folder.path()), ["new", "", "new"], "after {done}");
            let folders = folder.path().read_dir().unwrap().map(|entry| entry.unwrap().path()).filter(|it| it.is_dir());
            assert_eq!(folders.map(|kept| read(&kept)).collect::<Vec<_>>(), [["old"; 3]], "after {done}");
        }
    }
}
