use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::time::{as_millis, as_optional_millis};
use crate::time_control::TimeControl;

const MINUTE: Duration = Duration::from_secs(60);
/// Players of a game that takes this long are not expected to stay.
const CORRESPONDENCE: Duration = Duration::from_secs(6 * 60 * 60);
const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// The usual guess at how many moves each player makes.
const MOVES: u32 = 40;

/// Every time limit of a game. Part of the [stored format](super::Event), so a changed default changes no old game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Timing {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub control: Option<TimeControl>,
    /// The part of each move that is put down to the network, and not charged.
    #[serde(with = "as_millis")]
    pub lag_allowance: Duration,
    /// Times each seat's first move in place of its clock. Missing it aborts the game, or in a tournament loses it.
    #[serde(skip_serializing_if = "Option::is_none", with = "as_optional_millis")]
    pub first_move: Option<Duration>,
    /// How long a player who has gone keeps the seat.
    #[serde(skip_serializing_if = "Option::is_none", with = "as_optional_millis")]
    pub away: Option<Duration>,
    /// How long a room waits with nobody joining or leaving.
    #[serde(skip_serializing_if = "Option::is_none", with = "as_optional_millis")]
    pub room: Option<Duration>,
}

impl Timing {
    /// The timeouts that suit a clock. Someone who plays alone keeps nobody waiting, and so is given more slack.
    pub fn suited_to(control: Option<TimeControl>, solo: bool) -> Self {
        let away = match control {
            None => Some(5 * MINUTE),
            Some(control) if length(control) >= CORRESPONDENCE => None,
            Some(control) => Some((length(control) / 5).clamp(MINUTE / 3, 10 * MINUTE)),
        };
        let first_move = Some(pace(control).max(MINUTE / 4));
        Self {
            control,
            first_move: first_move.filter(|_| !solo || control.is_some()),
            away: away.filter(|_| !solo),
            ..Self::default()
        }
    }

    /// Whether players are expected to go away between their moves.
    pub fn is_slow(&self) -> bool {
        self.control.map_or(self.away.is_none(), |control| length(control) >= CORRESPONDENCE)
    }

    /// How long the players of a slow game will wait for it to begin: in a room, or in a queue.
    pub fn patience(&self) -> Option<Duration> {
        let wait = self.control.map_or(Duration::MAX, |control| length(control) / 4);
        self.is_slow().then(|| wait.clamp(DAY, 14 * DAY))
    }

    pub(crate) fn offer_lifetime(&self) -> Duration {
        pace(self.control).max(MINUTE)
    }
}

/// Roughly how much time each player has for the whole game.
fn length(control: TimeControl) -> Duration {
    let [initial, increment, per_move] = control.parts();
    initial + (increment + per_move) * MOVES
}

/// A long but reasonable wait for one decision.
fn pace(control: Option<TimeControl>) -> Duration {
    match control {
        None => 5 * MINUTE,
        Some(TimeControl::PerMove(time)) => time,
        Some(control) => length(control) / 10,
    }
}
