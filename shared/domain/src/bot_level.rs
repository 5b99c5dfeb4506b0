//! How well a bot plays.

use std::fmt;
use std::str::FromStr;

use crate::rules::quote;

/// How well a bot plays. Every level plays every game type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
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
}

impl BotLevel {
    /// Every level, weakest first.
    pub const ALL: [Self; 5] = [Self::Easy, Self::Novice, Self::Medium, Self::Advanced, Self::Hard];

    /// The name that clients use, and that [`FromStr`] reads.
    pub fn name(self) -> &'static str {
        match self {
            Self::Easy => "easy",
            Self::Novice => "novice",
            Self::Medium => "medium",
            Self::Advanced => "advanced",
            Self::Hard => "hard",
        }
    }
}

impl fmt::Display for BotLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A name that is no bot level. The message lists the levels.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no bot level {}; use one of {}", .0, BotLevel::ALL.map(BotLevel::name).join(", "))]
pub struct UnknownBotLevel(String);

impl FromStr for BotLevel {
    type Err = UnknownBotLevel;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::ALL.into_iter().find(|level| level.name() == name).ok_or_else(|| UnknownBotLevel(quote(name)))
    }
}
