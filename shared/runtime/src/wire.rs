//! Conversions between domain and protobuf types that more than one service needs.

use std::time::Duration;

use tonic::Status;
use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::game_type::{GameType, Position};
use turnhall_domain::metadata::BadMetadata;
use turnhall_domain::registry::{Registry, UnknownGameType};
use turnhall_domain::rules::MoveError;
use turnhall_domain::time::{Moment, millis};
use turnhall_domain::time_control::TimeControl;
use turnhall_proto::v1;

use crate::Reason;
use crate::error::invalid_field;

pub fn timestamp(moment: Moment) -> prost_types::Timestamp {
    prost_types::Timestamp { seconds: moment.0.div_euclid(1000), nanos: moment.0.rem_euclid(1000) as i32 * 1_000_000 }
}

pub fn moment(timestamp: prost_types::Timestamp) -> Moment {
    Moment(timestamp.seconds.saturating_mul(1000).saturating_add(i64::from(timestamp.nanos / 1_000_000)))
}

pub fn duration(duration: Duration) -> prost_types::Duration {
    let millis = millis(duration);
    prost_types::Duration { seconds: millis / 1000, nanos: (millis % 1000) as i32 * 1_000_000 }
}

/// Reads a request's duration, rounded up to whole milliseconds so that only zero is zero.
pub fn read_duration(field: &str, value: prost_types::Duration) -> Result<Duration, Status> {
    let exact = Duration::try_from(value).map_err(|_| invalid_field(field, "must not be negative"))?;
    Ok(Duration::from_millis(exact.as_nanos().div_ceil(1_000_000).try_into().unwrap_or(u64::MAX)))
}

/// A count as the API's `int32`.
pub fn count(value: impl TryInto<i32>) -> i32 {
    value.try_into().unwrap_or(i32::MAX)
}

pub fn time_control(control: TimeControl) -> v1::TimeControl {
    let [initial, increment, per_move] = control.parts().map(|time| Some(duration(time)));
    match control {
        TimeControl::Fischer { .. } => v1::TimeControl { initial, increment, per_move: None },
        TimeControl::PerMove(_) => v1::TimeControl { initial: None, increment: None, per_move },
    }
}

pub fn read_time_control(control: Option<v1::TimeControl>) -> Result<Option<TimeControl>, Status> {
    let control = control.unwrap_or_default();
    let read = |time: Option<prost_types::Duration>| {
        read_duration("timeControl", time.unwrap_or_default())
            .map_err(|_| Reason::InvalidTimeControl.because("A time control's times must not be negative."))
    };
    TimeControl::from_parts(read(control.initial)?, read(control.increment)?, read(control.per_move)?)
        .map_err(|error| Reason::InvalidTimeControl.because(error))
}

pub fn read_game_type(registry: &Registry, name: &str) -> Result<GameType, Status> {
    registry.resolve(name).map_err(unknown_game_type(registry))
}

pub fn unknown_game_type(registry: &Registry) -> impl Fn(UnknownGameType) -> Status {
    let are_awaited = registry.scripts().are_awaited();
    move |error| match error {
        UnknownGameType::Name(_) if are_awaited => {
            Reason::StartingUp.because("The server is still reading its game types. Try again.")
        }
        UnknownGameType::Name(_) => Reason::UnknownGameType.because(error),
        UnknownGameType::SeatCount(_) => Reason::InvalidSeats.because(error),
    }
}

/// Reads a start position, where empty text is the standard start.
pub fn read_position(game_type: &GameType, text: &str) -> Result<Position, Status> {
    if text.is_empty() {
        return Ok(game_type.start());
    }
    game_type.position(text).map_err(|error| Reason::InvalidPosition.because(error))
}

pub fn read_bot_level_for(game_type: &GameType, name: &str) -> Result<BotLevel, Status> {
    read_bot_level(name)?.check(game_type).map_err(|error| Reason::UnknownBotLevel.because(error))
}

pub fn read_bot_level(name: &str) -> Result<BotLevel, Status> {
    name.parse().map_err(|error| Reason::UnknownBotLevel.because(error))
}

pub fn move_reason(error: &MoveError) -> Reason {
    match error {
        MoveError::Malformed(_) => Reason::MalformedMove,
        MoveError::Failed(_) => Reason::RulesFailed,
        _ => Reason::IllegalMove,
    }
}

pub fn bad_metadata(BadMetadata { field, problem }: BadMetadata) -> Status {
    invalid_field(field, problem)
}

/// A person in an event for the feed, which fills in the rest as it is read. A bot's empty id gives nobody.
pub fn feed_player(id: &str) -> Option<v1::FeedPlayer> {
    (!id.is_empty()).then(|| v1::FeedPlayer { id: id.to_owned(), ..Default::default() })
}

/// The pool in which games of a type are rated, outside named queues.
pub fn rating_pool(game_type: &GameType) -> String {
    game_type.name().to_owned()
}
