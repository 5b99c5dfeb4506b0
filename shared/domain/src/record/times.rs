//! Clocks, time controls and dates as PGN writes them.

use std::time::{Duration, UNIX_EPOCH};

use crate::time::Moment;
use crate::time_control::TimeControl;

/// Some thirty years. The API could not carry a time of many thousands.
pub(super) const MOST_SECONDS: f64 = 1e9;

pub(super) fn format_clock(clock: Duration) -> String {
    let seconds = clock.as_secs();
    format!("{{[%clk {}:{:02}:{:02}]}}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

/// Reads `300`, `300+2`, and `1/86400` for a time per move. Turnhall has no clock for the other forms.
pub(super) fn parse_time_control(text: &str) -> Option<TimeControl> {
    let parts = match text.strip_prefix("1/") {
        Some(per_move) => ["0", "0", per_move],
        None => text.split_once('+').map_or([text, "0", "0"], |(initial, increment)| [initial, increment, "0"]),
    };
    let [initial, increment, per_move] = parts.map(parse_seconds);
    TimeControl::from_parts(initial?, increment?, per_move?).ok().flatten()
}

/// The time on each clock at the start, also for the forms that Turnhall has no clock for, such as `40/7200:3600`.
pub(super) fn initial_time(time_control: &str) -> Option<Duration> {
    let period = time_control.split([':', '+']).next()?;
    let (moves, seconds) = period.split_once('/').unwrap_or(("1", period));
    moves.trim().parse::<u32>().ok().and(parse_seconds(seconds.trim_start_matches('*')))
}

pub(super) fn format_time_control(time_control: TimeControl) -> String {
    let seconds = |time: Duration| time.as_millis() as f64 / 1000.0;
    match time_control {
        TimeControl::Fischer { initial, increment } => format!("{}+{}", seconds(initial), seconds(increment)),
        TimeControl::PerMove(time) => format!("1/{}", seconds(time)),
    }
}

/// The day as `2025.03.31` and the time as `18:05:00`, in UTC. PGN has no form for a year past 9999.
pub(super) fn format_date(moment: Moment) -> Option<(String, String)> {
    const YEAR_10000: i64 = 253_402_300_800_000;
    let elapsed = (0..YEAR_10000).contains(&moment.0).then(|| moment.since(Moment(0)))?;
    let text = humantime::format_rfc3339_seconds(UNIX_EPOCH.checked_add(elapsed)?).to_string();
    let (day, time) = text.trim_end_matches('Z').split_once('T')?;
    Some((day.replace('-', "."), time.to_owned()))
}

pub(super) fn parse_seconds(text: &str) -> Option<Duration> {
    let seconds = text.trim().parse::<f64>().ok().filter(|seconds| (0.0..MOST_SECONDS).contains(seconds))?;
    Some(Duration::from_millis((seconds * 1000.0).round() as u64))
}
