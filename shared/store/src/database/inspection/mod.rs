//! Looks for damage in a SQLite file and its write-ahead log (WAL), without changing either.
//!
//! An ordinary connection cannot do this. It reads the missing pages of a short file as zeros, drops a garbled WAL in
//! silence, and writes the WAL into the file as it closes.

mod wal;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{AssertSqlSafe, ConnectOptions, Connection, SqliteConnection};

use self::wal::Wal;
use super::epoch;
use super::migrations::EPOCH_MIGRATIONS;
use super::sqlite_file::{TABLES, unusable, url_path};
use crate::StoreError;

const HEADER_SIZE: usize = 100;
const MAGIC: &[u8] = b"SQLite format 3\0";
/// SQLite keeps its locks here, and never writes the page around it.
const LOCK_OFFSET: u32 = 1 << 30;

/// What a sound database holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Contents {
    /// Empty tables at most.
    Unused,
    Used,
}

/// Reads the WAL, the schema and one row of each table, so the time does not grow with the database.
///
/// This process must have no connection to `file`, since closing a file drops the process's locks on it. If another
/// process is writing, this may report damage that is not there.
pub async fn inspect(file: &Path) -> Result<Contents, StoreError> {
    let index = beside(file, "-shm");
    let had_index = index.exists();
    match inspect_once(file).await {
        // Try again: a connection left by an earlier server in this process has just closed, and deleted the WAL.
        Err(_) if had_index && !index.exists() => inspect_once(file).await,
        verdict => verdict,
    }
}

async fn inspect_once(file: &Path) -> Result<Contents, StoreError> {
    // SQLite must first roll back a write that was broken off, and the file may be in any state until then.
    let is_mid_write = fs::metadata(beside(file, "-journal")).is_ok_and(|journal| journal.len() > 0);
    let path = file.to_owned();
    let layout = tokio::task::spawn_blocking(move || Layout::read(&path)).await;
    let layout = layout.map_err(|error| unusable(file, error))??;
    if is_mid_write {
        return Ok(if layout.page_count > 1 { Contents::Used } else { Contents::Unused });
    }
    layout.check()?;

    let index = beside(file, "-shm");
    let (parameters, makes_index) = match layout.wal.page_count {
        None => ("immutable=1", false),
        Some(_) if index.exists() => ("readonly_shm=1", false),
        // SQLite cannot read a WAL without a file for its index.
        Some(_) => ("", true),
    };
    let contents = read_contents(&format!("file:{}?{parameters}", url_path(file)?)).await;
    if makes_index && contents.is_err() {
        let _ = fs::remove_file(index);
    }
    contents.map_err(|error| if matches!(error, StoreError::Damaged(_)) { error } else { unusable(file, error) })
}

/// Which pages the database should have, and where they are.
struct Layout {
    page_size: u32,
    page_count: u32,
    file_size: u64,
    wal: Wal,
}

impl Layout {
    fn read(path: &Path) -> Result<Self, StoreError> {
        let unreadable = |error| unusable(path, error);
        let (file, mut header) = (File::open(path).map_err(unreadable)?, Vec::new());
        (&file).take(HEADER_SIZE as u64).read_to_end(&mut header).map_err(unreadable)?;
        let file_size = file.metadata().map_err(unreadable)?.len();
        if header.iter().zip(MAGIC).any(|(found, expected)| found != expected) {
            return Err(damaged("the file is not a database"));
        }
        if header.len() < HEADER_SIZE {
            return Err(damaged("the file is cut short, within its header"));
        }
        let page_size = match word(&header, 16) >> 16 {
            1 => 65_536,
            size if size >= 512 && size.is_power_of_two() => size,
            _ => return Err(damaged("the file's header is garbled")),
        };
        let wal = match File::open(beside(path, "-wal")) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Wal::default(),
            opened => opened.and_then(|wal| Wal::read(wal, page_size)).map_err(unreadable)?,
        };
        Ok(Self { page_size, page_count: wal.page_count.unwrap_or(word(&header, 28)), file_size, wal })
    }

    /// A short file is sound if the WAL has the rest, as it does before a checkpoint and in the middle of one.
    fn check(&self) -> Result<(), StoreError> {
        if self.wal.is_garbled {
            return Err(damaged("its write-ahead log is garbled"));
        }
        let in_file = u32::try_from(self.file_size / u64::from(self.page_size)).unwrap_or(u32::MAX);
        let lock_page = LOCK_OFFSET / self.page_size + 1;
        let mut past_the_end = (in_file..self.page_count).map(|index| index + 1);
        match past_the_end.find(|page| *page != lock_page && !self.wal.pages.contains(page)) {
            Some(page) => Err(damaged(&format!("the file is cut short, at page {page} of {}", self.page_count))),
            None => Ok(()),
        }
    }
}

async fn read_contents(uri: &str) -> Result<Contents, StoreError> {
    let options = SqliteConnectOptions::new().filename(uri).read_only(true).disable_statement_logging();
    let mut connection = options.connect().await?;
    let contents = read_tables(&mut connection).await;
    connection.close().await?;
    contents
}

async fn read_tables(connection: &mut SqliteConnection) -> Result<Contents, StoreError> {
    let tables: Vec<String> = sqlx::query_scalar(TABLES).fetch_all(&mut *connection).await?;
    if !tables.is_empty() && !tables.iter().any(|table| table == EPOCH_MIGRATIONS.table) {
        return Err(damaged("the file is a SQLite database, but not Turnhall's"));
    }
    let mut contents = Contents::Unused;
    for table in tables {
        let first_row = AssertSqlSafe(format!("SELECT 1 FROM \"{}\" NOT INDEXED LIMIT 1", table.replace('"', "\"\"")));
        let has_rows = sqlx::query(first_row).fetch_optional(&mut *connection).await?.is_some();
        if has_rows && table != epoch::TABLE && !table.ends_with("_migrations") {
            contents = Contents::Used;
        }
    }
    Ok(contents)
}

fn beside(file: &Path, suffix: &str) -> PathBuf {
    let mut name = file.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn word(bytes: &[u8], offset: usize) -> u32 {
    u32::from_be_bytes([bytes[offset], bytes[offset + 1], bytes[offset + 2], bytes[offset + 3]])
}

fn damaged(cause: &str) -> StoreError {
    StoreError::Damaged(cause.to_owned())
}
