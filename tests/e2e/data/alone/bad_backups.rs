//! Files that must not be restored, and untidy ones that must.

use std::fs;
use std::io::{Read, Write};
use std::process::Command;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

use crate::data::{Home, RELEASE, assert_says, names_in, success};

/// A home with data and a backup of it, `good`, which is unpacked in `parts` too.
async fn backed_up() -> Home {
    let home = Home::new();
    home.serve().await.terminate().await;
    home.run("backup good").await;
    shell(&home, "mkdir parts && tar -xzf good -C parts").await;
    home
}

/// Changes a copy of the parts, and packs `names` with the system's tar.
async fn repacked(home: &Home, change: &str, names: &str) -> Vec<u8> {
    shell(home, &format!("rm -rf copy && cp -R parts copy && cd copy && {change} && tar -czf ../repacked {names}"))
        .await;
    fs::read(home.path("repacked")).unwrap()
}

async fn shell(home: &Home, script: &str) {
    let mut bash = Command::new("bash");
    bash.args(["-c", script]).current_dir(home.path(""));
    success(bash).await;
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn gunzipped(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut plain = Vec::new();
    GzDecoder::new(bytes).read_to_end(&mut plain).ok().map(|_| plain)
}

/// Flips the first byte from `place` on that matters. A few do not: they only say which run of zeros to copy.
fn damaged_from(place: usize, good: &[u8]) -> Vec<u8> {
    let mut flipped = (place..good.len()).map(|place| {
        let mut bytes = good.to_vec();
        bytes[place] ^= 0xff;
        bytes
    });
    flipped.find(|bytes| gunzipped(bytes) != gunzipped(good)).unwrap()
}

fn manifest(release: &str, oldest: &str) -> String {
    let fields = format!(r#""release": "{release}", "oldestRelease": "{oldest}", "createTime": "then", "unknown": 1"#);
    format!("echo '{{{fields}}}' >turnhall-backup.json")
}

const ALL: &str = "turnhall-backup.json secret turnhall.db";

#[tokio::test]
async fn a_damaged_partial_foreign_or_too_new_file_is_refused_and_changes_nothing() {
    let home = backed_up().await;
    let good = fs::read(home.path("good")).unwrap();
    let state = || {
        let names = names_in(&home.data_dir());
        names.into_iter().map(|name| (fs::read(home.data_dir().join(&name)).unwrap(), name)).collect::<Vec<_>>()
    };
    let (before, damaged, foreign) = (state(), "damaged or incomplete", "not a file that `turnhall backup` wrote");
    let too_new = format!("written by Turnhall 99.1.0 and needs 98.0.0 or later, but this is Turnhall {RELEASE}");
    let mut cases = vec![
        ([&good[..], b"more"].concat(), damaged),
        (b"1. e4 e5 *".to_vec(), foreign),
        (gzipped(b"1. e4 e5 *"), foreign),
        (fs::read(home.path("parts/turnhall.db")).unwrap(), foreign),
        (repacked(&home, "true", "turnhall.db secret").await, foreign),
        (repacked(&home, "true", "turnhall-backup.json secret").await, "no database"),
        (repacked(&home, ": >turnhall.db", ALL).await, "not Turnhall's"),
        (repacked(&home, "truncate -s 20000 turnhall.db", ALL).await, "malformed"),
        (repacked(&home, "echo short >secret", ALL).await, "secret"),
        (repacked(&home, &manifest("99.1.0", "98.0.0"), ALL).await, &too_new),
    ];
    for length in [0, 1, 10, 100, good.len() / 2, good.len() - 9, good.len() - 1] {
        cases.push((good[..length].to_vec(), damaged));
    }
    for place in [2, 40, good.len() / 3, good.len() / 2, good.len() - 6, good.len() - 1] {
        cases.push((damaged_from(place, &good), damaged));
    }
    for (number, (bytes, cause)) in cases.into_iter().enumerate() {
        fs::write(home.path("bad"), bytes).unwrap();
        let said = home.refusal("restore bad --replace").await;
        assert_says(&format!("case {number}: {said}"), &["bad was not restored", cause]);
        assert!(state() == before, "case {number} changed the folder");
    }
    assert_says(&home.refusal("restore missing --replace").await, &["missing", "No such file"]);
    assert_says(&home.refusal("restore parts --replace").await, &["parts", "directory"]);
}

#[tokio::test]
async fn a_backup_of_a_newer_release_that_allows_this_one_is_restored_without_its_unknown_entries() {
    let home = backed_up().await;
    let change = format!("{} && touch unknown", manifest("99.1.0", RELEASE));
    repacked(&home, &change, "turnhall-backup.json turnhall.db unknown secret").await;
    home.run("restore repacked --data-dir new").await;
    assert_eq!(names_in(&home.path("new")), ["lock", "secret", "turnhall.db"]);
    assert_eq!(fs::read(home.path("new/secret")).unwrap(), fs::read(home.data_dir().join("secret")).unwrap());
}
