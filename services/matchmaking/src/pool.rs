use std::fmt;
use std::time::Duration;

use turnhall_domain::rules::Registry;
use turnhall_domain::time::millis;
use turnhall_domain::time_control::TimeControl;

/// The kind of game that a ticket asks for. Only tickets of one pool meet.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pool {
    pub game_type: String,
    pub time_control: Option<TimeControl>,
    pub rated: bool,
}

/// The stored form: `chess:300000:2000:0:true`.
impl fmt::Display for Pool {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let [initial, increment, per_move] = self.time_control.map(TimeControl::parts).unwrap_or_default().map(millis);
        write!(formatter, "{}:{initial}:{increment}:{per_move}:{}", self.game_type, self.rated)
    }
}

impl Pool {
    /// Tickets for rules that were taken out meet in twos, and expire when their game cannot start.
    pub fn seats(&self, registry: &Registry) -> usize {
        registry.resolve(&self.game_type).map_or(2, |game_type| game_type.sides().len())
    }

    pub fn parse(text: &str) -> Option<Self> {
        let [game_type, initial, increment, per_move, rated] = text.split(':').collect::<Vec<_>>().try_into().ok()?;
        let time = |text: &str| text.parse().ok().map(Duration::from_millis);
        let time_control = TimeControl::from_parts(time(initial)?, time(increment)?, time(per_move)?).ok()?;
        Some(Self { game_type: game_type.to_owned(), time_control, rated: rated.parse().ok()? })
    }
}
