//! What was violated, and how much was checked.

use std::collections::BTreeMap;
use std::fmt;

use super::counts::MOVES;

/// One fault of the server's can break a property hundreds of times.
const MOST_SHOWN: usize = 5;

#[derive(Clone, Debug, PartialEq)]
pub struct Violation {
    /// One of [`property`](super::property).
    pub property: &'static str,
    pub evidence: String,
}

#[derive(Debug, Default)]
pub struct Report {
    pub violations: Vec<Violation>,
    pub counts: BTreeMap<&'static str, u64>,
}

impl Report {
    pub fn passed(&self) -> bool {
        self.violations.is_empty()
    }

    /// The moves in the final logs.
    pub fn moves(&self) -> u64 {
        self.count_of(MOVES)
    }

    pub fn count_of(&self, what: &str) -> u64 {
        self.counts.get(what).copied().unwrap_or_default()
    }

    pub(super) fn count(&mut self, what: &'static str) {
        self.count_if(what, true);
    }

    pub(super) fn count_if(&mut self, what: &'static str, happened: bool) {
        *self.counts.entry(what).or_default() += u64::from(happened);
    }

    pub(super) fn violate(&mut self, property: &'static str, evidence: String) {
        self.violations.push(Violation { property, evidence });
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for (what, count) in &self.counts {
            writeln!(formatter, "{count:>8}  {what}")?;
        }
        let mut by_property = BTreeMap::<_, Vec<_>>::new();
        for violation in &self.violations {
            by_property.entry(violation.property).or_default().push(&violation.evidence);
        }
        for (property, evidence) in by_property {
            writeln!(formatter, "VIOLATED {property}: {}", evidence.len())?;
            evidence.iter().take(MOST_SHOWN).try_for_each(|line| writeln!(formatter, "    {line}"))?;
        }
        match self.violations.len() {
            0 => write!(formatter, "No violation."),
            count => write!(formatter, "Violations: {count}."),
        }
    }
}
