//! Work on a whole SQLite file. It has a connection of its own, and no time limit.

use std::path::Path;
use std::str::FromStr;

use sqlx::ConnectOptions;
use sqlx::any::AnyConnectOptions;

use super::session::Session;
use super::{Migrations, epoch, migrations};
use crate::{StoreError, sql};

/// In the order of their creation, which is the order that references between them need.
pub(super) const TABLES: &str =
    "SELECT name FROM sqlite_schema WHERE type = 'table' AND substr(name, 1, 7) <> 'sqlite_' ORDER BY rowid";

/// Writes the database as it is at one instant to a new file. A server that is using it goes on writing.
pub async fn snapshot(file: &Path, copy: &Path) -> Result<(), StoreError> {
    let absolute = std::path::absolute(copy).map_err(|error| unusable(copy, error))?;
    let target = absolute.to_str().ok_or_else(|| unusable(copy, "its path is not UTF-8"))?;
    let mut connection = open(file, "ro").await?;
    let copied = async {
        read_epoch(&mut connection).await?;
        sql!("VACUUM INTO $1", target).run_on(&mut connection).await
    };
    let outcome = copied.await;
    connection.close().await?;
    outcome
}

/// Makes a snapshot ready to take a database's place: checks it, migrates it, and starts a new epoch.
pub async fn revive(file: &Path, schemas: &[&Migrations]) -> Result<(), StoreError> {
    let mut connection = open(file, "rw").await?;
    let revived = async {
        let verdict: Vec<(String,)> = sql!("PRAGMA quick_check(1)").fetch_on(&mut connection).await?;
        if let Some((fault,)) = verdict.iter().find(|(verdict,)| verdict != "ok") {
            return Err(StoreError::Damaged(fault.escape_debug().to_string()));
        }
        read_epoch(&mut connection).await?;
        migrations::run_whole(&mut connection, schemas).await?;
        epoch::begin_next().run_on(&mut connection).await
    };
    let outcome = revived.await;
    connection.close().await?;
    outcome
}

/// Fails for a database that is not Turnhall's.
pub(super) async fn read_epoch(connection: &mut Session) -> Result<String, StoreError> {
    epoch::only(epoch::read().fetch_on(connection).await.map(|mut rows| rows.pop()))
}

pub(super) async fn open(file: &Path, mode: &str) -> Result<Session, StoreError> {
    let mut connection =
        Session::Sqlite(options_for(file, mode)?.connect().await.map_err(|error| unusable(file, error))?);
    sql!("PRAGMA secure_delete = ON").run_on(&mut connection).await?;
    Ok(connection)
}

pub(super) fn options_for(file: &Path, mode: &str) -> Result<AnyConnectOptions, StoreError> {
    sqlx::any::install_default_drivers();
    Ok(AnyConnectOptions::from_str(&format!("sqlite://{}?mode={mode}", url_path(file)?))?.disable_statement_logging())
}

/// The file's absolute path, escaped for a URL.
pub(super) fn url_path(file: &Path) -> Result<String, StoreError> {
    let absolute = std::path::absolute(file).map_err(|error| unusable(file, error))?;
    let url = url::Url::from_file_path(absolute).map_err(|()| unusable(file, "not a usable path"))?;
    Ok(url.path().to_owned())
}

pub(super) fn unusable(file: &Path, cause: impl std::fmt::Display) -> StoreError {
    StoreError::Unfit(format!("{} cannot be opened: {cause}", file.display()))
}
