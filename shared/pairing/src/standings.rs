//! The ranking of an event, finished or not.

use crate::card::{Card, Kind, cards};
use crate::crosstable::Crosstable;
use crate::{Progress, Tournament, format};

#[derive(Clone, Debug, PartialEq)]
pub struct Standing {
    pub entrant: usize,
    /// From 1. Full ties share a rank.
    pub rank: usize,
    pub points: f64,
    /// In the order of the rules' tie-breaks, or of the format's default ones.
    pub tie_breaks: Vec<f64>,
    /// Forfeits and byes are not among them.
    pub games_played: usize,
    /// In a format that ranks by it.
    pub progress: Option<Progress>,
}

impl Standing {
    /// What ranks before any tie-break. Those who are still in come above those who went out in the same round.
    fn merit(&self) -> f64 {
        self.progress.map_or(self.points, |Progress { round, is_out }| round as f64 + if is_out { 0.0 } else { 0.5 })
    }
}

/// Every entrant once, best first, and by seed within a shared rank.
pub fn standings(tournament: &Tournament) -> Vec<Standing> {
    let format = format(&tournament.rules.format).ok();
    let pairs_by_score = format.is_some_and(|format| format.pairs_by_score());
    let tie_breaks = match (tournament.rules.tie_breaks.as_slice(), format) {
        ([], Some(format)) => format.default_tie_breaks(),
        (chosen, _) => chosen,
    };
    let cards = cards(tournament, pairs_by_score);
    let crosstable = Crosstable::new(&cards, tournament.rounds.len(), pairs_by_score);
    let mut standings: Vec<_> = cards.iter().enumerate().map(unranked).collect();

    let progress = format.and_then(|format| format.progress(tournament)).unwrap_or_default();
    for (standing, progress) in standings.iter_mut().zip(progress) {
        standing.progress = Some(progress);
    }
    let mut groups = separate(0..cards.len(), standings.iter().map(Standing::merit).collect());
    for &tie_break in tie_breaks {
        for tied in std::mem::take(&mut groups) {
            let values = crosstable.values(tie_break, &tied);
            for (&entrant, &value) in tied.iter().zip(&values) {
                standings[entrant].tie_breaks.push(value);
            }
            groups.extend(separate(tied, values));
        }
    }

    let mut rank = 1;
    for tied in groups {
        tied.iter().for_each(|&entrant| standings[entrant].rank = rank);
        rank += tied.len();
    }
    standings.sort_by_key(|standing| standing.rank);
    standings
}

fn unranked((entrant, card): (usize, &Card)) -> Standing {
    let games_played = card.lines.iter().filter(|line| line.kind == Kind::Game).count();
    Standing { entrant, rank: 0, points: card.points, tie_breaks: Vec::new(), games_played, progress: None }
}

/// Groups entrants by their values, highest first.
fn separate(entrants: impl IntoIterator<Item = usize>, values: Vec<f64>) -> Vec<Vec<usize>> {
    let mut valued: Vec<_> = entrants.into_iter().zip(values).collect();
    valued.sort_by(|one, other| other.1.total_cmp(&one.1));
    let groups = valued.chunk_by(|one, other| one.1 == other.1);
    groups.map(|group| group.iter().map(|&(entrant, _)| entrant).collect()).collect()
}
