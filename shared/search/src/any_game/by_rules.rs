//! Any registered game, from its rules alone: the search sees how games end and nothing else.

use fastrand::Rng;
use turnhall_domain::game_type::Position;
use turnhall_domain::rules::Outcome;
use turnhall_domain::walk::{Guide, Walk};

use super::game::{Breadth, Choice, DRAWN, Game, Move, Omitted, SEATS, Scores, Trail, WON, must_stop};
use crate::budget::Budget;

/// A playout that lasts longer counts as a draw.
const LONGEST_PLAYOUT: u32 = 700;

pub(super) struct ByRules {
    walk: Box<dyn Walk>,
    seating: Seating,
}

/// Numbers the seats from the one that searches. Any beyond [`SEATS`] share the last number, and play as a team.
#[derive(Clone, Copy)]
struct Seating {
    searcher: usize,
    seats: usize,
}

impl Seating {
    fn number(self, seat: usize) -> usize {
        ((seat + self.seats - self.searcher) % self.seats).min(SEATS - 1)
    }

    fn scores(self, outcome: &Outcome) -> Scores {
        let mut scores = [0; SEATS];
        for (seat, score) in outcome.scores.iter().take(self.seats).enumerate() {
            let team = &mut scores[self.number(seat)];
            *team = ((score * f64::from(WON)) as u8).clamp(*team, WON);
        }
        scores
    }
}

impl ByRules {
    pub fn new(position: &Position) -> Option<Self> {
        let seating = Seating { searcher: position.turn(), seats: position.game_type().sides().len() };
        Some(Self { walk: position.walk()?, seating })
    }
}

impl Clone for ByRules {
    fn clone(&self) -> Self {
        Self { walk: self.walk.fork(), seating: self.seating }
    }
}

impl Game for ByRules {
    const ADVANCED_NODES: u64 = 40_000;
    const EXPLORATION: f32 = 2.0;

    fn turn(&self) -> usize {
        self.seating.number(self.walk.turn())
    }

    fn ending(&self) -> Option<Scores> {
        self.walk.outcome().map(|outcome| self.seating.scores(&outcome))
    }

    fn winning_move(&self, budget: &mut Budget) -> Option<(Move, Scores)> {
        let (index, outcome) = self.walk.winning_move(&mut || must_stop(budget))?;
        Some((index as Move, self.seating.scores(&outcome)))
    }

    fn choices(&self, _: Breadth, rng: &mut Rng) -> (Vec<Choice>, Omitted) {
        let tags = self.walk.tags();
        let prior = 1.0 / tags.len() as f32;
        let mut choices: Vec<_> = (0..).zip(tags).map(|(mv, tag)| Choice { mv, prior, tag }).collect();
        rng.shuffle(&mut choices);
        (choices, Omitted::Nothing)
    }

    fn play(&mut self, mv: Move) {
        self.walk.play(mv as usize);
    }

    fn play_out(mut self, trail: &mut Trail, rng: &mut Rng, budget: &mut Budget) -> Scores {
        let mut playout = Playout { moves_left: LONGEST_PLAYOUT, seating: self.seating, trail, rng, budget };
        self.walk.play_out(&mut playout).map_or([DRAWN; SEATS], |outcome| self.seating.scores(&outcome))
    }

    fn guess(&self, _: usize) -> i32 {
        0
    }

    fn format_move(&self, mv: Move) -> Option<String> {
        self.walk.format_move(mv as usize)
    }
}

struct Playout<'a, 'b> {
    moves_left: u32,
    seating: Seating,
    trail: &'a mut Trail,
    rng: &'a mut Rng,
    budget: &'a mut Budget<'b>,
}

impl Guide for Playout<'_, '_> {
    fn pick(&mut self, moves: usize) -> Option<usize> {
        self.moves_left = self.moves_left.checked_sub(1)?;
        (moves > 0 && !must_stop(self.budget)).then(|| self.rng.usize(..moves))
    }

    fn note(&mut self, seat: usize, tag: u16) {
        self.trail.push((self.seating.number(seat), tag));
    }
}
