use serde::{Deserialize, Serialize};

use super::{Occupant, Phase, Seats};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum OfferKind {
    Draw,
    Takeback,
    Pause,
    Resume,
    Rematch,
}

impl OfferKind {
    pub const ALL: [Self; 5] = [Self::Draw, Self::Takeback, Self::Pause, Self::Resume, Self::Rematch];

    pub fn name(self) -> &'static str {
        match self {
            Self::Draw => "draw",
            Self::Takeback => "takeback",
            Self::Pause => "pause",
            Self::Resume => "resume",
            Self::Rematch => "rematch",
        }
    }

    pub(crate) fn phases(self) -> &'static [Phase] {
        match self {
            Self::Draw => &[Phase::Active, Phase::Paused],
            Self::Takeback | Self::Pause => &[Phase::Active],
            Self::Resume => &[Phase::Paused],
            Self::Rematch => &[Phase::Finished],
        }
    }

    /// Bots agree at once to anything but a draw, which they think about.
    pub(crate) fn seats_to_ask(self, seats: &Seats, offerer: usize) -> Vec<usize> {
        let asked = |&index: &usize| match &seats[index] {
            seat if !seat.is_in_play() && self != Self::Rematch => false,
            seat if matches!(seat.occupant, Occupant::Bot(_)) => self == Self::Draw,
            _ => !seats.has_same_occupant(offerer, index),
        };
        (0..seats.len()).filter(asked).collect()
    }
}
