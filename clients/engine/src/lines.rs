//! Reads lines from another program in bounded memory, and writes lines to it.

use std::io::{self, BufRead, Write};

/// Several times the `position` command of the longest chess game.
pub(crate) const LONGEST_LINE: usize = 1 << 20;

/// A line that is not blank.
#[derive(Debug, PartialEq, Eq)]
pub enum Line {
    /// Trimmed, with U+FFFD for whatever was not UTF-8.
    Text(String),
    /// Over 1 MiB, and dropped.
    TooLong,
}

/// Splits at LF, CR or both, and drops blank lines and byte order marks.
pub fn lines(input: impl BufRead) -> impl Iterator<Item = io::Result<Line>> {
    let mut bytes = input.bytes();
    std::iter::from_fn(move || {
        loop {
            match next_line(&mut bytes).transpose()? {
                Ok(Line::Text(text)) if text.is_empty() => {}
                line => return Some(line),
            }
        }
    })
}

fn next_line(bytes: &mut impl Iterator<Item = io::Result<u8>>) -> io::Result<Option<Line>> {
    let mut line = Vec::new();
    loop {
        match bytes.next().transpose()? {
            None if line.is_empty() => return Ok(None),
            None | Some(b'\n' | b'\r') => break,
            Some(byte) if line.len() <= LONGEST_LINE => line.push(byte),
            Some(_) => {}
        }
    }
    Ok(Some(match line.len() > LONGEST_LINE {
        true => Line::TooLong,
        false => Line::Text(String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim().into()),
    }))
}

/// The other program waits for each line, so none may stay in a buffer.
pub(crate) fn say(output: &mut impl Write, line: &str) -> io::Result<()> {
    writeln!(output, "{line}")?;
    output.flush()
}
