//! The lines that a person types, or that a script sends.

use std::io::{self, BufRead, IsTerminal, Read};

use crate::screen::Screen;

/// Room for any file's path. The rest of a longer line is dropped.
const LONGEST_LINE: u64 = 8192;

/// Whether a person is there to see a prompt and answer it.
pub fn is_interactive(screen: &Screen) -> bool {
    io::stdin().is_terminal() && screen.is_live()
}

/// Waits for a line, and gives it without its surrounding spaces. `None` is the end of input.
pub fn read_line() -> io::Result<Option<String>> {
    let mut stdin = io::stdin().lock();
    let mut bytes = Vec::new();
    let length = (&mut stdin).take(LONGEST_LINE).read_until(b'\n', &mut bytes)?;
    if length as u64 == LONGEST_LINE && !bytes.ends_with(b"\n") {
        stdin.skip_until(b'\n')?;
    }
    Ok((length > 0).then(|| String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().to_owned()))
}

/// [`read_line`], after a prompt if anybody would see it.
pub fn ask(screen: &mut Screen, prompt: &str) -> io::Result<Option<String>> {
    if !is_interactive(screen) {
        return read_line();
    }
    screen.prompt(prompt)?;
    let line = read_line()?;
    if line.is_none() {
        // Leaves the shell's prompt a line of its own.
        screen.line("")?;
    }
    Ok(line)
}
