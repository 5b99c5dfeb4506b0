//! A run's figures, for people and as JSON.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

/// What is timed. All but the last count from the moment at which a move was due to be sent.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Wait {
    Acknowledged,
    Opponent,
    Spectator,
    Bot,
    Match,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Figures {
    pub seconds: f64,
    /// Those that the opponent has had.
    pub moves: u64,
    pub moves_per_second: f64,
    /// Those that were played to their end.
    pub games: u64,
    pub latency_ms: BTreeMap<Wait, Percentiles>,
    /// By reason.
    pub errors: BTreeMap<String, Errors>,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Percentiles {
    pub count: u64,
    pub p50: f64,
    pub p90: f64,
    pub p99: f64,
    pub max: f64,
}

#[derive(Clone, Serialize)]
pub struct Errors {
    pub count: u64,
    /// The message of the first.
    pub first: String,
}

impl Figures {
    pub fn error_count(&self) -> u64 {
        self.errors.values().map(|errors| errors.count).sum()
    }
}

impl fmt::Display for Figures {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { seconds, moves, moves_per_second, games, .. } = self;
        writeln!(f, "{moves_per_second:.0} moves/s: {moves} moves and {games} whole games in {seconds:.1} s")?;
        writeln!(f, "{:26}{:>9}{:>9}{:>9}{:>9}{:>9}", "Milliseconds until", "p50", "p90", "p99", "max", "count")?;
        for (wait, Percentiles { count, p50, p90, p99, max }) in &self.latency_ms {
            let what = match wait {
                Wait::Acknowledged => "a move is acknowledged",
                Wait::Opponent => "the opponent has it",
                Wait::Spectator => "a spectator has it",
                Wait::Bot => "a bot has answered",
                Wait::Match => "a ticket is matched",
            };
            writeln!(f, "  {what:24}{p50:9.1}{p90:9.1}{p99:9.1}{max:9.1}{count:9}")?;
        }
        write!(f, "Errors: {}", self.error_count())?;
        self.errors.iter().try_for_each(|(reason, Errors { count, first })| write!(f, "\n  {count} {reason}: {first}"))
    }
}
