//! Saved games: PGN for chess, and a move list in the same syntax for every other game type.
//!
//! ```
//! use turnhall_domain::{record, registry::Registry};
//!
//! let games = record::read(b"1. f3 e5 2. g4 Qh4#", &Registry::standard())?;
//! let game = games[0].clone()?;
//! assert_eq!(game.moves(), ["f2f3", "e7e5", "g2g4", "d8h4"]);
//! assert!(record::write(&game).contains("[Result \"0-1\"]"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod claim;
mod clocks;
mod encoding;
mod error;
mod header;
mod lexer;
mod limits;
mod main_line;
mod outdated;
mod result;
mod split;
mod tag;
mod times;
mod version;
mod words;
mod write;

use std::time::Duration;

pub use encoding::decode;
pub use error::{BadFile, BadGame, Problem};
pub use limits::{DEEPEST_NESTING, LARGEST_FILE, LONGEST_VALUE, MOST_GAMES, MOST_MOVES, MOST_TAGS};
pub use result::NO_SHOW;
pub use write::{numbered_moves, write};

use crate::game_type::{GameType, Position};
use crate::registry::Registry;
use crate::rules::Outcome;
use crate::time::Moment;
use crate::time_control::TimeControl;

/// One game, as a file holds it.
#[derive(Clone, Debug)]
pub struct Record {
    /// The position before the first entry.
    pub start: Position,
    /// What happened, in order.
    pub entries: Vec<Entry>,
    /// A name for each seat, empty if unknown.
    pub names: Vec<String>,
    /// `None` while unfinished. An aborted game has no scores.
    pub result: Option<Outcome>,
    /// The clock rule, if it is one that Turnhall has.
    pub time_control: Option<TimeControl>,
    /// When the game began. It is written in place of any date in `tags`, and never read.
    pub date: Option<Moment>,
    /// The file's other tags, such as `Event`, `Site`, `Date` and `Round`.
    pub tags: Vec<(String, String)>,
    /// The first thing in the file that was left out or had to be guessed. Whoever reads a file shows it.
    pub warning: Option<BadGame>,
}

/// One step of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entry {
    /// A move by the side whose turn it was.
    Move {
        /// The canonical spelling.
        text: String,
        /// The mover's time left after it.
        clock: Option<Duration>,
    },
    /// A seat left a game that the others played on.
    Withdrawal {
        /// An index into the game type's sides.
        seat: usize,
    },
}

impl Record {
    /// An unfinished game with no moves and no names.
    pub fn new(start: Position) -> Self {
        let names = vec![String::new(); start.game_type().sides().len()];
        Self {
            start,
            entries: Vec::new(),
            names,
            result: None,
            time_control: None,
            date: None,
            tags: Vec::new(),
            warning: None,
        }
    }

    /// The final position. Entries that the rules refuse, which no record from [`read`] has, change nothing.
    pub fn position(&self) -> Position {
        let mut position = self.start.clone();
        for entry in &self.entries {
            match entry {
                Entry::Move { text, .. } => drop(position.play(text)),
                Entry::Withdrawal { seat } => drop(position.withdraw(*seat)),
            }
        }
        position
    }

    /// The moves, in their canonical spelling.
    pub fn moves(&self) -> Vec<String> {
        let text_of = |entry: &Entry| match entry {
            Entry::Move { text, .. } => Some(text.clone()),
            Entry::Withdrawal { .. } => None,
        };
        self.entries.iter().filter_map(text_of).collect()
    }
}

/// Reads every game of a file, in either format and any usual encoding. A bad game does not spoil the others.
pub fn read(bytes: &[u8], registry: &Registry) -> Result<Vec<Result<Record, BadGame>>, BadFile> {
    if bytes.len() > LARGEST_FILE {
        return Err(BadFile::TooLarge);
    }
    let text = decode(bytes)?;
    count(&text, MOST_GAMES)?;
    Ok(games(&text, registry).collect())
}

/// Counts the games of a [decoded](decode) file, which is far cheaper than refereeing them. The message of
/// [`BadFile::TooManyGames`] names [`MOST_GAMES`], so a caller with another `most` must write its own.
pub fn count(text: &str, most: usize) -> Result<usize, BadFile> {
    match split::games(text).take(most.saturating_add(1)).count() {
        0 => Err(BadFile::NoGames),
        count if count > most => Err(BadFile::TooManyGames),
        count => Ok(count),
    }
}

/// Reads the games of a [decoded](decode) file one at a time.
pub fn games(text: &str, registry: &Registry) -> impl Iterator<Item = Result<Record, BadGame>> {
    split::games(text).zip(1..).map(move |(game, number)| {
        let numbered = |bad| BadGame { number, ..bad };
        let record = read_game(&game, registry).map_err(numbered)?;
        Ok(Record { warning: record.warning.map(numbered), ..record })
    })
}

fn read_game(game: &split::GameText, registry: &Registry) -> Result<Record, BadGame> {
    let latest = header::game_type(&game.tags, registry)?;
    let (likeliest, others) = version::candidates(&game.tags, &latest, registry)?;
    read_by(game, &likeliest).or_else(|bad| others.iter().find_map(|rules| read_by(game, rules).ok()).ok_or(bad))
}

fn read_by(game: &split::GameText, rules: &GameType) -> Result<Record, BadGame> {
    let header = header::read(&game.tags, rules)?;
    let line = main_line::read(game, header.start.clone())?;
    let result = result::judge(&line.position, &game.tags, line.closing_claim);
    let unread_result = result::warning(&game.tags).filter(|_| result.is_none());
    let warning = line.warning.or(unread_result).or_else(|| version::warning(&game.tags, rules));
    Ok(Record { entries: line.entries, result, warning, ..header })
}

/// The media type of what [`write()`] gives for this game type.
pub fn media_type(game_type: &GameType) -> &'static str {
    if is_chess(game_type) { "application/x-chess-pgn" } else { "text/plain; charset=utf-8" }
}

/// The file name extension, without its dot, of what [`write()`] gives for this game type.
pub fn extension(game_type: &GameType) -> &'static str {
    if is_chess(game_type) { "pgn" } else { "txt" }
}

fn is_chess(game_type: &GameType) -> bool {
    game_type.name() == "chess"
}
