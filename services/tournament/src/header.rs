//! A tournament's own row.

use prost::Message as _;
use turnhall_domain::time::Moment;
use turnhall_proto::v1::TournamentState;
use turnhall_store::{Sql, row, sql};

use crate::error::Error;
use crate::settings::Settings;

const COLUMNS: &str = "id, organiser_id, game_type, invite_code, settings, state, end_reason, entrant_count, round, \
    create_time, next_round_time, end_time, version, check_at, swaps_last_rounds";
pub type Row = (String, String, String, String, Vec<u8>, String, String, i64, i64, i64, i64, i64, i64, i64, i64);

const STATES: [(TournamentState, &str); 4] = [
    (TournamentState::Open, "open"),
    (TournamentState::Running, "running"),
    (TournamentState::Finished, "finished"),
    (TournamentState::Cancelled, "cancelled"),
];

#[derive(Clone, Debug)]
pub struct Header {
    pub id: String,
    pub organiser_id: String,
    /// Empty for a public tournament.
    pub invite_code: String,
    pub settings: Settings,
    /// See [`turnhall_pairing::Rules`]. It is stored, so that a running event's schedule never changes.
    pub swaps_last_rounds: bool,
    pub state: TournamentState,
    pub end_reason: String,
    pub entrant_count: usize,
    /// How many rounds have been paired.
    pub round: usize,
    pub create_time: Moment,
    /// Set from the close of one round until the next is paired.
    pub next_round_time: Option<Moment>,
    pub end_time: Option<Moment>,
    pub version: i64,
    pub check_at: Moment,
}

/// A state as its column has it.
pub fn state_name(state: TournamentState) -> &'static str {
    STATES.iter().find(|(known, _)| *known == state).map_or("", |(_, name)| name)
}

impl Header {
    /// Ends with `WHERE`.
    pub fn select() -> Sql {
        sql!("SELECT").then(COLUMNS).then("FROM tournaments WHERE")
    }

    pub fn from_row(row: Row) -> Result<Self, Error> {
        let (
            id,
            organiser_id,
            _,
            invite_code,
            settings,
            state,
            end_reason,
            entrants,
            round,
            made,
            next,
            end,
            version,
            check,
            swaps_last_rounds,
        ) = row;
        let state = STATES.iter().find(|(_, name)| *name == state).map(|(state, _)| *state);
        let (state, settings) = state
            .zip(Settings::decode(&*settings).ok())
            .ok_or_else(|| Error::internal(format!("tournament {id} cannot be read")))?;
        let moment = |time: i64| (time != 0).then_some(Moment(time));
        Ok(Self {
            id,
            organiser_id,
            invite_code,
            settings,
            state,
            end_reason,
            entrant_count: entrants.try_into().unwrap_or(0),
            round: round.try_into().unwrap_or(0),
            create_time: Moment(made),
            next_round_time: moment(next),
            end_time: moment(end),
            version,
            check_at: Moment(check),
            swaps_last_rounds: swaps_last_rounds != 0,
        })
    }

    pub fn upsert(&self) -> Sql {
        let row = row![
            &self.id,
            &self.organiser_id,
            &self.settings.game_type,
            &self.invite_code,
            self.settings.encode_to_vec(),
            state_name(self.state),
            &self.end_reason,
            self.entrant_count,
            self.round,
            self.create_time,
            self.next_round_time.unwrap_or(Moment(0)),
            self.end_time.unwrap_or(Moment(0)),
            self.version,
            self.check_at,
            self.swaps_last_rounds,
        ];
        sql!("INSERT INTO tournaments (").then(COLUMNS).then(")").rows([row]).then(
            "ON CONFLICT (id) DO UPDATE SET settings = excluded.settings, state = excluded.state, \
             end_reason = excluded.end_reason, entrant_count = excluded.entrant_count, round = excluded.round, \
             next_round_time = excluded.next_round_time, end_time = excluded.end_time, version = excluded.version, \
             check_at = excluded.check_at",
        )
    }

    pub fn is_over(&self) -> bool {
        matches!(self.state, TournamentState::Finished | TournamentState::Cancelled)
    }

    pub fn require_not_over(&self) -> Result<(), Error> {
        match self.state {
            TournamentState::Finished => Err(Error::Finished),
            TournamentState::Cancelled => Err(Error::Cancelled),
            _ => Ok(()),
        }
    }

    /// `deed` completes "Only the organiser can".
    pub fn require_organiser(&self, player_id: &str, deed: &'static str) -> Result<(), Error> {
        match self.organiser_id == player_id {
            true => Ok(()),
            false => Err(Error::NotOrganiser(deed)),
        }
    }

    /// Whether someone may see the tournament even if they have not entered it.
    pub fn lets_in(&self, player_id: Option<&str>, invite_code: &str) -> bool {
        self.invite_code.is_empty() || self.invite_code == invite_code || player_id == Some(&self.organiser_id)
    }
}
