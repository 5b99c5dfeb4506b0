//! Reading `[%clk 1:59:30]`, and the short `[%clk 1:59]`, which some programs mean as hours and others as minutes.

use std::time::Duration;

use super::times::{MOST_SECONDS, parse_seconds};

/// No clock that holds less than this is shown in hours.
const LEAST_IN_HOURS: Duration = Duration::from_mins(10);
/// A first clock can pass the time control by an increment, and a later one gains at most a new period.
const LARGEST_INCREMENT: Duration = Duration::from_mins(5);
const LARGEST_PERIOD: Duration = Duration::from_mins(90);
/// Games last up to `3:00` in hours, so a first clock under that could be either.
const LONGEST_GAME: Duration = Duration::from_hours(3);

/// One player's clock, followed through a game.
#[derive(Clone, Copy)]
pub(super) struct Clock {
    /// The last reading, or before that what the time control gives.
    left: Option<Duration>,
    /// How the last short form was meant.
    in_hours: Option<bool>,
}

pub(super) struct Reading {
    pub time: Duration,
    /// Whether it was taken as minutes and seconds with nothing to go by.
    pub is_guess: bool,
}

impl Clock {
    pub fn new(initial: Option<Duration>) -> Self {
        Self { left: initial, in_hours: None }
    }

    /// The time in a comment's `%clk`.
    pub fn read(&mut self, comment: &str) -> Option<Reading> {
        let mut commands = comment.split("[%").skip(1).filter_map(|command| command.split_at_checked(3));
        let (_, arguments) = commands.find(|(name, _)| name.eq_ignore_ascii_case("clk"))?;
        let written = arguments.split_once(']')?.0;
        let parts: Vec<_> = written.split(':').take(4).map(parse_seconds).collect::<Option<_>>()?;
        let mut time = parts.iter().take(3).fold(Duration::ZERO, |time, &part| time * 60 + part);
        if parts.len() > 3 || time.as_secs_f64() >= MOST_SECONDS {
            return None;
        }
        let mut is_guess = false;
        if parts.len() == 2 && !written.contains('.') {
            let as_hours = time * 60;
            is_guess = self.left.is_none() && as_hours < LONGEST_GAME;
            // A board's clock turns from hours to minutes as it runs low: 0:20, then 19:59.
            let in_hours = self.left.is_some_and(|left| match self.in_hours {
                None => left >= LEAST_IN_HOURS && as_hours <= left + LARGEST_INCREMENT,
                Some(in_hours) => in_hours && as_hours <= left + LARGEST_PERIOD,
            });
            self.in_hours = Some(in_hours);
            time = if in_hours && as_hours.as_secs_f64() < MOST_SECONDS { as_hours } else { time };
        }
        self.left = Some(time);
        Some(Reading { time, is_guess })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_of_centuries_is_no_clock() {
        let read = |comment| Clock::new(None).read(comment).map(|reading| reading.time);
        assert_eq!(read("[%clk 720:00:00]"), Some(Duration::from_secs(720 * 3600)));
        assert_eq!(read("[%clk 999999999:00:00]"), None);
    }
}
