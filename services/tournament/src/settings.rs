//! What an organiser chooses, checked and with its defaults filled in.

use std::time::Duration;

use turnhall_domain::game_type::GameType;
use turnhall_domain::registry::Registry;
use turnhall_domain::time::Moment;
use turnhall_pairing::{Format, Refusal, Rules};
use turnhall_runtime::wire;

use crate::error::Error;

/// Has the fields of `CreateTournamentRequest`, under the same numbers, and one more.
pub type Settings = turnhall_proto::v1::ArrangeTournamentRequest;

pub const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const DEFAULT_REPLAYS: i32 = 2;
const DEFAULT_MISSED_ROUNDS: i32 = 2;
const LONGEST_WAIT: Duration = DAY.saturating_mul(366);

/// Finds a game type even if it is retired, since its tournaments go on.
pub fn game_type(registry: &Registry, name: &str) -> Result<GameType, Error> {
    registry.resolve_even_retired(name).map_err(|error| Error::UnknownGameType(error.to_string()))
}

/// Nobody could join an event whose start has passed, so it would only be cancelled.
pub fn check_start_time(settings: &Settings, now: Moment) -> Result<(), Error> {
    match settings.start_time.map(wire::moment) {
        Some(time) if time <= now => Err(Error::invalid_field("startTime", "must be in the future")),
        Some(time) if time > now + LONGEST_WAIT => Err(Error::invalid_field("startTime", "must be within a year")),
        _ => Ok(()),
    }
}

/// Checks a number of rounds that the organiser chose. The start checks it against the number of entrants.
pub fn check_rounds(format: &dyn Format, rounds: i32) -> Result<(), Error> {
    match rounds {
        ..=-1 => Err(Error::invalid_field("rounds", "must not be negative")),
        1.. if !format.pairs_by_score() => {
            Err(Error::invalid_field("rounds", "follows from the field in this format; leave it out"))
        }
        _ => Ok(()),
    }
}

/// Checks the settings that depend on the format, and fills in their defaults.
pub fn fit_to_format(mut asked: Settings) -> Result<Settings, Error> {
    let format = format_of(&asked)?;
    let replays = *asked.replays.get_or_insert(DEFAULT_REPLAYS);
    let counts =
        [("maxEntrants", asked.max_entrants), ("replays", replays), ("maxMissedRounds", asked.max_missed_rounds)];
    if let Some((field, _)) = counts.iter().find(|(_, count)| *count < 0) {
        return Err(Error::invalid_field(field, "must not be negative"));
    }
    check_rounds(format, asked.rounds)?;
    if asked.late_entry && !format.allows_late_entry() {
        return Err(Error::invalid_field("lateEntry", "is not possible in this format"));
    }
    if asked.half_point_bye && !asked.late_entry {
        return Err(Error::invalid_field("halfPointBye", "needs `lateEntry`"));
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
        Err(Refusal::TooFewEntrants(fewest)) => {
            Err(Error::invalid_field("maxEntrants", format!("must be at least {fewest}")))
        }
        checked => checked.map(|()| asked).map_err(Error::Format),
    }
}

/// A count that is known not to be negative.
pub fn size(count: i32) -> usize {
    count.try_into().unwrap_or(0)
}

pub fn format_of(settings: &Settings) -> Result<&'static dyn Format, Error> {
    turnhall_pairing::format(&settings.format).map_err(Error::Format)
}

pub fn rules_of(settings: &Settings) -> Result<Rules, Error> {
    Ok(Rules {
        format: settings.format.clone(),
        rounds: size(settings.rounds),
        cycles: if settings.double_round_robin { 2 } else { 1 },
        replays: size(settings.replays.unwrap_or_default()),
        half_point_bye: settings.half_point_bye,
        tie_breaks: settings
            .tie_breaks
            .iter()
            .map(|name| name.parse())
            .collect::<Result<_, _>>()
            .map_err(Error::Format)?,
        ..Rules::default()
    })
}
