//! The tie-breaks and their names.

use std::str::FromStr;

use crate::Refusal;
use crate::refusal::excerpt;

/// For each, a higher value is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TieBreak {
    /// Buchholz without its least significant round.
    CutBuchholz,
    /// The sum of the opponents' scores.
    Buchholz,
    /// The sum of the opponents' scores, each times what was scored against them.
    SonnebornBerger,
    /// How many of those still tied finish behind on the games among them.
    DirectEncounter,
    /// How often a full point was scored, with or without playing.
    Wins,
}

impl TieBreak {
    pub const ALL: [Self; 5] =
        [Self::CutBuchholz, Self::Buchholz, Self::SonnebornBerger, Self::DirectEncounter, Self::Wins];

    pub fn name(self) -> &'static str {
        match self {
            Self::CutBuchholz => "cut-buchholz",
            Self::Buchholz => "buchholz",
            Self::SonnebornBerger => "sonneborn-berger",
            Self::DirectEncounter => "direct-encounter",
            Self::Wins => "wins",
        }
    }
}

impl FromStr for TieBreak {
    type Err = Refusal;

    fn from_str(name: &str) -> Result<Self, Refusal> {
        Self::ALL.into_iter().find(|tie_break| tie_break.name() == name).ok_or_else(|| {
            let names = Self::ALL.map(Self::name).join(", ");
            Refusal::InvalidRules(format!("there is no tie-break {:?}; choose from {names}", excerpt(name)))
        })
    }
}
