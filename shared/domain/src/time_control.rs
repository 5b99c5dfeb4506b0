//! How much time the players of a game have.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::time::as_millis;

const SHORTEST: Duration = Duration::from_secs(1);
const LONGEST: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// A game's clock rule, in whole milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TimeControl {
    /// Each player starts with `initial`, and gains `increment` with each move.
    Fischer {
        #[serde(with = "as_millis")]
        initial: Duration,
        #[serde(with = "as_millis")]
        increment: Duration,
    },
    /// Each move has this long, and nothing carries over.
    PerMove(#[serde(with = "as_millis")] Duration),
}

/// Why some times do not make a [`TimeControl`].
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum TimeControlError {
    #[error("A time control has either `initial` (with an optional `increment`) or `perMove`; set only one of them.")]
    Mixed,
    #[error("The time control's `{0}` must be from 1 s to 30 days.")]
    OutOfRange(&'static str),
    #[error("The time control's `increment` must be at most 30 days.")]
    LongIncrement,
}

impl TimeControl {
    /// Makes a time control from three times, of which the unused ones are zero. All zero is no time control.
    pub fn from_parts(
        initial: Duration,
        increment: Duration,
        per_move: Duration,
    ) -> Result<Option<Self>, TimeControlError> {
        let in_range = |time, name| match (SHORTEST..=LONGEST).contains(&time) {
            true => Ok(time),
            false => Err(TimeControlError::OutOfRange(name)),
        };
        match (initial.is_zero() && increment.is_zero(), per_move.is_zero()) {
            (true, true) => Ok(None),
            (true, false) => Ok(Some(Self::PerMove(in_range(per_move, "perMove")?))),
            (false, false) => Err(TimeControlError::Mixed),
            (false, true) if increment > LONGEST => Err(TimeControlError::LongIncrement),
            (false, true) => Ok(Some(Self::Fischer { initial: in_range(initial, "initial")?, increment })),
        }
    }

    /// How long a player with this much time `left` can afford to think.
    pub fn thinking_budget(self, left: Duration) -> Duration {
        match self {
            Self::Fischer { increment, .. } => (left / 25 + increment / 2).min(left / 2),
            Self::PerMove(_) => left / 2,
        }
    }

    /// The inverse of [`Self::from_parts`]: initial time, increment and time for each move.
    pub fn parts(self) -> [Duration; 3] {
        match self {
            Self::Fischer { initial, increment } => [initial, increment, Duration::ZERO],
            Self::PerMove(time) => [Duration::ZERO, Duration::ZERO, time],
        }
    }
}
