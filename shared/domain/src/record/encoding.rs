//! From the bytes of a file to text whose lines all end in `\n`.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::BadFile;

/// How zip, gzip, bzip2, Zstandard, xz, 7z, PDF and RTF files begin.
const SIGNATURES: [&[u8]; 8] =
    [b"PK\x03\x04", b"\x1f\x8b", b"BZh9", b"\x28\xb5\x2f\xfd", b"\xfd7zXZ", b"7z\xbc\xaf", b"%PDF-", b"{\\rtf"];

pub(super) fn decode(bytes: &[u8]) -> Result<String, BadFile> {
    if SIGNATURES.iter().any(|signature| bytes.starts_with(signature)) {
        return Err(BadFile::NotText);
    }
    let (encoding, mark_length) = Encoding::for_bom(bytes).unwrap_or_else(|| (guess(bytes), 0));
    let bytes = &bytes[mark_length..];
    let text =
        if encoding == UTF_8 { decode_lines(bytes) } else { encoding.decode_without_bom_handling(bytes).0.into() };
    // Windows' text mode turns CRLF into CR CR LF.
    Ok(if text.contains('\r') { text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n") } else { text })
}

/// Games are mostly ASCII, so in UTF-16 every other byte is mostly zero.
fn guess(bytes: &[u8]) -> &'static Encoding {
    let pairs = || bytes.chunks_exact(2).take(4096);
    let is_common =
        |zero: usize| pairs().filter(|pair| pair[zero] == 0 && pair[1 - zero] != 0).count() * 4 > pairs().len();
    match (is_common(0), is_common(1)) {
        (_, true) => UTF_16LE,
        (true, _) => UTF_16BE,
        _ => UTF_8,
    }
}

/// A collection is often joined from files in UTF-8 and in Latin-1, so each line is judged by itself.
fn decode_lines(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for line in bytes.split_inclusive(|byte| matches!(byte, b'\n' | b'\r')) {
        match str::from_utf8(line) {
            Ok(line) => text.push_str(line),
            Err(_) => text.push_str(&WINDOWS_1252.decode_without_bom_handling(line).0),
        }
    }
    text
}
