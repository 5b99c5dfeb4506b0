use std::fmt;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde_json::{Value, json};
use turnhall_domain::game::Timing;
use turnhall_domain::registry::Registry;
use turnhall_domain::time::millis;
use turnhall_domain::time_control::TimeControl;

/// The kind of game that a ticket asks for. Only tickets of one pool meet.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pool {
    pub game_type: String,
    pub time_control: Option<TimeControl>,
    pub rated: bool,
    /// Absent for the defaults.
    pub options: Option<Value>,
    /// These three are empty unless a ticket names a queue or a tag.
    pub queue: String,
    pub rating_pool: String,
    pub tag: String,
}

/// The stored form: `chess:300000:2000:0:true`. Any other fields follow as JSON in base64, since braces in a key would
/// choose its Redis slot. An older release cannot parse that suffix, and so leaves those tickets alone.
impl fmt::Display for Pool {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let [initial, increment, per_move] = self.time_control.map(TimeControl::parts).unwrap_or_default().map(millis);
        write!(formatter, "{}:{initial}:{increment}:{per_move}:{}", self.game_type, self.rated)?;
        let Self { options, queue, rating_pool, tag, .. } = self;
        if options.is_some() || !queue.is_empty() || !tag.is_empty() || self.patience().is_some() {
            write!(formatter, ":{}", URL_SAFE_NO_PAD.encode(json!([options, queue, rating_pool, tag]).to_string()))?;
        }
        Ok(())
    }
}

impl Pool {
    /// How long a ticket waits without being read, if the clock is slow.
    pub fn patience(&self) -> Option<Duration> {
        Timing::suited_to(Some(self.time_control?), false).patience()
    }

    /// The number of seats. If the rules are no longer registered it is 2, and the tickets expire when their game
    /// cannot start.
    pub fn seats(&self, registry: &Registry) -> usize {
        registry.resolve_even_retired(&self.game_type).map_or(2, |game_type| game_type.sides().len())
    }

    pub fn parse(text: &str) -> Option<Self> {
        let parts: Vec<_> = text.split(':').collect();
        let (&[game_type, initial, increment, per_move, rated], rest) = parts.split_first_chunk()?;
        let (options, queue, rating_pool, tag) = match rest {
            [] => Default::default(),
            [rest] => serde_json::from_slice(&URL_SAFE_NO_PAD.decode(rest).ok()?).ok()?,
            _ => return None,
        };
        let time = |text: &str| text.parse().ok().map(Duration::from_millis);
        let time_control = TimeControl::from_parts(time(initial)?, time(increment)?, time(per_move)?).ok()?;
        Some(Self {
            game_type: game_type.to_owned(),
            time_control,
            rated: rated.parse().ok()?,
            options,
            queue,
            rating_pool,
            tag,
        })
    }
}
