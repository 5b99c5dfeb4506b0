//! The `medium` level: alpha-beta minimax to a fixed depth, in which all the other seats play as one.

use std::cmp::Reverse;

use fastrand::Rng;

use super::Plan;
use super::game::{Breadth, Game, Move, Scores, WON, must_stop};
use crate::budget::Budget;
use crate::score::{GUESS_LIMIT, WIN};

const DEPTH: u32 = 3;
/// Shared among the moves at the root, to choose between those that minimax finds equal.
const PLAYOUTS: usize = 64;

struct Minimax<'a, 'b> {
    seat: usize,
    rng: &'a mut Rng,
    budget: &'a mut Budget<'b>,
}

/// Returns `None` if stopped before it has found a move that holds.
pub(super) fn plan(game: &impl Game, rng: &mut Rng, budget: &mut Budget) -> Option<Plan> {
    let mut search = Minimax { seat: game.turn(), rng, budget };
    let mut best: Option<Plan> = None;
    for mv in search.moves_by_playouts(game) {
        let alpha = best.as_ref().map_or(-WIN, |best| best.score);
        let Some(plan) = search.try_move(game, mv, 0, alpha, WIN) else {
            return best.filter(|best| best.score >= -GUESS_LIMIT).map(|best| Plan { depth: 1, ..best });
        };
        if plan.score > alpha {
            best = Some(plan);
        }
    }
    best
}

impl Minimax<'_, '_> {
    fn moves_by_playouts(&mut self, game: &impl Game) -> Vec<Move> {
        let (choices, _) = game.choices(Breadth::Wide, self.rng);
        let mut moves: Vec<_> = choices.iter().map(|choice| choice.mv).collect();
        let samples = PLAYOUTS / moves.len().max(1);
        moves.sort_by_cached_key(|&mv| Reverse((0..samples).map_while(|_| self.sample(game, mv)).sum::<u32>()));
        moves
    }

    fn sample(&mut self, game: &impl Game, mv: Move) -> Option<u32> {
        let next = (!must_stop(self.budget)).then(|| game.after(mv))?;
        let scores = next.ending().unwrap_or_else(|| next.play_out(&mut Vec::new(), self.rng, self.budget));
        Some(scores[self.seat].into())
    }

    /// The best line that starts with `mv`, exact if its score is between the bounds. Returns `None` if stopped.
    fn try_move(&mut self, game: &impl Game, mv: Move, ply: u32, alpha: i32, beta: i32) -> Option<Plan> {
        let next = (!must_stop(self.budget)).then(|| game.after(mv))?;
        let mut plan = match next.ending() {
            Some(scores) => leaf(self.score(scores, ply + 1)),
            None if ply + 1 == DEPTH => leaf(next.guess(self.seat).clamp(-GUESS_LIMIT, GUESS_LIMIT)),
            None => self.best_line(&next, ply + 1, alpha, beta)?,
        };
        plan.line.insert(0, mv);
        plan.own_moves += i32::from(game.turn() == self.seat);
        Some(plan)
    }

    fn best_line(&mut self, game: &impl Game, ply: u32, mut alpha: i32, mut beta: i32) -> Option<Plan> {
        let maximises = game.turn() == self.seat;
        if let Some((mv, _)) = game.winning_move(self.budget).filter(|(_, scores)| maximises || scores[self.seat] == 0)
        {
            return self.try_move(game, mv, ply, alpha, beta);
        }
        let mut best: Option<Plan> = None;
        for choice in game.choices(Breadth::Wide, self.rng).0 {
            let plan = self.try_move(game, choice.mv, ply, alpha, beta)?;
            if maximises {
                alpha = alpha.max(plan.score);
            } else {
                beta = beta.min(plan.score);
            }
            if best.as_ref().is_none_or(|best| plan.score != best.score && (plan.score > best.score) == maximises) {
                best = Some(plan);
            }
            if alpha >= beta {
                break;
            }
        }
        best
    }

    fn score(&self, scores: Scores, ply: u32) -> i32 {
        match scores[self.seat] {
            WON => WIN - ply as i32,
            0 => ply as i32 - WIN,
            _ => 0,
        }
    }
}

fn leaf(score: i32) -> Plan {
    Plan { line: Vec::new(), score, own_moves: 0, depth: DEPTH }
}
