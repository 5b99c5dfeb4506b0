//! The last rows of a terminal, redrawn in place while lines scroll past above them.

use std::io::{self, Write};

use crossterm::cursor::{MoveToColumn, MoveUp};
use crossterm::queue;
use crossterm::style::Print;
use crossterm::terminal::{self, Clear, ClearType, DisableLineWrap, EnableLineWrap};

use crate::wording;

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Panel {
    pub rows: Vec<String>,
    /// The cursor's column in the last row.
    pub cursor: usize,
}

/// The terminal is raw for as long as this lives.
pub struct Footer {
    shown: Panel,
}

impl Footer {
    pub fn open() -> io::Result<Self> {
        terminal::enable_raw_mode()?;
        Ok(Self { shown: Panel::default() })
    }

    pub fn draw(&mut self, panel: Panel) -> io::Result<()> {
        if panel == self.shown {
            return Ok(());
        }
        let rows: Vec<_> = panel.rows.iter().map(|row| wording::printable(row)).collect();
        let cursor = MoveToColumn(panel.cursor.try_into().unwrap_or(0));
        // One write, so that nothing flickers. A row that wrapped would spoil the count of rows to erase.
        let mut bytes = self.erasure()?;
        queue!(bytes, DisableLineWrap, Print(rows.join("\r\n")), EnableLineWrap, cursor)?;
        self.shown = panel;
        send(&bytes)
    }

    pub fn erase(&mut self) -> io::Result<()> {
        send(&self.erasure()?)
    }

    fn erasure(&mut self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let Some(rows_above) = std::mem::take(&mut self.shown).rows.len().checked_sub(1) else { return Ok(bytes) };
        for _ in 0..rows_above {
            queue!(bytes, MoveUp(1))?;
        }
        queue!(bytes, MoveToColumn(0), Clear(ClearType::FromCursorDown))?;
        Ok(bytes)
    }
}

impl Drop for Footer {
    fn drop(&mut self) {
        let _ = self.erase();
        let _ = terminal::disable_raw_mode();
    }
}

/// Goes past the stream that strips colour, which would strip these too.
fn send(bytes: &[u8]) -> io::Result<()> {
    io::stdout().write_all(bytes)?;
    io::stdout().flush()
}
