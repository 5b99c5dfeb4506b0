//! How well a bot plays.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::chess::ChessState;
use crate::game_type::GameType;
use crate::grid::GridState;
use crate::rules::quote;

/// How well a bot plays. Every level plays every game type. It is stored as its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum BotLevel {
    /// Plays at random.
    Easy,
    /// Takes a win and stops a loss in one move, and otherwise plays loosely.
    Novice,
    /// Looks three moves ahead, counting every side's.
    Medium,
    /// Searches like `Hard`, but only a little.
    Advanced,
    /// Looks as far ahead as its time allows.
    Hard,
    /// One of the [`NUMBERS`](Self::NUMBERS). It scores about three in four against a level that is 200 lower.
    Number(u16),
}

impl BotLevel {
    /// The levels that have names, weakest first.
    pub const NAMED: [Self; 5] = [Self::Easy, Self::Novice, Self::Medium, Self::Advanced, Self::Hard];
    /// The numbers of all games together. Each game has them up to its own [`top`](Self::top).
    pub const NUMBERS: RangeInclusive<u16> = 400..=3000;

    /// A game's highest number. A higher one would need more time than a busy server can promise.
    pub fn top(game_type: &GameType) -> u16 {
        let start = game_type.start();
        match start.state::<GridState>() {
            Some(state) if state.grid().players() == 2 => 2600,
            _ if start.state::<ChessState>().is_some() => *Self::NUMBERS.end(),
            _ => 2400,
        }
    }

    /// Refuses a number above the game's top.
    pub fn check(self, game_type: &GameType) -> Result<Self, AboveTop> {
        let Self::Number(number) = self else { return Ok(self) };
        let top = Self::top(game_type);
        if number <= top { Ok(self) } else { Err(AboveTop { number, top }) }
    }

    /// The level for a player with this rating, as a round number up to `top`.
    pub fn for_rating(rating: i64, top: u16) -> Self {
        const STEP: u16 = 50;
        let number = u16::try_from(rating.max(0)).unwrap_or(u16::MAX).clamp(*Self::NUMBERS.start(), top);
        Self::Number((number + STEP / 2) / STEP * STEP)
    }

    /// Whether it is no named level.
    pub fn is_number(self) -> bool {
        matches!(self, Self::Number(_))
    }

    /// The level's name, or `number` for any of those.
    pub fn kind(self) -> &'static str {
        match self {
            Self::Easy => "easy",
            Self::Novice => "novice",
            Self::Medium => "medium",
            Self::Advanced => "advanced",
            Self::Hard => "hard",
            Self::Number(_) => "number",
        }
    }
}

/// The text that clients use, and that [`FromStr`] reads.
impl fmt::Display for BotLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            named => f.write_str(named.kind()),
        }
    }
}

/// A text that is no bot level. The message lists the levels.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "there is no bot level {}; use a whole number from {} to {}, or one of {}",
    .0, BotLevel::NUMBERS.start(), BotLevel::NUMBERS.end(), BotLevel::NAMED.map(BotLevel::kind).join(", ")
)]
pub struct UnknownBotLevel(String);

/// A number that only other games have.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this game has no bot level {number}; use a whole number from {} to {top}, or `hard`", BotLevel::NUMBERS.start())]
pub struct AboveTop {
    number: u16,
    top: u16,
}

impl FromStr for BotLevel {
    type Err = UnknownBotLevel;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = text.parse().ok().filter(|number| Self::NUMBERS.contains(number)).map(Self::Number);
        let named = || Self::NAMED.into_iter().find(|level| level.kind() == text);
        number.or_else(named).ok_or_else(|| UnknownBotLevel(quote(text)))
    }
}

impl From<BotLevel> for String {
    fn from(level: BotLevel) -> Self {
        level.to_string()
    }
}

impl TryFrom<String> for BotLevel {
    type Error = UnknownBotLevel;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}
