//! Everything that the clients sent and saw, the faults meanwhile, and what the server held at the end.

mod backend;
mod call;
mod recorder;
mod rpc;
mod story;

use std::path::Path;
use std::time::{Duration, SystemTime};
use std::{fs, io};

pub use backend::{Backend, Delivery, Lookup, finished_game, voided_game};
pub use call::{Call, Outcome, Received, Watch};
pub(crate) use call::{NO_ANSWER, is_passing, is_token_refusal};
use prost::Message;
pub use recorder::Recorder;
pub use rpc::Rpc;
pub(crate) use rpc::{Write, describe};
use turnhall_proto::v1::*;

/// Microseconds of the wall clock, so that it can be compared with the times of a server on this machine.
pub type Time = i64;
pub const SECOND: Time = 1_000_000;

pub fn now() -> Time {
    span(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default())
}

pub fn span(duration: Duration) -> Time {
    duration.as_micros().try_into().unwrap_or(Time::MAX)
}

/// One run.
#[derive(Clone, PartialEq, Message)]
pub struct History {
    #[prost(uint64, tag = "1")]
    pub seed: u64,
    #[prost(int64, tag = "2")]
    pub start: Time,
    /// Every try, in the order of sending.
    #[prost(message, repeated, tag = "3")]
    pub calls: Vec<Call>,
    #[prost(message, repeated, tag = "4")]
    pub watches: Vec<Watch>,
    #[prost(message, repeated, tag = "5")]
    pub faults: Vec<Fault>,
    /// When the last fault had been mended.
    #[prost(int64, tag = "6")]
    pub calm: Time,
    /// The tables that were still waiting for the server when patience ran out.
    #[prost(string, repeated, tag = "7")]
    pub stuck: Vec<String>,
    #[prost(message, required, tag = "8")]
    pub reading: Reading,
    /// The calls and streams of the tables that play Hearts and liar's dice. No one reader can see all of those games.
    #[prost(message, optional, boxed, tag = "9")]
    pub cards: Option<Box<History>>,
    #[prost(message, required, tag = "10")]
    pub backend: Backend,
}

#[derive(Clone, PartialEq, Message)]
pub struct Fault {
    #[prost(string, tag = "1")]
    pub what: String,
    /// When it had surely begun.
    #[prost(int64, tag = "2")]
    pub from: Time,
    /// When mending began.
    #[prost(int64, tag = "3")]
    pub until: Time,
    /// Whether, for all that time, no gateway could complete a write through an engine.
    #[prost(bool, tag = "4")]
    pub full_outage: bool,
    /// Whether it lay between the clients and the gateways, where the server cannot see it.
    #[prost(bool, tag = "5")]
    pub on_players_side: bool,
    /// Whether it only held the server up, so that it may cost no player any time.
    #[prost(bool, tag = "6")]
    pub is_stall: bool,
}

/// What the public API showed once every client had stopped.
#[derive(Clone, PartialEq, Message)]
pub struct Reading {
    #[prost(message, repeated, tag = "1")]
    pub games: Vec<FinalGame>,
    #[prost(message, repeated, tag = "2")]
    pub players: Vec<FinalPlayer>,
    #[prost(message, repeated, tag = "3")]
    pub leaderboards: Vec<FinalLeaderboard>,
    #[prost(message, repeated, tag = "4")]
    pub tournaments: Vec<FinalTournament>,
    /// What could not be read, and why.
    #[prost(string, repeated, tag = "5")]
    pub failures: Vec<String>,
}

#[derive(Clone, PartialEq, Message)]
pub struct FinalGame {
    /// As ListGames has it.
    #[prost(message, required, tag = "1")]
    pub game: Game,
    /// As a watch from sequence 0 replays it.
    #[prost(message, repeated, tag = "2")]
    pub log: Vec<GameEvent>,
}

#[derive(Clone, PartialEq, Message)]
pub struct FinalPlayer {
    #[prost(message, required, tag = "1")]
    pub player: Player,
    /// Newest first.
    #[prost(message, repeated, tag = "2")]
    pub rating_changes: Vec<RatingChange>,
}

#[derive(Clone, PartialEq, Message)]
pub struct FinalLeaderboard {
    #[prost(string, tag = "1")]
    pub rating_pool: String,
    #[prost(message, repeated, tag = "2")]
    pub entries: Vec<LeaderboardEntry>,
    #[prost(int32, tag = "3")]
    pub total_players: i32,
}

#[derive(Clone, PartialEq, Message)]
pub struct FinalTournament {
    /// With all its standings, since no field here is over 100.
    #[prost(message, required, tag = "1")]
    pub tournament: Tournament,
    #[prost(message, repeated, tag = "2")]
    pub boards: Vec<Board>,
}

impl FinalGame {
    /// The scores, if they are to change ratings.
    pub fn rated_scores(&self) -> Option<&[f64]> {
        let result = self.game.result.as_ref().filter(|_| self.game.rated)?;
        (!result.scores.is_empty() && self.game.moves.len() >= self.game.seats.len()).then_some(&result.scores)
    }

    /// Whether it was a room or part of a tournament, and not a quick match.
    pub fn is_self_arranged(&self) -> bool {
        let was_a_room = self.log.first().is_some_and(|event| event.state() == turnhall_proto::v1::GameState::Waiting);
        was_a_room || !self.game.tournament_id.is_empty()
    }
}

impl History {
    pub fn save(&self, path: &Path) -> io::Result<()> {
        fs::write(path, self.encode_to_vec())
    }

    pub fn load(path: &Path) -> io::Result<Self> {
        Self::decode(bytes::Bytes::from(fs::read(path)?))
            .map_err(|error| io::Error::new(io::ErrorKind::InvalidData, format!("it is not a history: {error}")))
    }

    /// The replies to every call of one RPC.
    pub fn replies<R: Rpc>(&self) -> impl Iterator<Item = R::Reply> {
        self.calls.iter().filter_map(Call::reply::<R>)
    }

    /// A time as seconds into the run.
    pub fn at(&self, time: Time) -> String {
        format!("{:.3} s", (time - self.start) as f64 / SECOND as f64)
    }
}
