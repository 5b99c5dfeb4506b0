//! Standard output, and what it can show.

use std::fmt::Display;
use std::io::{self, IsTerminal, Stdout, Write};

use anstream::{AutoStream, ColorChoice};

use crate::board::{Board, Look};
use crate::wording;

pub struct Screen {
    stream: AutoStream<Stdout>,
    look: Look,
}

impl Screen {
    pub fn stdout() -> Self {
        let look = match AutoStream::choice(&io::stdout()) {
            ColorChoice::Never => Look::Plain,
            _ => Look::Colour { figurines: speaks_utf8() },
        };
        Self { stream: AutoStream::auto(io::stdout()), look }
    }

    /// Whether somebody is watching as the lines appear.
    pub fn is_live(&self) -> bool {
        io::stdout().is_terminal()
    }

    pub fn line(&mut self, text: impl Display) -> io::Result<()> {
        writeln!(self.stream, "{text}")
    }

    /// Says why something was refused. A script gets one line; a person gets lines that break between words.
    pub fn refusal(&mut self, cause: &str) -> io::Result<()> {
        let sentence = wording::sentence(cause);
        self.line(if self.is_live() { wording::wrapped(sentence.split(' ').map(str::to_owned)) } else { sentence })
    }

    pub fn board(&mut self, board: &Board) -> io::Result<()> {
        self.line(format_args!("\n{}", board.draw(self.look)))
    }

    pub fn prompt(&mut self, text: &str) -> io::Result<()> {
        write!(self.stream, "{text}> ")?;
        self.stream.flush()
    }
}

fn speaks_utf8() -> bool {
    let mut settings = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().filter_map(|name| std::env::var(name).ok());
    let locale = settings.find(|locale| !locale.is_empty());
    locale.map_or(cfg!(windows), |locale| locale.to_lowercase().replace('-', "").contains("utf8"))
}
