//! A ticket as it is stored.

use turnhall_domain::time::Moment;
use turnhall_store::StoreError;

use crate::index::Entry;
use crate::pool::Pool;

/// What a [`Row`] holds.
pub const COLUMNS: &str = "id, pool, rating, state, game_id, create_time, end_time";
pub type Row = (String, String, i64, String, String, i64, i64);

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
}

impl Ticket {
    pub fn from_row((id, pool, rating, state, game_id, create_time, end_time): Row) -> Result<Self, StoreError> {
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
        Ok(Self { id, pool, rating, state, game_id, create_time: Moment(create_time), end_time: Moment(end_time) })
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
