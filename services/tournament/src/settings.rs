//! What an organiser chooses, checked and with its defaults filled in.

use std::ops::RangeInclusive;
use std::time::Duration;

use tonic::Status;
use turnhall_domain::rules::Registry;
use turnhall_domain::time::Moment;
use turnhall_domain::time_control::TimeControl;
use turnhall_pairing::{Format, Refusal, Rules};
use turnhall_runtime::error::invalid_field;
use turnhall_runtime::{Reason, wire};

pub type Settings = turnhall_proto::v1::CreateTournamentRequest;

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const LONGEST_NAME: usize = 80;
/// No game may hold an event up for ever, so each has a clock.
const DEFAULT_CLOCK: TimeControl = TimeControl::PerMove(Duration::from_secs(5 * 60));
const DEFAULT_REPLAYS: i32 = 2;
const DEFAULT_MISSED_ROUNDS: i32 = 2;
const LONGEST_WAIT: Duration = DAY.saturating_mul(366);

pub fn read(mut asked: Settings, registry: &Registry) -> Result<Settings, Status> {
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
    asked.request_id.clear();
    read_format(asked)
}

/// Nobody could join an event whose start has passed, so it would only be cancelled.
pub fn check_start_time(settings: &Settings, now: Moment) -> Result<(), Status> {
    match settings.start_time.map(wire::moment) {
        Some(time) if time <= now => Err(invalid_field("startTime", "must be in the future")),
        Some(time) if time > now + LONGEST_WAIT => Err(invalid_field("startTime", "must be within a year")),
        _ => Ok(()),
    }
}

/// Checks a number of rounds that the organiser chose, short of whether the field allows it.
pub fn check_rounds(format: &dyn Format, rounds: i32) -> Result<(), Status> {
    match rounds {
        ..=-1 => Err(invalid_field("rounds", "must not be negative")),
        1.. if !format.pairs_by_score() => {
            Err(invalid_field("rounds", "follows from the field in this format; leave it out"))
        }
        _ => Ok(()),
    }
}

fn read_format(mut asked: Settings) -> Result<Settings, Status> {
    let format = format_of(&asked)?;
    let replays = *asked.replays.get_or_insert(DEFAULT_REPLAYS);
    let counts =
        [("maxEntrants", asked.max_entrants), ("replays", replays), ("maxMissedRounds", asked.max_missed_rounds)];
    if let Some((field, _)) = counts.iter().find(|(_, count)| *count < 0) {
        return Err(invalid_field(field, "must not be negative"));
    }
    check_rounds(format, asked.rounds)?;
    if asked.late_entry && !format.allows_late_entry() {
        return Err(invalid_field("lateEntry", "is not possible in this format"));
    }
    if asked.half_point_bye && !asked.late_entry {
        return Err(invalid_field("halfPointBye", "needs `lateEntry`"));
    }
    if asked.max_entrants == 0 {
        asked.max_entrants = wire::count(format.most_entrants());
    }
    if asked.max_missed_rounds == 0 {
        asked.max_missed_rounds = DEFAULT_MISSED_ROUNDS;
    }
    if asked.tie_breaks.is_empty() {
        asked.tie_breaks = format.default_tie_breaks().iter().map(|tie_break| tie_break.name().to_owned()).collect();
    }
    let rules = rules_of(&asked)?;
    match format.check(&Rules { rounds: rules.rounds.max(1), ..rules }, size(asked.max_entrants)) {
        Err(Refusal::TooFewEntrants(fewest)) => Err(invalid_field("maxEntrants", format!("must be at least {fewest}"))),
        checked => checked.map(|()| asked).map_err(refusal),
    }
}

fn within(field: &str, time: Duration, range: RangeInclusive<Duration>) -> Result<Duration, Status> {
    let (shortest, longest) = (range.start().as_secs(), range.end().as_secs() / DAY.as_secs());
    let out_of_range = || invalid_field(field, format!("must be from {shortest}s to {longest} days"));
    range.contains(&time).then_some(time).ok_or_else(out_of_range)
}

/// A count that is known not to be negative.
pub fn size(count: i32) -> usize {
    count.try_into().unwrap_or(0)
}

pub fn format_of(settings: &Settings) -> Result<&'static dyn Format, Status> {
    turnhall_pairing::format(&settings.format).map_err(refusal)
}

pub fn rules_of(settings: &Settings) -> Result<Rules, Status> {
    Ok(Rules {
        format: settings.format.clone(),
        rounds: size(settings.rounds),
        cycles: if settings.double_round_robin { 2 } else { 1 },
        replays: size(settings.replays.unwrap_or_default()),
        half_point_bye: settings.half_point_bye,
        tie_breaks: settings.tie_breaks.iter().map(|name| name.parse()).collect::<Result<_, _>>().map_err(refusal)?,
        ..Rules::default()
    })
}

pub fn refusal(refusal: Refusal) -> Status {
    match refusal {
        Refusal::UnknownFormat(_) => Reason::InvalidField.with_facts(refusal, [("field", "format".to_owned())]),
        Refusal::TooManyEntrants(_) => Reason::InvalidField.with_facts(refusal, [("field", "maxEntrants".to_owned())]),
        Refusal::TooFewEntrants(_) => Reason::TooFewEntrants.because(refusal),
        Refusal::TooManyRounds(most) => Reason::TooManyRounds.with_facts(refusal, [("mostRounds", most.to_string())]),
        Refusal::InvalidRules(_) => Reason::InvalidField.because(refusal),
    }
}
