//! Who plays: one of Turnhall's levels, or an outside engine.

mod gomocup;
mod own;
pub mod process;
mod uci;

use std::fmt;
use std::str::FromStr;

use turnhall_domain::bot_level::BotLevel;
use turnhall_search::Searcher;

use self::process::Program;
use crate::Result;
use crate::game::Game;
use crate::jobs::Conditions;

/// A move, and whatever its player told of the search.
#[derive(Default)]
pub struct Reply {
    pub text: String,
    /// For the mover.
    pub evaluation: Option<i32>,
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
}

/// Plays one seat of one game.
pub trait Player {
    /// An error forfeits the game.
    fn reply(&mut self, game: &Game, seed: u64) -> Result<Reply>;
}

/// A player as the command line names it.
#[derive(Clone)]
pub enum Spec {
    Own(BotLevel),
    /// `hard` from the rules alone, as it plays a plug-in.
    Mcts,
    Uci(Program),
    Gomocup(Program),
}

impl Spec {
    /// Every game has new players, so that none depends on the games before it.
    pub fn start(&self, game: &Game, conditions: &Conditions) -> Result<Box<dyn Player>> {
        let started = match self {
            Self::Own(level) => Ok(own::start(Searcher::search, *level, conditions)),
            Self::Mcts => Ok(own::start(Searcher::search_by_rules, BotLevel::Hard, conditions)),
            Self::Uci(program) => uci::start(program, game, conditions),
            Self::Gomocup(program) => gomocup::start(program, game, conditions),
        };
        started.map_err(|cause| format!("cannot start {self}: {cause}").into())
    }

    /// The players in seat order, with this one in its `own` seat.
    pub fn facing<'a>(&'a self, opponent: &'a Self, own: usize, seats: usize) -> Vec<&'a Self> {
        (0..seats).map(|seat| if seat == own { self } else { opponent }).collect()
    }
}

impl FromStr for Spec {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        match text.split_once(':') {
            Some(("uci", program)) => program.parse().map(Self::Uci),
            Some(("gomocup", program)) => program.parse().map(Self::Gomocup),
            None if text == "mcts" => Ok(Self::Mcts),
            _ => text.parse().map(Self::Own).map_err(|error| format!("{error}, mcts, uci:COMMAND or gomocup:COMMAND")),
        }
    }
}

impl fmt::Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Own(level) => level.fmt(f),
            Self::Mcts => f.write_str("mcts"),
            Self::Uci(program) | Self::Gomocup(program) => program.fmt(f),
        }
    }
}

/// The number that follows a word in an engine's line.
fn number_after<T: FromStr>(line: &str, word: &str) -> Option<T> {
    line.split([' ', '=']).skip_while(|&other| other != word).nth(1)?.parse().ok()
}
