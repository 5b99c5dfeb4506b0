//! Works out the tie-breaks, under FIDE's rules for unplayed rounds.

use crate::card::{Card, Kind, Line, total};
use crate::{TieBreak, direct_encounter};

pub struct Crosstable<'a> {
    cards: &'a [Card],
    /// Each entrant's score as it counts for their opponents.
    adjusted: Vec<f64>,
    rounds: usize,
    pairs_by_score: bool,
}

impl<'a> Crosstable<'a> {
    pub fn new(cards: &'a [Card], rounds: usize, pairs_by_score: bool) -> Self {
        let adjusted = cards.iter().map(|card| if pairs_by_score { adjusted_score(card) } else { card.points });
        Self { cards, adjusted: adjusted.collect(), rounds, pairs_by_score }
    }

    /// The value for each of a group of entrants who are level so far.
    pub fn values(&self, tie_break: TieBreak, tied: &[usize]) -> Vec<f64> {
        let each = |value: &dyn Fn(&Card) -> f64| tied.iter().map(|&entrant| value(&self.cards[entrant])).collect();
        match tie_break {
            TieBreak::CutBuchholz => each(&|card| self.buchholz(card) - self.cut(card)),
            TieBreak::Buchholz => each(&|card| self.buchholz(card)),
            TieBreak::SonnebornBerger => {
                each(&|card| total(self.opposition(card).map(|(line, score)| line.points * score)))
            }
            TieBreak::DirectEncounter => direct_encounter::values(self.cards, tied, |line| self.is_encounter(line)),
            TieBreak::Wins => each(&|card| card.lines.iter().filter(|line| line.points == 1.0).count() as f64),
        }
    }

    /// Where pairings are fixed in advance, a forfeit counts as a game.
    fn is_encounter(&self, line: &Line) -> bool {
        line.kind == Kind::Game || (line.kind == Kind::Forfeit && !self.pairs_by_score)
    }

    fn buchholz(&self, card: &Card) -> f64 {
        total(self.opposition(card).map(|(_, score)| score))
    }

    /// A skipped round is cut ahead of the weakest opponent, so that staying away never pays.
    fn cut(&self, card: &Card) -> f64 {
        let skipped = self.opposition(card).filter(|(line, _)| self.pairs_by_score && line.is_skipped());
        let lowest = skipped.map(|(_, score)| score).reduce(f64::min);
        lowest.or_else(|| self.opposition(card).map(|(_, score)| score).reduce(f64::min)).unwrap_or(0.0)
    }

    /// Each round that counts, with the opponent's score. An unplayed Swiss round is against a dummy with the player's
    /// own score, capped by that of the opponent drawn or, without one, by a draw in every round.
    fn opposition<'c>(&self, card: &'c Card) -> impl Iterator<Item = (&'c Line, f64)> {
        card.lines.iter().filter_map(|line| {
            let opponent = line.opponent.map(|opponent| self.adjusted[opponent]);
            if self.is_encounter(line) {
                Some((line, opponent?))
            } else if self.pairs_by_score && line.kind != Kind::Pending {
                Some((line, card.points.min(opponent.unwrap_or(self.rounds as f64 / 2.0))))
            } else {
                None
            }
        })
    }
}

/// The unpaired rounds after a player stopped taking part count as draws, so that leaving does not hurt those they met.
fn adjusted_score(card: &Card) -> f64 {
    let after_leaving = card.lines.iter().rev().take_while(|line| line.is_skipped());
    card.points + total(after_leaving.filter(|line| line.opponent.is_none()).map(|line| 0.5 - line.points))
}
