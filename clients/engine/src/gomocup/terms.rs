//! What a Gomocup manager sets with `INFO`.

use std::time::Duration;

use turnhall_domain::time_control::TimeControl;

const LARGEST_TABLE: usize = 64 << 20;

pub struct Terms {
    per_move: Duration,
    /// Set to `None` by a manager that says there is no limit, whose `time_left` then means nothing.
    per_game: Option<Duration>,
    left: Option<Duration>,
    rule: u64,
    pub table_size: usize,
}

impl Default for Terms {
    fn default() -> Self {
        let per_game = Some(Duration::MAX);
        Self { per_move: Duration::from_secs(1), per_game, left: None, rule: 0, table_size: LARGEST_TABLE }
    }
}

impl Terms {
    /// `INFO` has no reply, so whatever is not understood is ignored.
    pub fn set(&mut self, key: &str, value: &str) {
        // A clock that has run out is negative.
        let Ok(number) = value.parse::<i64>().map(|number| number.max(0).unsigned_abs()) else { return };
        let time = Duration::from_millis(number);
        match key.to_ascii_lowercase().as_str() {
            "timeout_turn" => self.per_move = time,
            "timeout_match" => self.per_game = (number > 0).then_some(time),
            "time_left" => self.left = Some(time),
            "rule" => self.rule = number,
            "max_memory" => {
                let half = usize::try_from(number / 2).ok().filter(|&half| half > 0);
                self.table_size = half.map_or(LARGEST_TABLE, |half| half.min(LARGEST_TABLE));
            }
            _ => {}
        }
    }

    pub fn check_rule(&self) -> Result<(), String> {
        match self.rule {
            0 => Ok(()),
            rule => Err(format!("rule {rule} is not supported; Turnhall plays freestyle, which is rule 0")),
        }
    }

    pub fn budget(&self) -> Duration {
        let Some(initial) = self.per_game else { return self.per_move };
        let clock = TimeControl::Fischer { initial, increment: Duration::ZERO };
        clock.thinking_budget(self.left.unwrap_or(initial)).min(self.per_move)
    }

    /// Keeps the clock for a manager that does not send `time_left` before every move.
    pub fn spend(&mut self, time: Duration) {
        self.left = self.left.or(self.per_game).map(|left| left.saturating_sub(time));
    }

    pub fn restart(&mut self) {
        self.left = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn budget(settings: &[(&str, &str)]) -> u128 {
        let mut terms = Terms::default();
        settings.iter().for_each(|(key, value)| terms.set(key, value));
        terms.budget().as_millis()
    }

    #[test]
    fn the_tighter_limit_sets_the_budget() {
        assert_eq!(budget(&[]), 1000);
        assert_eq!(budget(&[("timeout_turn", "0")]), 0);
        assert_eq!(budget(&[("timeout_turn", "5000"), ("timeout_match", "50000")]), 2000);
        assert_eq!(budget(&[("timeout_turn", "300"), ("time_left", "2500")]), 100);
        assert_eq!(budget(&[("timeout_turn", "300"), ("timeout_match", "0"), ("time_left", "0")]), 300);
        assert_eq!(budget(&[("time_left", "-20")]), 0);
    }
}
