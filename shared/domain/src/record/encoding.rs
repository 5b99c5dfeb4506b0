//! From the bytes of a file to text whose lines all end in `\n`.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::BadFile;

/// How zip, gzip, bzip2, Zstandard, xz, 7z, PDF and RTF files begin.
const SIGNATURES: [&[u8]; 8] =
    [b"PK\x03\x04", b"\x1f\x8b", b"BZh9", b"\x28\xb5\x2f\xfd", b"\xfd7zXZ", b"7z\xbc\xaf", b"%PDF-", b"{\\rtf"];

/// Detection is slow, and gains nothing from more bytes than this.
const LONGEST_SAMPLE: usize = 64 << 10;

/// `…`, quotes, dashes, the no-break space, `±` and `½` in the Windows code pages. They say nothing of the language, and
/// the detector takes `½–½` for Japanese.
const NOTATION: &[u8] = b"\x85\x91\x92\x93\x94\x96\x97\xa0\xb1\xbd";

/// The text of a file in UTF-8, UTF-16 or a legacy encoding, with every line ending in `\n`.
pub fn decode(bytes: &[u8]) -> Result<String, BadFile> {
    if SIGNATURES.iter().any(|signature| bytes.starts_with(signature)) {
        return Err(BadFile::NotText);
    }
    let (encoding, mark_length) = Encoding::for_bom(bytes).unwrap_or_else(|| (unmarked_unicode(bytes), 0));
    let bytes = &bytes[mark_length..];
    let text =
        if encoding == UTF_8 { decode_lines(bytes) } else { encoding.decode_without_bom_handling(bytes).0.into() };
    // Windows' text mode turns CRLF into CR CR LF.
    Ok(if text.contains('\r') { text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n") } else { text })
}

/// chardetng does not look for UTF-16. Games are mostly ASCII, so there every other byte is mostly zero.
fn unmarked_unicode(bytes: &[u8]) -> &'static Encoding {
    let pairs = || bytes.chunks_exact(2).take(4096);
    let is_common =
        |zero: usize| pairs().filter(|pair| pair[zero] == 0 && pair[1 - zero] != 0).count() * 4 > pairs().len();
    match (is_common(0), is_common(1)) {
        (_, true) => UTF_16LE,
        (true, _) => UTF_16BE,
        _ => UTF_8,
    }
}

/// A collection is often joined from old files and new, so only the lines that are not UTF-8 go to the detector.
fn decode_lines(bytes: &[u8]) -> String {
    let lines = || bytes.split_inclusive(|byte| matches!(byte, b'\n' | b'\r'));
    let has_letters = |line: &[u8]| line.iter().any(|byte| !byte.is_ascii() && !NOTATION.contains(byte));
    let legacy_lines = lines().filter(|line| str::from_utf8(line).is_err() && has_letters(line));
    let sample: Vec<u8> = legacy_lines.flatten().copied().take(LONGEST_SAMPLE).collect();
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&sample, false);
    let legacy = detector.guess(None, Utf8Detection::Deny);
    let decode = |line| str::from_utf8(line).map_or_else(|_| legacy.decode_without_bom_handling(line).0, Into::into);
    lines().map(decode).collect()
}
