use serde::{Deserialize, Serialize};

use super::Phase;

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

    pub(super) fn phases(self) -> &'static [Phase] {
        match self {
            Self::Draw => &[Phase::Active, Phase::Paused],
            Self::Takeback | Self::Pause => &[Phase::Active],
            Self::Resume => &[Phase::Paused],
            Self::Rematch => &[Phase::Finished],
        }
    }
}
