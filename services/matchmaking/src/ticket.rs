//! A ticket as it is stored.

use std::time::Duration;

use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::time::Moment;
use turnhall_store::StoreError;

use crate::index::Entry;
use crate::pool::Pool;

/// What a [`Row`] holds.
pub const COLUMNS: &str = "id, pool, rating, state, game_id, create_time, end_time, player_id, avoid, last_opponents";
pub type Row = (String, String, i64, String, String, i64, i64, String, String, String);
/// A player may have one live ticket and one slow one. For the slow one, the `player_id` column ends in this suffix.
const SLOW: &str = " slow";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Waiting,
    /// Has an opponent and a game id, but the game may not exist yet. Its player sees it as waiting.
    Paired,
    Matched,
    Cancelled,
    Expired,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ticket {
    pub id: String,
    pub pool: Pool,
    pub rating: i64,
    pub state: State,
    pub game_id: String,
    pub create_time: Moment,
    /// When the wait ends, or when it ended.
    pub end_time: Moment,
    pub player_id: String,
    pub avoid: Vec<String>,
    pub last_opponents: Vec<String>,
}

/// The bot that a ticket will settle for, and after how long.
#[derive(Clone, Copy)]
pub struct StandIn {
    pub after: Duration,
    /// If `None`, the level is chosen from the ticket's rating, up to `top`.
    pub level: Option<BotLevel>,
    pub top: u16,
}

/// What a player asks of a ticket besides its pool.
#[derive(Default)]
pub struct Wishes {
    pub stand_in: Option<StandIn>,
    pub avoid: Vec<String>,
}

/// A player's live place and their slow one, as the `player_id` column has them.
pub fn places(player_id: &str) -> [String; 2] {
    [player_id.to_owned(), format!("{player_id}{SLOW}")]
}

pub fn player_in(place: &str) -> &str {
    place.trim_end_matches(SLOW)
}

impl Ticket {
    pub fn from_row(
        (id, pool, rating, state, game_id, create_time, end_time, place, avoid, last_opponents): Row,
    ) -> Result<Self, StoreError> {
        let state = match state.as_str() {
            "waiting" => Some(State::Waiting),
            "paired" => Some(State::Paired),
            "matched" => Some(State::Matched),
            "cancelled" => Some(State::Cancelled),
            "expired" => Some(State::Expired),
            _ => None,
        };
        let (pool, state) =
            Pool::parse(&pool).zip(state).ok_or_else(|| StoreError::Refused(format!("ticket {id} cannot be read")))?;
        let (create_time, end_time) = (Moment(create_time), Moment(end_time));
        let [avoid, last_opponents] =
            [avoid, last_opponents].map(|ids| ids.split_whitespace().map(str::to_owned).collect());
        let player_id = player_in(&place).to_owned();
        Ok(Self { id, pool, rating, state, game_id, create_time, end_time, player_id, avoid, last_opponents })
    }

    pub fn is_final(&self) -> bool {
        !matches!(self.state, State::Waiting | State::Paired)
    }

    pub fn entry(&self) -> Entry {
        Entry { rating: self.rating, id: self.id.clone() }
    }
}

/// Where a ticket's changes are announced.
pub fn topic(id: &str) -> String {
    format!("ticket:{id}")
}
