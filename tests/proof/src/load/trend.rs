//! Whether a series of readings has levelled off.

use std::fmt;

/// The medians of a series over each fifth of a run. The first two fifths are its warm-up.
pub struct Trend([f64; 5]);

impl Trend {
    /// Needs five readings or more.
    pub fn of(series: &[f64]) -> Self {
        Self(std::array::from_fn(|fifth| {
            let mut part = series[series.len() * fifth / 5..series.len() * (fifth + 1) / 5].to_vec();
            part.sort_by(f64::total_cmp);
            part[part.len() / 2]
        }))
    }

    /// Whether it stays within a `share` of its level after the warm-up, plus `slack`.
    pub fn is_flat(&self, share: f64, slack: f64) -> bool {
        let [.., settled, later, last] = self.0;
        later.max(last) <= settled * (1.0 + share) + slack
    }
}

impl fmt::Display for Trend {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|median| write!(formatter, "{median:8.1}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_leak_is_not_flat_but_a_cache_that_fills_and_a_spike_are() {
        let is_flat = |level: fn(f64) -> f64| {
            Trend::of(&(0..100).map(|time| level(time.into())).collect::<Vec<_>>()).is_flat(0.05, 0.0)
        };
        assert!(!is_flat(|time| 40.0 + time / 10.0));
        assert!(is_flat(|time| 40.0 + time.min(35.0)));
        assert!(is_flat(|time| if time == 90.0 { 400.0 } else { 40.0 }));
    }
}
