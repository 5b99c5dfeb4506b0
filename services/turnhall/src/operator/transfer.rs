//! `turnhall move-to-postgres`.

use std::time::Duration;

use clap::Args;
use turnhall_store::transfer;
use turnhall_store::transfer::Transferred;

use super::progress::Progress;
use super::{Folder, reach_postgres};
use crate::data_dir::{DataDir, SECRET};
use crate::output::{failure, print};
use crate::{StartError, tables};

#[derive(Args)]
pub struct MoveToPostgres {
    /// The empty database, as postgres://USER:PASSWORD@HOST/DATABASE
    #[arg(long, env = "TURNHALL_DATABASE_URL", hide_env_values = true, value_name = "URL")]
    database_url: String,
    #[command(flatten)]
    folder: Folder,
}

impl MoveToPostgres {
    pub async fn run(self) -> Result<(), StartError> {
        let folder = &self.folder.data_dir;
        let file = DataDir::database_in(folder).await?;
        // Whatever a server committed after the copy would be left behind.
        let _lock = DataDir::open(folder)?;
        let database = reach_postgres(&self.database_url, Duration::ZERO).await?;

        let progress = Progress::start("Copying and verifying", Some(0));
        let show = |so_far: Transferred| {
            progress.bar.set_length(2 * so_far.rows);
            progress.bar.set_position(so_far.copied + so_far.verified);
        };
        let moved = transfer::from_sqlite(&database, &file, &tables::all_migrations(), show).await;
        drop(progress);
        let Transferred { tables, rows, .. } = moved.map_err(|error| failure(format!("the move failed: {error}")))?;
        print(&format!(
            "Copied and verified {rows} rows in {tables} tables. {} still has its data.",
            folder.display()
        ))?;
        match folder.join(SECRET) {
            secret if secret.exists() => {
                print(&format!("Give the cluster the text of {} as its secret.", secret.display()))
            }
            _ => print("Give the cluster the secret that the server had."),
        }
    }
}
