//! What a crash leaves is sound, and what has lost a commit is not.

use std::fs;

use tempfile::TempDir;
use turnhall_store::{Contents, Database, StoreError, inspect, migrate, row, sql};

use crate::{SCHEMA, number};

const PAGE: usize = 4096;
const WAL_HEADER: usize = 32;
const FRAME: usize = 24 + PAGE;
const NAME: &str = "my games? 100% #1 é.db";
const ROWS: i64 = 90;

/// The files of a server that was killed, with a third of its rows in the WAL alone.
struct Crash {
    file: Vec<u8>,
    wal: Vec<u8>,
    /// The file after the next checkpoint.
    checkpointed: Vec<u8>,
}

async fn crash() -> Crash {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join(NAME);
    let add = async |database: &Database, tens: std::ops::Range<i64>| {
        for ten in tens {
            let rows = (ten * 10..ten * 10 + 10).map(|age| row![format!("{age:0400}"), age]);
            database.execute(sql!("INSERT INTO notes (id, age)").rows(rows)).await.unwrap();
        }
    };
    let database = Database::sqlite(&path).await.unwrap();
    migrate(&database, &[&SCHEMA]).await.unwrap();
    add(&database, 0..6).await;
    database.close().await;
    let database = Database::sqlite(&path).await.unwrap();
    add(&database, 6..9).await;
    let (file, wal) = (fs::read(&path).unwrap(), fs::read(folder.path().join(format!("{NAME}-wal"))).unwrap());
    database.close().await;
    Crash { file, wal, checkpointed: fs::read(&path).unwrap() }
}

/// Returns how many rows SQLite finds in files that pass, or else the damage.
async fn check(file: &[u8], wal: &[u8]) -> Result<i64, String> {
    let folder = TempDir::new().unwrap();
    let (path, wal_path) = (folder.path().join(NAME), folder.path().join(format!("{NAME}-wal")));
    fs::write(&path, file).unwrap();
    fs::write(&wal_path, wal).unwrap();
    let verdict = inspect(&path).await;
    assert!(fs::read(&path).unwrap() == file && fs::read(&wal_path).unwrap() == wal, "a file was changed");
    match verdict {
        Ok(contents) => assert_eq!(contents, Contents::Used),
        Err(StoreError::Damaged(cause)) => {
            assert_eq!(folder.path().read_dir().unwrap().count(), 2);
            return Err(cause);
        }
        Err(other) => panic!("{other}"),
    }
    let database = Database::sqlite(&path).await.unwrap();
    assert_eq!(database.fetch::<(String,)>(sql!("PRAGMA integrity_check")).await.unwrap(), [("ok".into(),)]);
    let rows = number(&database, "SELECT count(*) FROM notes").await;
    database.close().await;
    Ok(rows)
}

#[tokio::test]
async fn a_file_that_is_cut_anywhere_is_refused_unless_the_wal_has_all_that_is_gone() {
    let Crash { file, wal, checkpointed } = crash().await;
    for length in (0..checkpointed.len()).step_by(PAGE / 2).chain([1, 99, 100, checkpointed.len() - 1]) {
        assert!(check(&checkpointed[..length], &[]).await.unwrap_err().contains("cut short"), "{length}");
    }
    for length in (0..file.len()).step_by(PAGE / 2) {
        match check(&file[..length], &wal).await {
            Ok(rows) => assert!(rows == ROWS && length > file.len() / 2, "{rows} rows at {length}"),
            Err(cause) => assert!(cause.contains("cut short"), "{cause}"),
        }
    }
}

#[tokio::test]
async fn a_checkpoint_that_is_broken_off_anywhere_loses_nothing() {
    let Crash { file, wal, checkpointed } = crash().await;
    assert!(checkpointed.len() > file.len());
    for written in (0..=checkpointed.len()).step_by(PAGE / 2) {
        let partial = [&checkpointed[..written], file.get(written..).unwrap_or_default()].concat();
        assert_eq!(check(&partial, &wal).await, Ok(ROWS), "{written}");
    }
}

#[tokio::test]
async fn a_commit_that_is_torn_anywhere_loses_only_itself() {
    let Crash { file, wal, .. } = crash().await;
    let mut found = Vec::new();
    for length in [0, 10].into_iter().chain((WAL_HEADER..=wal.len()).step_by(FRAME / 2)) {
        found.push(check(&file, &wal[..length]).await.unwrap());
    }
    found.dedup();
    assert_eq!(found, [60, 70, 80, ROWS]);

    // A power cut can keep a later frame of the last commit, and lose an earlier one.
    let mut holed = wal.clone();
    holed[wal.len() - 2 * FRAME..wal.len() - FRAME].fill(0);
    assert_eq!(check(&file, &holed).await, Ok(80));
}

#[tokio::test]
async fn a_garbled_file_or_wal_is_refused() {
    let Crash { file, wal, checkpointed } = crash().await;
    let flipped = |bytes: &[u8], place: usize| {
        let mut bytes = bytes.to_vec();
        bytes[place] ^= 0xff;
        bytes
    };
    for place in [0, 17, WAL_HEADER + 9, WAL_HEADER + FRAME + 100] {
        assert_eq!(check(&file, &flipped(&wal, place)).await.unwrap_err(), "its write-ahead log is garbled", "{place}");
    }
    for (place, cause) in [(0, "not a database"), (16, "header"), (21, "not a database"), (100, "malformed")] {
        let said = check(&flipped(&checkpointed, place), &[]).await.unwrap_err();
        assert!(said.contains(cause), "{place}: {said}");
    }
    assert!(check(&flipped(&file, PAGE), &wal).await.unwrap_err().contains("malformed"));
}

/// A server that is started again in one process may meet a connection that its shutdown gave up on.
#[tokio::test]
async fn a_last_connection_that_closes_meanwhile_is_no_damage() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join(NAME);
    for round in 0..100_i64 {
        let database = Database::sqlite(&path).await.unwrap();
        migrate(&database, &[&SCHEMA]).await.unwrap();
        database.execute(sql!("INSERT INTO notes (id, age)").rows([row![round.to_string(), round]])).await.unwrap();
        assert_eq!(tokio::join!(inspect(&path), database.close()).0.unwrap(), Contents::Used);
    }
}
