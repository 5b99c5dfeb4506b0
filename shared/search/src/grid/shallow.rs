//! The two levels that look only a little way ahead.

use fastrand::Rng;

use super::Choice;
use super::board::Board;
use super::moves::{MoveStack, Urgency};
use super::outlook::Threat;
use crate::budget::Budget;
use crate::score::{GUESS_LIMIT, WIN, is_decided};

const MINIMAX_DEPTH: usize = 3;
/// The most that the seed favours a move by, in minimax.
const MOST_FAVOUR: i32 = 12;
/// Large enough that a novice often overlooks an open three.
const NOVICE_NOISE: i32 = 250;

/// Plays by the look of each cell, and carelessly. `moves` is not empty.
pub(super) fn by_eye(board: &Board, moves: &[usize], rng: &mut Rng) -> Choice {
    let wins = |cell| i32::from(board.threat(cell, board.turn()) == Threat::OpenFour) * NOVICE_NOISE;
    let best = moves.iter().copied().max_by_key(|&cell| board.promise(cell) + wins(cell) + rng.i32(0..NOVICE_NOISE));
    Choice { line: best.into_iter().collect(), score: board.evaluate(), depth: 1, nodes: moves.len() as u64 }
}

/// Minimax to a fixed depth, with nothing left out but what alpha-beta proves needless. `moves` is not empty.
pub(super) fn by_minimax(board: Board, moves: &[usize], rng: &mut Rng, budget: Budget) -> Choice {
    let mut choice = Choice { line: vec![moves[0]], score: board.evaluate(), depth: 0, nodes: 0 };
    let favours: Vec<_> = moves.iter().map(|_| rng.i32(0..=MOST_FAVOUR)).collect();
    let mut minimax = Minimax { board, budget, moves: MoveStack::default() };
    for depth in 1..=MINIMAX_DEPTH {
        let Some((score, line)) = minimax.root(moves, &favours, depth) else { break };
        choice = Choice { line: line.into_iter().flatten().collect(), score, depth: depth as u32, nodes: 0 };
    }
    Choice { nodes: minimax.budget.nodes(), ..choice }
}

type Line = [Option<usize>; MINIMAX_DEPTH];

struct Minimax<'a> {
    board: Board,
    budget: Budget<'a>,
    moves: MoveStack,
}

impl Minimax<'_> {
    fn root(&mut self, moves: &[usize], favours: &[i32], depth: usize) -> Option<(i32, Line)> {
        let (mut best, mut best_favour) = ((-WIN, Line::default()), 0);
        for (&cell, &favour) in moves.iter().zip(favours) {
            let alpha = if is_decided(best.0) { best.0 } else { best.0 + best_favour - favour };
            let tried = self.after(cell, depth, (alpha, WIN), 0)?;
            if tried.0 > alpha {
                (best, best_favour) = (tried, favour);
            }
        }
        Some(best)
    }

    /// `None` if stopped.
    fn after(&mut self, cell: usize, depth: usize, (alpha, beta): (i32, i32), ply: i32) -> Option<(i32, Line)> {
        self.board.place(cell);
        let reply = self.best(depth - 1, (-beta, -alpha), ply + 1);
        self.board.undo();
        reply.map(|(score, [second, third, _])| (-score, [Some(cell), second, third]))
    }

    fn best(&mut self, depth: usize, (alpha, beta): (i32, i32), ply: i32) -> Option<(i32, Line)> {
        if self.budget.spend() {
            return None;
        }
        match self.board.urgency() {
            Urgency::Drawn => return Some((0, Line::default())),
            // The weights are tuned only on positions that no threat has decided.
            Urgency::Wins(..) if depth == 0 => return Some((GUESS_LIMIT, Line::default())),
            Urgency::Loses(_) if depth == 0 => return Some((-GUESS_LIMIT, Line::default())),
            _ if depth == 0 => return Some((self.board.evaluate(), Line::default())),
            Urgency::Wins(cell, 1) => return Some((WIN - ply - 1, [Some(cell), None, None])),
            _ => {}
        }
        let (board, mut best) = (&self.board, (-WIN, Line::default()));
        let untried = self.moves.open(board.near_cells(), None, |cell| board.promise(cell));
        while let Some(cell) = self.moves.next(untried).filter(|_| best.0 < beta) {
            let tried = self.after(cell, depth, (alpha.max(best.0), beta), ply)?;
            if tried.0 > best.0 {
                best = tried;
            }
        }
        self.moves.close(untried);
        Some(best)
    }
}
