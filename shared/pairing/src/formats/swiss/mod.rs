//! The Swiss system: a set number of rounds, each between players on like scores.

mod matching;
mod player;

use super::{Format, check_common};
use crate::card::cards;
use crate::{Board, Refusal, Round, Rules, TieBreak, Tournament};
use player::Player;

const MOST_ROUNDS: usize = 99;

pub struct Swiss;

impl Format for Swiss {
    fn name(&self) -> &'static str {
        "swiss"
    }

    fn most_entrants(&self) -> usize {
        10_000
    }

    fn allows_late_entry(&self) -> bool {
        true
    }

    fn default_tie_breaks(&self) -> &'static [TieBreak] {
        &[TieBreak::CutBuchholz, TieBreak::Buchholz, TieBreak::SonnebornBerger]
    }

    fn check(&self, rules: &Rules, entrants: usize) -> Result<(), Refusal> {
        if !(1..=MOST_ROUNDS).contains(&rules.rounds) {
            return Err(Refusal::InvalidRules(format!("a Swiss has 1 to {MOST_ROUNDS} rounds")));
        }
        check_common(self, rules, entrants)?;
        // By then everyone has met everyone.
        let most = entrants.next_multiple_of(2) - 1;
        if rules.rounds > most { Err(Refusal::TooManyRounds(most)) } else { Ok(()) }
    }

    fn round_count(&self, tournament: &Tournament) -> usize {
        tournament.rules.rounds.min(MOST_ROUNDS)
    }

    fn pair(&self, tournament: &Tournament) -> Option<Round> {
        let round = tournament.rounds.len();
        if round >= self.round_count(tournament) {
            return None;
        }
        let mut field: Vec<_> = (tournament.entrants.iter().zip(cards(tournament, true)).enumerate())
            .filter(|(_, (entrant, _))| !entrant.withdrawn && entrant.first_round <= round)
            .map(|(seed, (_, card))| Player::new(seed, &card, round + 1 == self.round_count(tournament)))
            .collect();
        if field.len() < 2 {
            return None;
        }
        field.sort_by_key(Player::order);

        let (mut pairs, bye) = matching::pair(&field, round);
        pairs.iter_mut().for_each(|pair| pair.sort_by_key(|player| player.order()));
        pairs.sort_by_key(|[higher, _]| higher.order());
        let has_rematch = pairs.iter().any(|[one, other]| one.meetings(other) > 0);
        let boards =
            pairs.iter().enumerate().map(|(board, [higher, lower])| tournament.board(higher.seat(lower, board)));
        Some(Round { boards: boards.chain(bye.map(|player| Board::bye(player.seed))).collect(), has_rematch })
    }

    fn pairs_by_score(&self) -> bool {
        true
    }
}
