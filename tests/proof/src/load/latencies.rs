use std::fmt;
use std::time::Duration;

/// In order.
pub struct Latencies(Vec<Duration>);

impl FromIterator<Duration> for Latencies {
    fn from_iter<I: IntoIterator<Item = Duration>>(latencies: I) -> Self {
        let mut latencies = Vec::from_iter(latencies);
        latencies.sort();
        Self(latencies)
    }
}

impl Latencies {
    /// False if there are none, since then nothing has been shown.
    pub fn are_within(&self, percent: usize, bound: Duration) -> bool {
        self.percentile(percent).is_some_and(|latency| latency <= bound)
    }

    fn percentile(&self, percent: usize) -> Option<Duration> {
        self.0.get((self.0.len() * percent).div_ceil(100).checked_sub(1)?).copied()
    }
}

impl fmt::Display for Latencies {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let [median, high, most] =
            [50, 99, 100].map(|percent| self.percentile(percent).unwrap_or_default().as_millis());
        write!(formatter, "p50 {median} ms, p99 {high} ms, most {most} ms, of {}", self.0.len())
    }
}
