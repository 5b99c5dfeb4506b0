//! Everyone meets everyone, once or twice, by the Berger tables.

use super::{Format, check_common};
use crate::{Board, Refusal, Round, Rules, TieBreak, Tournament};

pub struct RoundRobin;

impl Format for RoundRobin {
    fn name(&self) -> &'static str {
        "round-robin"
    }

    fn most_entrants(&self) -> usize {
        100
    }

    fn default_tie_breaks(&self) -> &'static [TieBreak] {
        &[TieBreak::DirectEncounter, TieBreak::Wins, TieBreak::SonnebornBerger]
    }

    fn check(&self, rules: &Rules, entrants: usize) -> Result<(), Refusal> {
        if !matches!(rules.cycles, 1 | 2) {
            return Err(Refusal::InvalidRules("a round robin has 1 or 2 cycles".into()));
        }
        check_common(self, rules, entrants)
    }

    fn round_count(&self, tournament: &Tournament) -> usize {
        cycle_length(tournament) * tournament.rules.cycles.clamp(1, 2)
    }

    fn pair(&self, tournament: &Tournament) -> Option<Round> {
        let (round, length) = (tournament.rounds.len(), cycle_length(tournament));
        if round >= self.round_count(tournament) {
            return None;
        }
        let boards = berger(length, table_row(&tournament.rules, round, length)).map(|[first, second]| {
            if first.max(second) == tournament.entrants.len() {
                Board::bye(first.min(second))
            } else if round < length {
                tournament.board([first, second])
            } else {
                tournament.board([second, first])
            }
        });
        Some(Round { boards: boards.collect(), has_rematch: false })
    }
}

fn cycle_length(tournament: &Tournament) -> usize {
    match tournament.entrants.len() {
        0 | 1 => 0,
        entrants => entrants.next_multiple_of(2) - 1,
    }
}

/// Which row of the table a round plays.
fn table_row(rules: &Rules, round: usize, length: usize) -> usize {
    let swaps = rules.swaps_last_rounds && rules.cycles == 2 && length > 1;
    match length.checked_sub(round) {
        Some(2) if swaps => round + 1,
        Some(1) if swaps => round - 1,
        _ => round % length,
    }
}

/// One row of the table. Number `last` stays put and changes sides, while the others turn in a circle.
fn berger(last: usize, round: usize) -> impl Iterator<Item = [usize; 2]> {
    let boards = last.div_ceil(2);
    let pivot = round * boards % last;
    let top = if round.is_multiple_of(2) { [pivot, last] } else { [last, pivot] };
    std::iter::once(top).chain((1..boards).map(move |step| [(pivot + step) % last, (pivot + last - step) % last]))
}
