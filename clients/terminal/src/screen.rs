//! Standard output, and what it can show.

use std::fmt::Display;
use std::io::{self, IsTerminal, Stdout, Write};

use anstream::{AutoStream, ColorChoice};

use crate::board::Board;
use crate::footer::{Footer, Panel};
use crate::look::Look;
use crate::wording;

pub struct Screen {
    stream: AutoStream<Stdout>,
    look: Look,
    footer: Option<Footer>,
}

impl Screen {
    pub fn stdout() -> Self {
        let look = match AutoStream::choice(&io::stdout()) {
            ColorChoice::Never => Look::Plain,
            _ => Look::Colour { figurines: speaks_utf8() },
        };
        Self { stream: AutoStream::auto(io::stdout()), look, footer: None }
    }

    /// Whether somebody is watching as the lines appear.
    pub fn is_live(&self) -> bool {
        io::stdout().is_terminal()
    }

    /// Text may come from a file or a server, so nothing in it but its line ends can steer the terminal.
    pub fn line(&mut self, text: impl Display) -> io::Result<()> {
        self.verbatim(text.to_string().split('\n').map(wording::printable).collect::<Vec<_>>().join("\n"))
    }

    /// A line whose every character matters, and is known to be safe.
    pub fn verbatim(&mut self, text: impl Display) -> io::Result<()> {
        let Some(footer) = &mut self.footer else { return writeln!(self.stream, "{text}") };
        footer.erase()?;
        // A raw terminal does not return the carriage by itself.
        write!(self.stream, "{}\r\n", text.to_string().replace('\n', "\r\n"))
    }

    /// Keeps a panel below the lines from now on, and hands over each key as it is pressed.
    pub fn open_footer(&mut self) -> io::Result<()> {
        self.footer = Some(Footer::open()?);
        Ok(())
    }

    pub fn close_footer(&mut self) {
        self.footer = None;
    }

    pub fn panel(&mut self, panel: Panel) -> io::Result<()> {
        self.footer.as_mut().map_or(Ok(()), |footer| footer.draw(panel))
    }

    /// One line for a script, whatever the text holds. A person gets lines that break between words.
    pub fn prose(&mut self, text: &str) -> io::Result<()> {
        let text = wording::printable(text);
        // An indented line is a command, which must stay whole to be copied.
        let may_break = self.is_live() && !text.starts_with(' ');
        self.line(if may_break { wording::wrapped(text.split(' ').map(str::to_owned)) } else { text })
    }

    /// Says why something was refused.
    pub fn refusal(&mut self, cause: &str) -> io::Result<()> {
        self.prose(&wording::sentence(cause))
    }

    pub fn board(&mut self, board: &Board) -> io::Result<()> {
        let board = Board { position: &wording::printable(board.position), ..*board };
        self.verbatim(format_args!("\n{}", board.draw(self.look)))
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
