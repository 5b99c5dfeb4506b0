//! Reading and writing clocks, and telling the server's time.

use std::time::{Duration, Instant, SystemTime};

use turnhall_sdk::{Duration as WireDuration, Timestamp, v1};

/// The server's time, carried forward from its last message. This machine's calendar plays no part.
#[derive(Clone, Copy)]
pub struct ServerTime {
    told: SystemTime,
    heard: Instant,
}

impl ServerTime {
    pub fn told(time: Option<Timestamp>) -> Self {
        Self { told: time.and_then(|time| time.try_into().ok()).unwrap_or_else(SystemTime::now), heard: Instant::now() }
    }

    /// Zero once the moment has passed.
    pub fn until(self, moment: Timestamp) -> Duration {
        let ahead = SystemTime::try_from(moment).ok().and_then(|moment| moment.duration_since(self.told).ok());
        ahead.unwrap_or_default().saturating_sub(self.heard.elapsed())
    }

    /// Zero until the moment comes.
    pub fn since(self, moment: Timestamp) -> Duration {
        let now = self.told.checked_add(self.heard.elapsed());
        let passed = now.zip(SystemTime::try_from(moment).ok()).and_then(|(now, then)| now.duration_since(then).ok());
        passed.unwrap_or_default()
    }
}

pub fn from_wire(duration: Option<WireDuration>) -> Duration {
    duration.and_then(|duration| duration.try_into().ok()).unwrap_or_default()
}

pub fn to_wire(duration: Duration) -> WireDuration {
    // The server says what is too long.
    duration.try_into().unwrap_or(WireDuration { seconds: i64::MAX, nanos: 0 })
}

/// Reads `5+2`, `0.5`, `90s+1s` or `3d/move`.
pub fn parse_control(text: &str) -> Result<v1::TimeControl, &'static str> {
    let time = |text: &str, seconds_in_unit: f64| {
        let time = match text.trim().parse::<f64>() {
            Ok(number) => Duration::try_from_secs_f64(number * seconds_in_unit).ok(),
            Err(_) => humantime::parse_duration(text.trim()).ok(),
        };
        time.map(to_wire).ok_or("write minutes+seconds, as in 5+2, or a time for each move, as in 30s/move")
    };
    let control = match (text.strip_suffix("/move"), text.split_once('+').unwrap_or((text, "0"))) {
        (Some(each), _) => v1::TimeControl { per_move: Some(time(each, 1.0)?), ..Default::default() },
        (None, (initial, increment)) => v1::TimeControl {
            initial: Some(time(initial, 60.0)?),
            increment: Some(time(increment, 1.0)?),
            per_move: None,
        },
    };
    let is_empty = from_wire(control.initial.or(control.per_move)).is_zero();
    if is_empty { Err("the clock needs some time on it; leave --clock out for an untimed game") } else { Ok(control) }
}

/// A time control as `--clock` takes it.
pub fn control(control: Option<v1::TimeControl>) -> String {
    let Some(control) = control else { return "no clock".into() };
    let [initial, increment, per_move] = [control.initial, control.increment, control.per_move].map(from_wire);
    match initial.as_millis() % 15_000 {
        _ if !per_move.is_zero() => format!("{}/move", humantime::format_duration(per_move)),
        0 => format!("{}+{}", initial.as_secs_f64() / 60.0, increment.as_secs_f64()),
        _ => format!("{}s+{}", initial.as_secs_f64(), increment.as_secs_f64()),
    }
}

/// A time as a clock's face shows it.
pub fn face(time: Duration) -> String {
    let seconds = time.as_secs();
    match (seconds / 86_400, seconds / 3600 % 24, seconds / 60 % 60, seconds % 60) {
        (0, 0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (0, hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
        (days, hours, ..) => format!("{days}d {hours}h"),
    }
}

/// A player's time, with tenths once they matter.
pub fn clock_face(time: Duration) -> String {
    if time.as_secs() < 10 { format!("{}.{}", face(time), time.subsec_millis() / 100) } else { face(time) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_is_read_as_people_write_it() {
        let read = |text| parse_control(text).ok().map(|parsed| control(Some(parsed)));
        for (text, shown) in
            [("5+2", "5+2"), ("10", "10+0"), ("30s + 1s", "0.5+1"), ("20s", "20s+0"), ("3d/move", "3days/move")]
        {
            assert_eq!(read(text).as_deref(), Some(shown));
        }
        assert_eq!(["", "0+0", "-1", "fast", "5+", "nan", "1e99", "0/move"].map(read), [const { None }; 8]);
    }

    #[test]
    fn a_face_shows_what_matters_at_its_size() {
        let faces = [9_470, 65_000, 3_725_000, 180_000_000].map(|millis| clock_face(Duration::from_millis(millis)));
        assert_eq!(faces, ["0:09.4", "1:05", "1:02:05", "2d 2h"]);
    }

    #[test]
    fn moments_are_measured_against_the_servers_time() {
        let at = |seconds| Timestamp { seconds, nanos: 0 };
        let now = ServerTime::told(Some(at(36_000)));
        let hours = [now.since(at(0)), now.since(at(72_000)), now.until(at(0)), now.until(at(45_000))];
        assert_eq!(hours.map(|time| time.as_secs() / 3600), [10, 0, 0, 2]);
    }
}
