//! `turnhall backup`.

use std::fs::{self, File};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use clap::Args;
use indicatif::HumanBytes;
use turnhall_store::sqlite_file;

use super::progress::Progress;
use super::{Folder, archive, blocking, is_stream};
use crate::StartError;
use crate::data_dir::{self, DATABASE, DataDir, SECRET, Scratch};
use crate::output::{failure, print};

const MEASURE_PAUSE: Duration = Duration::from_millis(200);

#[derive(Args)]
pub struct Backup {
    /// The file to write, such as turnhall.tar.gz, or - for standard output
    file: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    replace: bool,
    #[command(flatten)]
    folder: Folder,
}

impl Backup {
    pub async fn run(self) -> Result<(), StartError> {
        let data_dir = self.folder.data_dir.as_path();
        let database = DataDir::database_in(data_dir).await?;
        let secret = match fs::read(data_dir.join(SECRET)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            read => Some(read.map_err(|error| failure(format!("the secret cannot be read: {error}")))?),
        };
        if secret.is_none() {
            eprintln!(
                "The folder holds no secret. Keep the server's --secret too: tokens and the admin key depend on it."
            );
        } else {
            // A backup with a bad secret could not be restored.
            DataDir::secret_in(data_dir)?;
        }
        let place = self.place(data_dir)?;
        let scratch = Scratch::for_backup(place, data_dir).map_err(|error| self.unwritable(error))?;
        let (copy, draft) = (scratch.path().join(DATABASE), scratch.path().join("backup"));

        let taken = SystemTime::now();
        snapshot(&database, &copy).await?;
        if is_stream(&self.file) {
            return blocking(move || pack(io::stdout().lock(), taken, secret, &copy).map_err(failure)).await;
        }
        let file = data_dir::create_private(&draft).map_err(|error| self.unwritable(error))?;
        let write =
            move || Ok(pack(&file, taken, secret, &copy).and_then(|()| file.sync_all()).and_then(|()| file.metadata()));
        let size = blocking(write).await?.map_err(|error| self.unwritable(error))?.len();
        self.check_name()?;
        fs::rename(&draft, &self.file).and_then(|()| data_dir::sync(place)).map_err(|error| self.unwritable(error))?;
        print(&format!("Wrote {} ({}).", self.file.display(), HumanBytes(size)))
    }

    /// Where the work is done: beside the file, which then gets its name whole, in one step.
    fn place<'a>(&'a self, data_dir: &'a Path) -> Result<&'a Path, StartError> {
        if is_stream(&self.file) {
            let refusal = || failure("standard output is a terminal; send it to a file, or name one");
            return if io::stdout().is_terminal() { Err(refusal()) } else { Ok(data_dir) };
        }
        self.check_name()?;
        let place = self.file.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."));
        let is_in_data_dir =
            fs::canonicalize(place).is_ok_and(|it| fs::canonicalize(data_dir).is_ok_and(|dir| dir == it));
        if is_in_data_dir && self.file.file_name().is_some_and(data_dir::is_own_name) {
            return Err(failure(format!("{} is one of the server's own files", self.file.display())));
        }
        Ok(place)
    }

    fn check_name(&self) -> Result<(), StartError> {
        let problem = match fs::metadata(&self.file) {
            Ok(existing) if !existing.is_file() => "is not a file; name one, or - for standard output",
            Ok(_) if !self.replace => "exists; choose another name, or give --replace",
            _ => return Ok(()),
        };
        Err(failure(format!("{} {problem}", self.file.display())))
    }

    fn unwritable(&self, error: io::Error) -> StartError {
        failure(format!("{} cannot be written: {error}", self.file.display()))
    }
}

/// SQLite does not say how far it is, but the copy's size does.
async fn snapshot(database: &Path, copy: &Path) -> Result<(), StartError> {
    let size = |file| fs::metadata(file).map_or(0, |file| file.len());
    let progress = Progress::start("Copying the database", Some(size(database)));
    let mut copying = std::pin::pin!(sqlite_file::snapshot(database, copy));
    loop {
        match tokio::time::timeout(MEASURE_PAUSE, &mut copying).await {
            Ok(copied) => return copied.map_err(|error| failure(format!("the database cannot be copied: {error}"))),
            Err(_) => progress.bar.set_position(size(copy)),
        }
    }
}

fn pack(output: impl io::Write, taken: SystemTime, secret: Option<Vec<u8>>, copy: &Path) -> io::Result<()> {
    let copy = File::open(copy)?;
    let size = copy.metadata()?.len();
    let progress = Progress::start("Compressing it", Some(size));
    archive::pack(output, taken, secret.as_deref(), progress.bar.wrap_read(copy), size)
}
