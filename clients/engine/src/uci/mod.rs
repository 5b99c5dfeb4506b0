//! The Universal Chess Interface. One thread reads commands while another searches.

mod limits;
mod settings;
mod thought;

use std::io::{self, BufRead, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread::{Scope, ScopedJoinHandle};
use std::time::Instant;

use parking_lot::Mutex;
use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::chess::mend_fen;
use turnhall_domain::game_type::Position;
use turnhall_domain::registry::Registry;
use turnhall_search::Searcher;

use self::limits::Limits;
use self::settings::Settings;
use self::thought::Thought;
use crate::about::{AUTHOR, VERSION};
use crate::lines::{Line, lines, say};

#[derive(clap::Args)]
pub struct Options {
    /// How well to play until the Level option is set: easy, novice, medium, advanced, hard, or a number from 400 to 3000
    #[arg(long, default_value = "hard")]
    level: BotLevel,
}

pub(crate) fn serve(options: &Options, input: impl BufRead, output: impl Write + Send) -> io::Result<()> {
    let settings = Settings::new(options.level);
    let searcher = &Mutex::new(Searcher::with_table_size(settings.table_size()));
    let output = &Mutex::new(output);
    std::thread::scope(|scope| {
        let position = read_position(&["startpos"]);
        let mut engine = Engine { scope, output, searcher, settings, position, thinking: None };
        let outcome = engine.listen(input);
        outcome.and(engine.stop())
    })
}

struct Engine<'scope, 'env, W> {
    scope: &'scope Scope<'scope, 'env>,
    output: &'env Mutex<W>,
    searcher: &'env Mutex<Searcher>,
    settings: Settings,
    /// A refused position is kept as such, since a move for the one before it would mislead.
    position: Result<Position, String>,
    thinking: Option<(Arc<Thought>, ScopedJoinHandle<'scope, io::Result<()>>)>,
}

impl<W: Write + Send> Engine<'_, '_, W> {
    fn listen(&mut self, input: impl BufRead) -> io::Result<()> {
        for line in lines(input) {
            let Line::Text(line) = line? else {
                self.set_position(Err("the line is too long".into()))?;
                continue;
            };
            let words: Vec<_> = line.split_whitespace().collect();
            for (index, &word) in words.iter().enumerate() {
                let rest = &words[index + 1..];
                match word {
                    "uci" => self.introduce()?,
                    "isready" => self.say("readyok")?,
                    "setoption" => self.set_option(rest)?,
                    "ucinewgame" => self.forget()?,
                    "position" => self.set_position(read_position(rest))?,
                    "go" => self.go(rest)?,
                    "stop" => self.stop()?,
                    "ponderhit" => self.start_clock(),
                    "debug" | "register" => {}
                    "quit" => return Ok(()),
                    // The protocol has an engine skip an unknown word, and try the rest of the line.
                    _ => continue,
                }
                break;
            }
        }
        self.finish()
    }

    fn say(&self, line: &str) -> io::Result<()> {
        say(&mut *self.output.lock(), line)
    }

    fn introduce(&self) -> io::Result<()> {
        self.say(&format!("id name Turnhall {VERSION}\nid author {AUTHOR}\n{}\nuciok", self.settings.declarations()))
    }

    fn set_option(&mut self, words: &[&str]) -> io::Result<()> {
        let table_size = self.settings.table_size();
        match self.settings.set(words) {
            Err(cause) => self.say(&format!("info string {cause}")),
            Ok(()) if self.settings.table_size() != table_size => self.forget(),
            Ok(()) => Ok(()),
        }
    }

    fn forget(&mut self) -> io::Result<()> {
        self.finish()?;
        *self.searcher.lock() = Searcher::with_table_size(self.settings.table_size());
        Ok(())
    }

    fn set_position(&mut self, position: Result<Position, String>) -> io::Result<()> {
        self.position = position;
        self.position.as_ref().err().map_or(Ok(()), |cause| self.say(&format!("info string {cause}")))
    }

    fn go(&mut self, words: &[&str]) -> io::Result<()> {
        self.finish()?;
        let Ok(position) = self.position.clone() else {
            return self.say("info string the last position was refused; send another\nbestmove 0000");
        };
        let thought = Arc::new(Thought {
            began: Instant::now(),
            limits: Limits::read(words, &position, self.settings.overhead()),
            position,
            level: self.settings.level(),
            seed: self.settings.next_seed(),
            ponder_hit: OnceLock::new(),
            is_stopped: AtomicBool::new(false),
            is_unattended: AtomicBool::new(false),
        });
        let (shared, searcher, output) = (Arc::clone(&thought), self.searcher, self.output);
        let think = move || shared.think(&mut searcher.lock(), |line| say(&mut *output.lock(), line));
        self.thinking = Some((thought, std::thread::Builder::new().spawn_scoped(self.scope, think)?));
        Ok(())
    }

    fn start_clock(&self) {
        if let Some((thought, thread)) = &self.thinking {
            thought.ponder_hit.get_or_init(Instant::now);
            thread.thread().unpark();
        }
    }

    fn stop(&mut self) -> io::Result<()> {
        self.end_thought(|thought| &thought.is_stopped)
    }

    /// Lets the search reach its limit, or a default one, so that a script can be piped in.
    fn finish(&mut self) -> io::Result<()> {
        self.start_clock();
        self.end_thought(|thought| &thought.is_unattended)
    }

    fn end_thought(&mut self, flag: impl Fn(&Thought) -> &AtomicBool) -> io::Result<()> {
        let Some((thought, thread)) = self.thinking.take() else { return Ok(()) };
        flag(&thought).store(true, Ordering::Relaxed);
        thread.thread().unpark();
        thread.join().unwrap_or_else(|_| Err(io::Error::other("the search failed")))
    }
}

/// Reads the words after `position`.
fn read_position(words: &[&str]) -> Result<Position, String> {
    let chess = Registry::standard().resolve("chess").map_err(|error| error.to_string())?;
    let mut words = words.iter().copied().skip_while(|word| !["startpos", "fen"].contains(word));
    let start: Vec<_> = words.by_ref().take_while(|&word| word != "moves").collect();
    let mut position = match &start[..] {
        ["startpos", ..] => chess.start(),
        [_, fen @ ..] => chess.position(&mend_fen(&fen.join(" "))).map_err(|error| error.to_string())?,
        [] => return Err("a position begins with startpos, or with fen and a FEN".into()),
    };
    for (text, number) in words.zip(1..) {
        position.play(text).map_err(|error| format!("move {number} of the list: {error}"))?;
    }
    past_automatic_draw(position)
}

/// The GUI decides when a game is over. If it plays on past five repetitions or 75 moves, their counts start again.
fn past_automatic_draw(position: Position) -> Result<Position, String> {
    if position.outcome().is_none() {
        return Ok(position);
    }
    let fen = position.text();
    let without_counters: Vec<_> = fen.split(' ').take(4).collect();
    position.game_type().position(&without_counters.join(" ")).map_err(|error| error.to_string())
}
