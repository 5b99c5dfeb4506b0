//! Reads which pages SQLite's write-ahead log (WAL) holds. The format is at <https://sqlite.org/fileformat2.html#walformat>.

use std::collections::HashSet;
use std::io::{self, Read};

use super::word;

const HEADER_SIZE: usize = 32;
const FRAME_HEADER_SIZE: usize = 24;
/// With its lowest bit set, the checksums read words as big-endian.
const MAGIC: u32 = 0x377f_0682;

/// What SQLite would recover from a WAL.
#[derive(Default)]
pub struct Wal {
    /// The numbers of the committed pages, from 1.
    pub pages: HashSet<u32>,
    /// The database's length in pages at the last commit, if there is one.
    pub page_count: Option<u32>,
    /// Whether SQLite would drop commits that were once complete. A crash can only tear the last one, so this is
    /// damage.
    pub is_garbled: bool,
}

impl Wal {
    pub fn read(mut file: impl Read, page_size: u32) -> io::Result<Self> {
        let (mut wal, mut header) = (Self::default(), [0; HEADER_SIZE]);
        let mut frame = vec![0; FRAME_HEADER_SIZE + page_size as usize];
        if !fill(&mut file, &mut header)? || !fill(&mut file, &mut frame)? {
            return Ok(wal);
        }
        let decode = if word(&header, 0) & 1 == 1 { u32::from_be_bytes } else { u32::from_le_bytes };
        let mut sum = checksum([0, 0], &header[..24], decode);
        // SQLite syncs the header before it writes a frame.
        if word(&header, 0) & !1 != MAGIC || word(&header, 8) != page_size || sum != stored_sum(&header, 24) {
            return Ok(Self { is_garbled: true, ..wal });
        }

        let (mut uncommitted, mut is_broken, mut follows_lost_commit) = (Vec::new(), false, false);
        loop {
            // Frames with another salt are left from before the WAL was last started over.
            let is_current = frame[8..16] == header[16..24];
            let is_valid = is_current
                && checksum(checksum(sum, &frame[..8], decode), &frame[FRAME_HEADER_SIZE..], decode)
                    == stored_sum(&frame, 16);
            let commit = Some(word(&frame, 4)).filter(|&page_count| is_current && page_count > 0);
            is_broken |= !is_valid;
            // Nothing is written after a commit until that is on disk.
            wal.is_garbled |= is_valid && follows_lost_commit;
            follows_lost_commit = is_broken && commit.is_some();
            if !is_broken {
                uncommitted.push(word(&frame, 0));
                if commit.is_some() {
                    wal.pages.extend(uncommitted.drain(..));
                    wal.page_count = commit;
                }
            }
            sum = stored_sum(&frame, 16);
            if !fill(&mut file, &mut frame)? {
                return Ok(wal);
            }
        }
    }
}

/// Returns false if the file ends first.
fn fill(file: &mut impl Read, buffer: &mut [u8]) -> io::Result<bool> {
    match file.read_exact(buffer) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(false),
        read => read.map(|()| true),
    }
}

fn stored_sum(bytes: &[u8], offset: usize) -> [u32; 2] {
    [word(bytes, offset), word(bytes, offset + 4)]
}

fn checksum([mut first, mut second]: [u32; 2], bytes: &[u8], decode: fn([u8; 4]) -> u32) -> [u32; 2] {
    for &[even, odd] in bytes.as_chunks::<4>().0.as_chunks::<2>().0 {
        first = first.wrapping_add(decode(even)).wrapping_add(second);
        second = second.wrapping_add(decode(odd)).wrapping_add(first);
    }
    [first, second]
}
