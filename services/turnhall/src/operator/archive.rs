//! A backup's file: a gzipped tar of a manifest, the secret and the database. The checksum of gzip covers them all.
//!
//! Every later release must read this, and an earlier one passes over the fields and entries that it does not know.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::time::SystemTime;

use flate2::Compression;
use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};
use turnhall_store::{StoreError, release};

use crate::data_dir::{self, DATABASE, SECRET};

/// The first entry.
const MANIFEST: &str = "turnhall-backup.json";
const LARGEST_MANIFEST: u64 = 64 * 1024;
/// The oldest release that can read what this one writes. The database inside has a say of its own.
const OLDEST_READER: &str = release::ANY;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Manifest {
    pub release: String,
    oldest_release: String,
    /// In RFC 3339.
    pub create_time: String,
}

/// Why a backup was not unpacked.
#[derive(Debug, thiserror::Error)]
pub enum Unreadable {
    #[error("it is not a file that `turnhall backup` wrote")]
    Foreign,
    #[error("it is damaged or incomplete ({0})")]
    Damaged(io::Error),
    #[error(transparent)]
    TooNew(StoreError),
    #[error("it cannot be unpacked: {0}")]
    Unwritable(io::Error),
}

/// `database` is a snapshot of `size` bytes, from the moment `taken`.
pub fn pack(
    output: impl Write,
    taken: SystemTime,
    secret: Option<&[u8]>,
    database: impl Read,
    size: u64,
) -> io::Result<()> {
    let manifest = serde_json::to_vec_pretty(&Manifest {
        release: release::CURRENT.to_owned(),
        oldest_release: OLDEST_READER.to_owned(),
        create_time: humantime::format_rfc3339_seconds(taken).to_string(),
    })?;
    let mut archive = tar::Builder::new(GzEncoder::new(output, Compression::fast()));
    let mut append = |name: &str, size: u64, content: &mut dyn Read| {
        let mut header = tar::Header::new_gnu();
        header.set_size(size);
        header.set_mode(0o600);
        header.set_mtime(taken.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs());
        archive.append_data(&mut header, name, content)
    };
    append(MANIFEST, manifest.len() as u64, &mut &*manifest)?;
    if let Some(mut secret) = secret {
        append(SECRET, secret.len() as u64, &mut secret)?;
    }
    append(DATABASE, size, &mut { database })?;
    archive.into_inner()?.finish()?.flush()
}

/// Writes the database and any secret into an empty folder. They are whole only if this succeeds.
pub fn unpack(mut input: impl Read, folder: &Path) -> Result<Manifest, Unreadable> {
    let mut magic = [0; GZIP_MAGIC.len()];
    input.read_exact(&mut magic).map_err(Unreadable::Damaged)?;
    if magic != GZIP_MAGIC {
        return Err(Unreadable::Foreign);
    }
    let mut contents = Faulty { reader: MultiGzDecoder::new(magic.chain(input)), fault: None };
    let unpacked = unpack_entries(&mut contents, folder);
    // The checksum comes last, and says whether what looked wrong is damage.
    if !matches!(unpacked, Err(Unreadable::Unwritable(_))) && contents.fault.is_none() {
        let _ = io::copy(&mut contents, &mut io::sink());
    }
    contents.fault.map_or(unpacked, |fault| Err(Unreadable::Damaged(fault)))
}

fn unpack_entries(contents: impl Read, folder: &Path) -> Result<Manifest, Unreadable> {
    let mut archive = tar::Archive::new(contents);
    let mut entries = archive.entries().map_err(Unreadable::Damaged)?;
    let first = entries.next().and_then(Result::ok).filter(|entry| *entry.path_bytes() == *MANIFEST.as_bytes());
    let manifest = first.and_then(|entry| serde_json::from_reader(entry.take(LARGEST_MANIFEST)).ok());
    let manifest: Manifest = manifest.ok_or(Unreadable::Foreign)?;
    release::check("it", &manifest.release, &manifest.oldest_release).map_err(Unreadable::TooNew)?;

    for entry in entries {
        let mut entry = entry.map_err(Unreadable::Damaged)?;
        // No path in the archive is ever used as one.
        if let Some(name) = [SECRET, DATABASE].into_iter().find(|name| *entry.path_bytes() == *name.as_bytes()) {
            let write = |mut file: File| io::copy(&mut entry, &mut file).and_then(|_| file.sync_all());
            data_dir::create_private(&folder.join(name)).and_then(write).map_err(Unreadable::Unwritable)?;
        }
    }
    if folder.join(DATABASE).exists() {
        Ok(manifest)
    } else {
        Err(Unreadable::Damaged(io::Error::other("no database")))
    }
}

/// Keeps its reader's error, which a copy would not tell from its writer's.
struct Faulty<R> {
    reader: R,
    fault: Option<io::Error>,
}

impl<R: Read> Read for Faulty<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer).map_err(|error| match error.kind() {
            io::ErrorKind::Interrupted => error,
            _ => self.fault.get_or_insert(error).kind().into(),
        })
    }
}
