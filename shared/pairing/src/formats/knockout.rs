//! Single elimination. The winners of boards `2n` and `2n + 1` meet on board `n` of the next round.

use super::{Format, check_common, leader};
use crate::{Board, Progress, Refusal, Round, Rules, TieBreak, Tournament};

const MOST_REPLAYS: usize = 10;

pub struct Knockout;

impl Format for Knockout {
    fn name(&self) -> &'static str {
        "knockout"
    }

    fn most_entrants(&self) -> usize {
        10_000
    }

    fn default_tie_breaks(&self) -> &'static [TieBreak] {
        &[]
    }

    fn check(&self, rules: &Rules, entrants: usize) -> Result<(), Refusal> {
        if rules.replays > MOST_REPLAYS {
            return Err(Refusal::InvalidRules(format!("a drawn match is replayed at most {MOST_REPLAYS} times")));
        }
        check_common(self, rules, entrants)
    }

    fn round_count(&self, tournament: &Tournament) -> usize {
        tournament.entrants.len().next_power_of_two().ilog2() as usize
    }

    fn pair(&self, tournament: &Tournament) -> Option<Round> {
        if tournament.rounds.len() >= self.round_count(tournament) {
            return None;
        }
        let places: Vec<_> = match tournament.rounds.last() {
            None => seeding(tournament.entrants.len()),
            Some(round) => round.boards.iter().map(|board| self.winner(tournament, board)).collect(),
        };
        if places.iter().all(Option::is_none) {
            return None;
        }
        let lead = first_move_lead(tournament);
        let boards = places.chunks(2).map(|places| match *places {
            [Some(one), Some(other)] => {
                let mut players = [one, other];
                players.sort_by_key(|&player| (lead.get(player), player));
                tournament.board(players)
            }
            // A bye must not carry someone who has left to the title.
            _ => match places.iter().flatten().next() {
                Some(&alone) if tournament.is_present(alone) => Board::bye(alone),
                _ => Board::default(),
            },
        });
        Some(Round { boards: boards.collect(), has_rematch: false })
    }

    fn is_closed(&self, tournament: &Tournament, board: &Board) -> bool {
        board.players().is_none()
            || leader(board).is_some()
            || board.games.last().is_some_and(|game| game.forfeit)
            || board.games.len() > tournament.rules.replays
    }

    fn winner(&self, tournament: &Tournament, board: &Board) -> Option<usize> {
        let both_absent = board.games.last().is_some_and(|game| game.forfeit && game.scores == [0.0; 2]);
        if both_absent || !self.is_closed(tournament, board) {
            return None;
        }
        leader(board).or_else(|| board.seats.into_iter().flatten().min())
    }

    fn progress(&self, tournament: &Tournament) -> Option<Vec<Progress>> {
        let mut progress = vec![Progress { round: 0, is_out: false }; tournament.entrants.len()];
        for (index, round) in tournament.rounds.iter().enumerate() {
            // Whoever is still in has a board, and is put back below.
            progress.iter_mut().for_each(|progress| progress.is_out = true);
            for board in &round.boards {
                let (is_closed, winner) = (self.is_closed(tournament, board), self.winner(tournament, board));
                for entrant in board.seats.into_iter().flatten() {
                    let has_won = winner == Some(entrant);
                    if let Some(progress) = progress.get_mut(entrant) {
                        *progress = Progress { round: index + usize::from(has_won), is_out: is_closed && !has_won };
                    }
                }
            }
        }
        Some(progress)
    }
}

/// The bracket from top to bottom. Each doubling sets the best seed against the worst, so byes fall to the best.
fn seeding(entrants: usize) -> Vec<Option<usize>> {
    let mut seeds = vec![0];
    while seeds.len() < entrants {
        let worst = 2 * seeds.len() - 1;
        seeds = seeds.into_iter().flat_map(|seed| [seed, worst - seed]).collect();
    }
    seeds.into_iter().map(|seed| (seed < entrants).then_some(seed)).collect()
}

/// How many more matches each entrant has begun as the first mover than as the second.
fn first_move_lead(tournament: &Tournament) -> Vec<isize> {
    let mut leads = vec![0; tournament.entrants.len()];
    for players in tournament.rounds.iter().flat_map(|round| &round.boards).filter_map(Board::players) {
        for (player, change) in players.into_iter().zip([1, -1]) {
            if let Some(lead) = leads.get_mut(player) {
                *lead += change;
            }
        }
    }
    leads
}
