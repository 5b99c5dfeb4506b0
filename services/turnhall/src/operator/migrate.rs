//! `turnhall migrate`.

use std::time::Duration;

use clap::Args;
use turnhall_store::{Database, Migrated, release};

use super::progress::Progress;
use super::{Folder, reach_postgres};
use crate::data_dir::DataDir;
use crate::output::{failure, print};
use crate::settings::{DAY, time_or_none};
use crate::{StartError, tables};

#[derive(Args)]
pub struct Migrate {
    /// PostgreSQL, as postgres://USER:PASSWORD@HOST/DATABASE [default: the database in the data folder]
    #[arg(long, env = "TURNHALL_DATABASE_URL", hide_env_values = true, value_name = "URL")]
    database_url: Option<String>,
    #[command(flatten)]
    folder: Folder,
    /// How long to wait for PostgreSQL to be up
    #[arg(long, default_value = "5m", value_parser = time_or_none(DAY), value_name = "TIME")]
    wait: Duration,
}

impl Migrate {
    pub async fn run(self) -> Result<(), StartError> {
        if let Some(url) = &self.database_url {
            return migrate(reach_postgres(url, self.wait).await?).await;
        }
        let data_dir = DataDir::open(&self.folder.data_dir)?;
        data_dir.check().await?;
        migrate(Database::sqlite(&data_dir.database()).await.map_err(failure)?).await
    }
}

async fn migrate(database: Database) -> Result<(), StartError> {
    let progress = Progress::start("Migrating", None);
    let migrated = turnhall_store::migrate(&database, &tables::all_migrations()).await;
    database.close().await;
    drop(progress);
    let (name, release) = (database.name(), release::CURRENT);
    print(&match migrated.map_err(failure)? {
        Migrated { ahead: Some(later), .. } => {
            format!("The {name} database is that of Turnhall {later}, which Turnhall {release} can use.")
        }
        Migrated { applied: 0, .. } => format!("The {name} database was up to date for Turnhall {release}."),
        Migrated { applied, .. } => {
            format!("The {name} database is now up to date for Turnhall {release}. Steps applied: {applied}.")
        }
    })
}
