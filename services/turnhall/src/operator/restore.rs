//! `turnhall restore`. All is unpacked and checked aside, and only then takes the place of what is there.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use clap::Args;
use turnhall_store::sqlite_file;

use super::progress::Progress;
use super::{Folder, archive, blocking, is_stream};
use crate::data_dir::{DATABASE, DataDir, SECRET};
use crate::output::{failure, print};
use crate::{StartError, tables};

#[derive(Args)]
pub struct Restore {
    /// A file that `turnhall backup` wrote, or - for standard input
    file: PathBuf,
    /// Replace the data in the folder, which is kept in a folder beside the new
    #[arg(long)]
    replace: bool,
    #[command(flatten)]
    folder: Folder,
}

impl Restore {
    pub async fn run(self) -> Result<(), StartError> {
        let folder = self.folder.data_dir.as_path();
        let (input, size) = self.open().map_err(|error| self.refusal(error))?;
        let data_dir = DataDir::open(folder)?;
        if data_dir.has_data() && !self.replace {
            return Err(failure(format!(
                "{} holds data; give --replace to set that aside, or choose another --data-dir",
                folder.display()
            )));
        }
        let staging = data_dir.staging()?;
        let place = staging.path().to_owned();
        let unpack = move || Ok(archive::unpack(Progress::start("Unpacking", size).bar.wrap_read(input), &place));
        let manifest = blocking(unpack).await?.map_err(|error| self.refusal(error))?;
        let has_secret = staging.path().join(SECRET).exists();
        check(staging.path(), has_secret).await.map_err(|error| self.refusal(error))?;

        let replaced = data_dir.install(staging)?;
        print(&format!("Restored {} as it was at {}, under a new epoch.", folder.display(), manifest.create_time))?;
        if let Some(replaced) = replaced {
            print(&format!("What it held is in {}.", replaced.display()))?;
        }
        if has_secret { Ok(()) } else { print("The backup holds no secret. Give the server the --secret that it had.") }
    }

    fn open(&self) -> io::Result<(Box<dyn Read + Send>, Option<u64>)> {
        if is_stream(&self.file) {
            let refusal = || io::Error::other("standard input is a terminal");
            return if io::stdin().is_terminal() { Err(refusal()) } else { Ok((Box::new(io::stdin()), None)) };
        }
        let file = File::open(&self.file)?;
        match file.metadata()? {
            about if about.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
            about => Ok((Box::new(file), Some(about.len()).filter(|_| about.is_file()))),
        }
    }

    fn refusal(&self, cause: impl std::fmt::Display) -> StartError {
        failure(format!("{} was not restored, and no data was changed: {cause}", self.file.display()))
    }
}

async fn check(unpacked: &Path, has_secret: bool) -> Result<(), StartError> {
    let _progress = Progress::start("Checking the database", None);
    if has_secret {
        DataDir::secret_in(unpacked)?;
    }
    sqlite_file::revive(&unpacked.join(DATABASE), &tables::all_migrations()).await.map_err(failure)
}
