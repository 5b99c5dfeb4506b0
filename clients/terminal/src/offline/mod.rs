//! Play with no server: people at one keyboard, bots, or both.

mod commands;
mod game;
mod general;
mod seat;
mod table;

use std::time::{Duration, Instant};

pub use game::Game;
pub use seat::Seat;
use table::Table;
use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::registry::Registry;
use turnhall_search::{Answer, Searcher};

use crate::command::Command;
use crate::error::{Error, Result, refused};
use crate::options::Options;
use crate::screen::Screen;
use crate::{input, wording};

/// Lets a person follow a game between bots that answer at once.
const WATCHING_PACE: Duration = Duration::from_millis(400);

struct Session<'a> {
    registry: &'a Registry,
    screen: &'a mut Screen,
    table: Table,
    thinking_time: Duration,
    random: fastrand::Rng,
    searcher: Searcher,
    /// Whether the board has changed since it was drawn.
    is_stale: bool,
}

pub fn run(options: &Options, registry: &Registry, screen: &mut Screen) -> Result {
    let mut table = match &options.load {
        Some(path) => Table::load(path, 1, registry, screen)?,
        None => {
            let Some(game_type) = options.choose_game(registry, screen)? else { return Ok(()) };
            if game_type.is_general() && options.position.is_none() {
                return general::run(&game_type, options, screen);
            }
            let start = options.position.as_ref().map_or(Ok(game_type.start()), |text| game_type.position(text));
            Table::new(start.map_err(refused)?)?
        }
    };
    if !options.seats.is_empty() {
        table.seat(Seat::parse_all(&options.seats)?)?;
    }
    let random = options.seed.map_or_else(fastrand::Rng::new, fastrand::Rng::with_seed);
    let searcher = Searcher::default();
    Session { registry, screen, table, thinking_time: options.think, random, searcher, is_stale: true }.run()
}

impl Session<'_> {
    fn run(&mut self) -> Result {
        self.table.introduce(self.screen)?;
        self.screen.line(format_args!("{} \"help\" lists the commands.", self.table.how_to_move()))?;
        let mut was_warned = false;
        loop {
            self.let_bots_move()?;
            if std::mem::take(&mut self.is_stale) {
                self.table.show(self.screen)?;
            }
            let Some(line) = input::ask(self.screen, self.table.prompt())? else { return Ok(()) };
            let outcome = match Command::parse(&line) {
                Ok(Command::Quit) if !self.table.has_unsaved_moves() || was_warned => return Ok(()),
                // A script cannot think again, and a finished game is seldom missed.
                Ok(Command::Quit) if !input::is_interactive(self.screen) || self.table.game.outcome().is_some() => {
                    return Ok(self.screen.line("The game was not saved.")?);
                }
                Ok(Command::Quit) => {
                    was_warned = true;
                    Err(refused("the game is not saved; type \"save\", or \"quit\" again to leave it"))
                }
                command => {
                    was_warned = false;
                    command.and_then(|command| self.obey(command))
                }
            };
            match outcome {
                Err(Error::Refused(cause)) => self.screen.refusal(&cause)?,
                other => other?,
            }
        }
    }

    fn let_bots_move(&mut self) -> Result {
        while let Some(level) = self.table.bot_to_move() {
            let began = Instant::now();
            let is_watched = self.screen.is_live() && !self.table.has_person();
            if is_watched {
                self.table.draw(self.screen)?;
            }
            let choice = self.search(level)?;
            if is_watched {
                std::thread::sleep(WATCHING_PACE.min(self.thinking_time).saturating_sub(began.elapsed()));
            }
            self.play(&choice.best_move)?;
        }
        Ok(())
    }

    fn search(&mut self, level: BotLevel) -> Result<Answer> {
        let began = Instant::now();
        let mut is_late = |_| began.elapsed() >= self.thinking_time;
        let answer = self.searcher.search(self.table.game.position(), level, self.random.u64(..), &mut is_late);
        answer.ok_or_else(|| refused("there is no move to make"))
    }

    fn play(&mut self, text: &str) -> Result {
        let mover = self.table.mover();
        let played = self.table.game.play(text)?;
        self.is_stale = true;
        Ok(self.screen.line(wording::plays(&mover, &played.details.notation))?)
    }
}
