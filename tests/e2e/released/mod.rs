//! What each release has promised, from the records in `tests/released/VERSION`.

mod history;
mod stored;
mod studio;
mod surface;
mod upgrades;

use std::path::{Path, PathBuf};

const RECORDS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/released");

fn releases() -> Vec<PathBuf> {
    let entries = Path::new(RECORDS).read_dir().unwrap().map(|entry| entry.unwrap().path());
    let releases: Vec<_> = entries.filter(|path| path.is_dir()).collect();
    assert!(!releases.is_empty());
    releases
}

/// Writes this version's records to the folder that `tests/released/record` names, or else to a scratch one, and
/// checks the code against them.
#[tokio::test]
#[ignore = "writes a release's records"]
async fn record() {
    let scratch = tempfile::TempDir::new().unwrap();
    let folder = std::env::var_os("TURNHALL_TEST_RECORDS").map_or(scratch.path().into(), PathBuf::from);
    surface::record(&folder).await;
    stored::record(&folder).await;
    stored::assert_sqlite_opens(&folder).await;
    stored::assert_postgres_opens(&folder).await;
}
