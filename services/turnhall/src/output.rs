//! What an operator's commands print. Much of it is text that players chose or a file held, so every line is made harmless first.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::time::{Duration, SystemTime};

use turnhall_sdk::{Timestamp, v1};

use crate::StartError;

/// The last second of the year 9999, past which a time cannot be written.
const LAST_SECOND: i64 = 253_402_300_799;

pub fn print(line: &str) -> Result<(), StartError> {
    printed(writeln!(std::io::stdout(), "{}", harmless(line)))
}

pub fn printed(outcome: std::io::Result<()>) -> Result<(), StartError> {
    match outcome {
        // Otherwise the reader has seen enough, as `head` has.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(failure(error)),
        _ => Ok(()),
    }
}

pub fn failure(cause: impl Display) -> StartError {
    StartError::new(harmless(&cause.to_string()))
}

pub fn failure_in_lines(cause: impl Display) -> StartError {
    StartError::new(cause.to_string().lines().map(harmless).collect::<Vec<_>>().join("\n"))
}

pub fn describe(player: Option<v1::Player>) -> String {
    let player = player.unwrap_or_default();
    format!("{} ({})", player.name, player.id)
}

pub fn time(time: Option<Timestamp>) -> String {
    let seconds = time.unwrap_or_default().seconds.clamp(0, LAST_SECOND).unsigned_abs();
    humantime::format_rfc3339_seconds(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds)).to_string()
}

/// Escapes what would move a terminal's cursor, break its line or turn its text around.
fn harmless(text: &str) -> String {
    let show = |character: char| match character {
        '\u{061C}' | '\u{200E}' | '\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => {
            character.escape_unicode().to_string()
        }
        _ if character.is_control() => character.escape_default().to_string(),
        _ => character.to_string(),
    };
    text.chars().map(show).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn control_sequences_are_escaped_and_every_script_is_kept() {
        assert_eq!(super::harmless("\u{1b}[2J\u{9b}\r\n\u{202E}"), r"\u{1b}[2J\u{9b}\r\n\u{202e}");
        let names = "O'Brien می\u{200C}خواهم श्रीनिवास 👩\u{200D}🚀";
        assert_eq!(super::harmless(names), names);
    }
}
