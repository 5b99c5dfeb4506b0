use std::path::{Path, PathBuf};
use std::process::Command;

/// The loader fills in `$LIB`.
const LIBFAKETIME: &str = "/usr/$LIB/faketime/libfaketimeMT.so.1";

/// The wall clock of one server, which can be stepped while that runs. Needs libfaketime.
pub struct WallClock(PathBuf);

impl WallClock {
    pub(crate) fn in_folder(folder: &Path) -> Self {
        Self(folder.join("wall-clock"))
    }

    /// Whether it has ever been set. A server follows it only if it was started after that.
    pub fn is_set(&self) -> bool {
        self.0.exists()
    }

    /// Within a second, the clock is off by this, such as `+1d` or `-90` seconds. `+0` puts it right.
    pub fn set(&self, error: &str) {
        let draft = self.0.with_extension("draft");
        std::fs::write(&draft, error).unwrap();
        std::fs::rename(draft, &self.0).unwrap();
    }

    pub(crate) fn apply(&self, command: &mut Command) {
        if self.is_set() {
            fake_time(command).env("FAKETIME_TIMESTAMP_FILE", &self.0).env("FAKETIME_CACHE_DURATION", "0");
        }
    }
}

pub(crate) fn fake_time(command: &mut Command) -> &mut Command {
    let library = std::env::var("LIBFAKETIME").unwrap_or(LIBFAKETIME.to_owned());
    command.env("LD_PRELOAD", library).env("FAKETIME_DONT_FAKE_MONOTONIC", "1")
}
