//! What an operator may set.

use std::time::Duration;

use turnhall_domain::game::{Setup, Timing};
use turnhall_domain::time_control::TimeControl;

#[derive(Clone, Copy)]
pub struct Settings {
    pub bot_think_time: Duration,
    /// The part of each move that is not charged to the mover's clock.
    pub lag_allowance: Duration,
    /// How long a room waits with nobody joining or leaving.
    pub room_ttl: Duration,
    /// How long a game is kept after its end. `None` keeps it for ever.
    pub retention: Option<Duration>,
    /// The bytes that each player may store. `None` for no limit.
    pub storage_quota: Option<u64>,
    /// Whether games' starts and ends go to the feed.
    pub has_feed: bool,
    /// How long a script is checked for as it is published.
    pub check_effort: turnhall_script::Effort,
}

impl Settings {
    /// The time limits of a new game whose creator asks for nothing but the clock.
    pub(crate) fn timing(&self, control: Option<TimeControl>, setup: &Setup) -> Timing {
        Timing {
            lag_allowance: self.lag_allowance,
            room: Some(self.room_ttl),
            ..Timing::suited_to(control, setup.is_solo())
        }
    }
}
