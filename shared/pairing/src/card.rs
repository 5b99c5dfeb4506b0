//! Each entrant's score card: the boards of an event, seen from their seat.

use crate::{Board, Tournament};

#[derive(Clone, Default)]
pub struct Card {
    pub points: f64,
    /// In order of play: at least one for each round, and one more for each replay.
    pub lines: Vec<Line>,
}

#[derive(Clone, Copy)]
pub struct Line {
    pub round: usize,
    pub kind: Kind,
    pub opponent: Option<usize>,
    /// 0 for the first mover and 1 for the second.
    pub side: usize,
    pub points: f64,
    /// What the opponent scored.
    pub conceded: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Game,
    Forfeit,
    /// Paired, with no result yet.
    Pending,
    Bye,
    HalfPointBye,
    Absent,
}

impl Line {
    fn alone(round: usize, kind: Kind, points: f64) -> Self {
        Self { round, kind, opponent: None, side: 0, points, conceded: 0.0 }
    }

    /// What FIDE calls a voluntary unplayed round.
    pub fn is_skipped(&self) -> bool {
        matches!(self.kind, Kind::HalfPointBye | Kind::Absent) || (self.kind == Kind::Forfeit && self.points < 1.0)
    }
}

/// One card for each entrant. Every opponent on a card is a valid index into them.
pub fn cards(tournament: &Tournament, byes_score: bool) -> Vec<Card> {
    let mut cards = vec![Card::default(); tournament.entrants.len()];
    let has_half_point_byes = byes_score && tournament.rules.half_point_bye;
    for (index, round) in tournament.rounds.iter().enumerate() {
        for board in &round.boards {
            enter(&mut cards, index, board, f64::from(byes_score));
        }
        for (card, entrant) in cards.iter_mut().zip(&tournament.entrants) {
            if card.lines.last().is_some_and(|line| line.round == index) {
                continue;
            }
            card.lines.push(if has_half_point_byes && index == 0 && entrant.first_round > 0 {
                Line::alone(index, Kind::HalfPointBye, 0.5)
            } else {
                Line::alone(index, Kind::Absent, 0.0)
            });
        }
    }
    for card in &mut cards {
        card.points = total(card.lines.iter().map(|line| line.points));
    }
    cards
}

fn enter(cards: &mut [Card], round: usize, board: &Board, bye_points: f64) {
    let seats = board.seats.map(|seat| seat.filter(|&entrant| entrant < cards.len()));
    for seat in [0, 1] {
        let (Some(entrant), opponent) = (seats[seat], seats[1 - seat]) else { continue };
        let lines = &mut cards[entrant].lines;
        if opponent.is_none() {
            lines.push(Line::alone(round, Kind::Bye, bye_points));
        } else if board.games.is_empty() {
            lines.push(Line { opponent, side: seat, ..Line::alone(round, Kind::Pending, 0.0) });
        } else {
            lines.extend(board.games.iter().enumerate().map(|(replay, game)| {
                // Written so that NaN counts as 0.
                let scores = game.scores.map(|score| if score > 0.0 { score.min(1.0) } else { 0.0 });
                let kind = if game.forfeit { Kind::Forfeit } else { Kind::Game };
                let side = (seat + replay) % 2;
                Line { round, kind, opponent, side, points: scores[seat], conceded: scores[1 - seat] }
            }));
        }
    }
}

/// Unlike `sum`, this gives 0 for nothing and not -0, which prints and sorts differently.
pub fn total(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(0.0, |total, value| total + value)
}
