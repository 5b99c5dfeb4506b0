//! Typing that goes on while the screen changes: keys from a person, or lines from a script.

use std::collections::VecDeque;
use std::io;
use std::time::Duration;

use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use tokio::sync::mpsc;
use tui_input::Input;
use tui_input::backend::crossterm::EventHandler;

use super::narration;
use super::view::View;
use crate::command::Command;
use crate::error::Result;
use crate::footer::Panel;
use crate::input;
use crate::screen::Screen;

/// Often enough for a clock's tenths.
const REDRAW_INTERVAL: Duration = Duration::from_millis(100);

enum Arrival {
    Line(String),
    Event(Event),
}

pub struct Console<'a> {
    pub screen: &'a mut Screen,
    /// Whether a person is typing under a panel, rather than a script sending lines.
    pub is_live: bool,
    /// Whole lines that have yet to be dealt with.
    pub typed: VecDeque<Result<Command>>,
    /// Whether the script has no more lines.
    pub has_ended: bool,
    /// Whether the person wants out at once, whatever is under way.
    pub is_interrupted: bool,
    draft: Input,
    arrivals: mpsc::Receiver<io::Result<Arrival>>,
}

impl<'a> Console<'a> {
    pub fn open(screen: &'a mut Screen) -> Result<Self> {
        let is_live = input::is_interactive(screen) && std::env::var_os("TERM").is_none_or(|term| term != "dumb");
        if is_live {
            screen.open_footer()?;
        }
        let read = move || match is_live {
            true => Some(event::read().map(Arrival::Event)),
            false => input::read_line().transpose().map(|line| line.map(Arrival::Line)),
        };
        let (sender, arrivals) = mpsc::channel(1);
        // A read cannot be cancelled, so it has a thread that nothing waits for.
        std::thread::spawn(move || std::iter::from_fn(read).try_for_each(|arrival| sender.blocking_send(arrival).ok()));
        let (typed, draft) = Default::default();
        Ok(Self { screen, is_live, typed, has_ended: false, is_interrupted: false, draft, arrivals })
    }

    /// Returns when something has been typed, or the panel is due to be redrawn. Dropping the future loses nothing.
    pub async fn listen(&mut self) -> Result {
        // A script is read one line at a time, however long it is.
        let has_room = self.is_live || self.typed.is_empty();
        tokio::select! {
            arrival = self.arrivals.recv(), if has_room && !self.has_ended => match arrival.transpose()? {
                Some(Arrival::Line(line)) => self.typed.push_back(Command::parse(&line)),
                Some(Arrival::Event(event)) => self.edit(&event),
                None => self.has_ended = true,
            },
            () = tokio::time::sleep(REDRAW_INTERVAL), if self.is_live => {}
            else => std::future::pending().await,
        }
        Ok(())
    }

    pub fn has_quit_waiting(&self) -> bool {
        self.typed.iter().any(|command| matches!(command, Ok(Command::Quit)))
    }

    /// Shows `rows` above the line that is being typed, if anybody is typing.
    pub fn show(&mut self, mut rows: Vec<String>, prompt: &str) -> Result {
        if !self.is_live {
            return Ok(());
        }
        let prompt = format!("{prompt}> ");
        let columns = crossterm::terminal::size().ok().filter(|size| size.0 > 0).map_or(80, |size| usize::from(size.0));
        let scroll = self.draft.visual_scroll(columns.saturating_sub(prompt.len() + 1).max(1));
        let cursor = prompt.len() + self.draft.visual_cursor().saturating_sub(scroll);
        rows.push(prompt.chars().chain(self.draft.value().chars().skip(scroll)).collect());
        Ok(self.screen.panel(Panel { rows, cursor })?)
    }

    pub fn show_board(&mut self, view: &View) -> Result {
        self.screen.board(&view.board())?;
        self.tell(narration::clocks(view).filter(|_| !self.is_live))?;
        self.tell(narration::standing(view))
    }

    pub fn tell(&mut self, lines: impl IntoIterator<Item = String>) -> Result {
        Ok(lines.into_iter().try_for_each(|line| self.screen.prose(&line))?)
    }

    fn edit(&mut self, event: &Event) {
        let Event::Key(key) = event else { return };
        match (key.code, key.modifiers == KeyModifiers::CONTROL) {
            _ if key.kind == KeyEventKind::Release => {}
            (KeyCode::Char('c'), true) => self.is_interrupted = true,
            (KeyCode::Char('d'), true) if self.draft.value().is_empty() => self.is_interrupted = true,
            // A pasted line ends in a line feed, which is Ctrl-J.
            (KeyCode::Enter, _) | (KeyCode::Char('j'), true) => {
                self.typed.push_back(Command::parse(self.draft.value_and_reset().trim()));
            }
            _ => drop(self.draft.handle_event(event)),
        }
    }
}
