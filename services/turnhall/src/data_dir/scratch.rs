//! The hidden folders in which backups and restores work, and the removal of those that a killed one has left.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempDir};

use super::create_private;

const BACKUP: &str = ".turnhall-backup-";
const RESTORE: &str = ".restoring-";
/// Locked for as long as the folder is in use.
const LOCK: &str = "in-use";
/// The extension of a file in the data folder that is named after a scratch folder elsewhere, and holds its parent's path.
const POINTER: &str = "place";

/// A private folder that is removed when it is dropped, or by a later [`sweep`] if the process is killed.
pub struct Scratch {
    _lock: File,
    folder: TempDir,
    _pointer: Option<NamedTempFile>,
}

impl Scratch {
    pub fn for_backup(place: &Path, data_dir: &Path) -> io::Result<Self> {
        // First, so that this backup has the room.
        sweep(place);
        sweep(data_dir);
        let scratch = Self::new(place, BACKUP)?;
        // A data folder that is mounted read-only can be backed up too.
        let pointer = point_to(scratch.path(), data_dir).ok();
        Ok(Self { _pointer: pointer, ..scratch })
    }

    pub fn for_restore(data_dir: &Path) -> io::Result<Self> {
        sweep(data_dir);
        Self::new(data_dir, RESTORE)
    }

    fn new(parent: &Path, prefix: &str) -> io::Result<Self> {
        let mut folder = tempfile::Builder::new();
        #[cfg(unix)]
        folder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = folder.prefix(prefix).tempdir_in(parent)?;
        let lock = create_private(&folder.path().join(LOCK))?;
        lock.lock()?;
        Ok(Self { _lock: lock, folder, _pointer: None })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

fn point_to(scratch: &Path, data_dir: &Path) -> io::Result<NamedTempFile> {
    let scratch = std::path::absolute(scratch)?;
    let (place, name) = scratch.parent().zip(scratch.file_name()).ok_or(io::ErrorKind::InvalidInput)?;
    let suffix = format!(".{POINTER}");
    let mut pointer = tempfile::Builder::new().prefix(name).rand_bytes(0).suffix(&suffix).tempfile_in(data_dir)?;
    pointer.write_all(place.to_string_lossy().as_bytes())?;
    pointer.as_file().sync_all().map(|()| pointer)
}

/// Removes the abandoned scratch folders in `folder`, and those that it points to. What cannot be removed, such as
/// another user's, is left for a later sweep.
pub fn sweep(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = PathBuf::from(entry.file_name());
        if ![BACKUP, RESTORE].iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            continue;
        }
        if name.extension().is_none_or(|extension| extension != POINTER) {
            let _ = remove_if_abandoned(&entry.path());
        } else if let Ok(place) = fs::read_to_string(entry.path()) {
            let scratch = Path::new(&place).join(name.with_extension(""));
            let _ = remove_if_abandoned(&scratch);
            if !scratch.exists() {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}

fn remove_if_abandoned(scratch: &Path) -> io::Result<()> {
    // Its maker takes the lock before writing anything else, so a folder with nothing else may be about to be used.
    if fs::read_dir(scratch)?.flatten().all(|entry| entry.file_name() == LOCK) {
        return Ok(());
    }
    match File::options().write(true).open(scratch.join(LOCK)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        lock => lock?.try_lock()?,
    }
    fs::remove_dir_all(scratch)
}
