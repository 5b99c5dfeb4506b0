//! A guest's session on disk: a file for each server in each profile.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use serde_json::{Value, json};
use turnhall_sdk::v1;

use crate::error::{Result, refused};
use crate::files::cannot;

const DEFAULT: &str = "default";

pub struct Profile {
    name: String,
    path: PathBuf,
    /// Two programs that refreshed one session in turn would get it revoked.
    _lock: File,
}

impl Profile {
    /// With no name, takes the first of `default`, `2`, `3` and so on that no other program is using.
    pub fn open(name: Option<String>, address: &str) -> Result<Self> {
        if let Some(name) = name {
            let busy = format!("the profile {name:?} is in use in another terminal; quit there, or choose another");
            return Self::lock(name, address)?.ok_or_else(|| refused(busy));
        }
        let mut names = std::iter::once(DEFAULT.into()).chain((2..100).map(|number: u8| number.to_string()));
        let free = names.find_map(|name| Self::lock(name, address).transpose());
        free.unwrap_or_else(|| Err(refused("every numbered profile is in use; name one with --profile")))
    }

    fn lock(name: String, address: &str) -> Result<Option<Self>> {
        if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)) {
            return Err(refused("a --profile name is made of letters, digits, - and _"));
        }
        let home = etcetera::choose_base_strategy().map_err(refused)?;
        let folder = home.config_dir().join("turnhall").join("profiles").join(&name);
        let server = address.trim_start_matches("http://").trim_end_matches('/').to_lowercase();
        let server = server.replace(|c: char| !c.is_ascii_alphanumeric() && !".-".contains(c), "_");
        let lock = fs::create_dir_all(&folder).and_then(|()| File::create(folder.join(format!("{server}.lock"))));
        let lock = lock.map_err(|error| cannot("keep a session in", &folder, error))?;
        match lock.try_lock() {
            Ok(()) => Ok(Some(Self { name, path: folder.join(format!("{server}.json")), _lock: lock })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(cannot("lock a session in", &folder, error)),
        }
    }

    /// What a command line needs to pick this profile: nothing, or a flag after a space.
    pub fn flag(&self) -> String {
        if self.name == DEFAULT { String::new() } else { format!(" --profile {}", self.name) }
    }

    /// `None` if the file is missing or damaged.
    pub fn read(&self) -> Option<v1::Session> {
        let stored: Value = serde_json::from_slice(&fs::read(&self.path).ok()?).ok()?;
        let token = |name: &str| stored[name].as_str().map(str::to_owned);
        Some(v1::Session {
            access_token: token("accessToken")?,
            refresh_token: token("refreshToken")?,
            expire_time: None,
        })
    }

    pub fn write(&self, session: &v1::Session) -> Result {
        let stored = json!({"accessToken": session.access_token, "refreshToken": session.refresh_token});
        replace(&self.path, &stored.to_string()).map_err(|error| cannot("write", &self.path, error))
    }
}

/// A temporary file is its owner's alone from the start, and renaming it never leaves half a session.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}
