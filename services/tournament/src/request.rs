//! Reads the parts of requests that take more than a line, for the handlers.

use std::ops::RangeInclusive;
use std::time::Duration;

use tonic::Status;
use turnhall_domain::metadata::Metadata;
use turnhall_domain::registry::Registry;
use turnhall_domain::time_control::TimeControl;
use turnhall_runtime::error::invalid_field;
use turnhall_runtime::{options, wire};

use crate::settings::{self, DAY, Settings};

const LONGEST_NAME: usize = 80;
/// No game may hold an event up for ever, so each has a clock.
const DEFAULT_CLOCK: TimeControl = TimeControl::PerMove(Duration::from_secs(5 * 60));

/// Checks what an organiser asks for, and fills in the defaults.
pub fn read_settings(mut asked: Settings, registry: &Registry) -> Result<Settings, Status> {
    asked.name = asked.name.trim().to_owned();
    if !(1..=LONGEST_NAME).contains(&asked.name.chars().count()) || asked.name.contains(char::is_control) {
        return Err(invalid_field(
            "name",
            format!("must be 1 to {LONGEST_NAME} characters, with no control characters"),
        ));
    }
    let game_type = wire::read_game_type(registry, &asked.game_type)?;
    if game_type.sides().len() != 2 {
        return Err(invalid_field("gameType", "must be for two players"));
    }
    asked.game_type = game_type.name().to_owned();
    asked.options = options::read(&game_type, asked.options.as_ref(), asked.rated)?.as_ref().map(options::to_struct);
    asked.time_control =
        Some(wire::time_control(wire::read_time_control(asked.time_control)?.unwrap_or(DEFAULT_CLOCK)));

    let pause = wire::read_duration("roundBreak", asked.round_break.unwrap_or_default())?;
    asked.round_break = Some(wire::duration(within("roundBreak", pause, Duration::ZERO..=7 * DAY)?));
    if let Some(timeout) = asked.first_move_timeout {
        let timeout = wire::read_duration("firstMoveTimeout", timeout)?;
        let timeout = within("firstMoveTimeout", timeout, Duration::from_secs(1)..=30 * DAY)?;
        asked.first_move_timeout = Some(wire::duration(timeout));
    }
    asked.start_time = asked.start_time.map(|time| wire::timestamp(wire::moment(time)));
    let metadata = Metadata::new(asked.metadata, asked.trusted_metadata).map_err(wire::bad_metadata)?;
    (asked.metadata, asked.trusted_metadata) = (metadata.own(), metadata.trusted());
    asked.request_id.clear();
    Ok(settings::fit_to_format(asked)?)
}

fn within(field: &str, time: Duration, range: RangeInclusive<Duration>) -> Result<Duration, Status> {
    let (shortest, longest) = (range.start().as_secs(), range.end().as_secs() / DAY.as_secs());
    let out_of_range = || invalid_field(field, format!("must be from {shortest}s to {longest} days"));
    range.contains(&time).then_some(time).ok_or_else(out_of_range)
}
