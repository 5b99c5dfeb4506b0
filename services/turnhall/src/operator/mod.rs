//! An operator's commands that work on this machine's server or its data, and need no key.

mod archive;
mod backup;
mod health;
mod migrate;
mod progress;
mod restore;
mod transfer;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::{Args, Subcommand};
use turnhall_store::{Database, StoreError, epoch};

use crate::data_dir::DataDir;
use crate::output::{failure, print};
use crate::{ServerBuilder, StartError, stores};

const RETRY_PAUSE: Duration = Duration::from_millis(250);

#[derive(Subcommand)]
pub enum OperatorCommand {
    /// Bring the database up to date for this release
    Migrate(migrate::Migrate),
    /// Write the data of a server that runs alone to one file, while it goes on serving
    Backup(backup::Backup),
    /// Put a backup in the folder of a server that runs alone
    Restore(restore::Restore),
    /// Copy the data of a server that runs alone into an empty PostgreSQL database
    MoveToPostgres(transfer::MoveToPostgres),
    /// Exit with 0 if the server on this machine is ready, and with 1 if not
    Health(health::Health),
}

impl OperatorCommand {
    pub async fn run(self, builder: &ServerBuilder) -> Result<(), StartError> {
        match self {
            Self::Migrate(command) => command.run().await,
            Self::Backup(command) => {
                check_alone(builder, "back that up with pg_dump")?;
                command.run().await
            }
            Self::Restore(command) => {
                check_alone(builder, "restore that with pg_restore")?;
                command.run().await
            }
            Self::MoveToPostgres(command) => command.run().await,
            Self::Health(command) => command.run().await,
        }
    }
}

#[derive(Args)]
struct Folder {
    /// The folder of a server that runs alone
    #[arg(long, env = "TURNHALL_DATA_DIR", default_value = "turnhall-data", value_name = "FOLDER")]
    data_dir: PathBuf,
}

/// Where a cluster's settings are in force, the folder is at best what it was moved from.
fn check_alone(builder: &ServerBuilder, instead: &str) -> Result<(), StartError> {
    if builder.has_setting("database-url") {
        return Err(failure(format!("this program sets database-url, so the data is in PostgreSQL; {instead}")));
    }
    match std::env::var_os("TURNHALL_DATABASE_URL") {
        None => Ok(()),
        Some(_) => Err(failure(format!(
            "TURNHALL_DATABASE_URL is set, so the data is in PostgreSQL; {instead}, or unset it to use the data folder"
        ))),
    }
}

/// `turnhall admin new-epoch`. It goes to the database itself, so it can run before any service does.
pub async fn new_epoch(database_url: Option<&str>, data_dir: &Path) -> Result<(), StartError> {
    let database = match database_url {
        Some(url) => reach_postgres(url, Duration::ZERO).await?,
        None => Database::sqlite(&DataDir::database_in(data_dir).await?).await.map_err(failure)?,
    };
    let changed = epoch::change(&database).await;
    database.close().await;
    print(&format!("The {} database has the new epoch {}.", database.name(), changed.map_err(failure)?))
}

/// Waits for a server that is not there yet, but not for one that turns the URL down.
async fn reach_postgres(url: &str, patience: Duration) -> Result<Database, StartError> {
    let (database, start, mut told) = (stores::postgres(url, 1)?, Instant::now(), String::new());
    loop {
        match turnhall_store::health::try_connection(&database).await {
            Ok(()) => return Ok(database),
            Err(StoreError::Unreachable(cause)) if start.elapsed() < patience => {
                if cause != told {
                    eprintln!("Waiting for PostgreSQL: {cause}");
                    told = cause;
                }
                tokio::time::sleep(RETRY_PAUSE).await;
            }
            Err(error) => return Err(StartError::flag("database-url", format!("cannot be used: {error}"))),
        }
    }
}

/// Whether a file's name stands for standard input or output.
fn is_stream(file: &Path) -> bool {
    file == Path::new("-")
}

async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, StartError> + Send + 'static,
) -> Result<T, StartError> {
    tokio::task::spawn_blocking(work).await.map_err(failure)?
}
