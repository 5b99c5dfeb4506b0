//! Alpha-beta with a null window after the first move, which spends its depth on the likeliest moves.

use super::board::Board;
use super::horizon;
use super::lapses::Lapses;
use super::moves::{MoveStack, Urgency, pack, unpack};
use super::outlook::Threat;
use crate::budget::Budget;
use crate::score::{self, GUESS_LIMIT, WIN, is_decided};
use crate::table::{Bound, Finding, Table};

/// Depth is counted in parts of a ply, so that a move with few alternatives can cost less than a whole one.
pub(super) const PLY: i32 = 8;
/// How much one ply is taken to change a guess by, at most.
const SWING: i32 = 60;
const MOST_HISTORY: i32 = 2048;

pub(super) struct Search<'a> {
    pub board: Board,
    pub table: &'a mut Table,
    pub budget: Budget<'a>,
    pub moves: MoveStack,
    /// How often each cell has lately refuted a move, for each side.
    history: Vec<[i32; 2]>,
    pub lapses: Lapses,
    /// Decides how each position is misjudged.
    noise: u64,
}

impl<'a> Search<'a> {
    pub fn new(board: Board, table: &'a mut Table, budget: Budget<'a>, lapses: Lapses, noise: u64) -> Self {
        let history = vec![[0; 2]; board.grid().cells()];
        Self { board, table, budget, moves: MoveStack::default(), history, lapses, noise: noise | 1 }
    }

    /// The score of playing `cell` as the `index`th move tried, given that `alpha` is in hand. Meaningless once stopped.
    pub fn try_move(&mut self, cell: usize, index: i32, depth: i32, (alpha, beta): (i32, i32), ply: i32) -> i32 {
        let is_parry = self.board.is_threatened() && self.board.threat(cell, self.board.turn()) < Threat::Four;
        let rest = depth - if is_parry { PLY / 2 } else { PLY };
        let reduction = if is_parry || depth < 2 * PLY { 0 } else { reduction(depth, index, beta - alpha > 1) };
        self.board.place(cell);
        let mut score = alpha + 1;
        if index > 0 {
            score = -self.score(rest - reduction, (-alpha - 1, -alpha), ply + 1);
            if score > alpha && reduction > 0 && !is_decided(score) {
                score = -self.score(rest, (-alpha - 1, -alpha), ply + 1);
            }
        }
        if index == 0 || (score > alpha && score < beta) {
            score = -self.score(rest, (-beta, -alpha), ply + 1);
        }
        self.board.undo();
        score
    }

    #[inline]
    fn score(&mut self, depth: i32, window: (i32, i32), ply: i32) -> i32 {
        let score = self.true_score(depth, window, ply);
        if self.lapses.overlooks(score) { self.guess() } else { score }
    }

    #[inline]
    fn guess(&self) -> i32 {
        self.board.evaluate() + self.lapses.misjudgement(self.board.key().wrapping_mul(self.noise))
    }

    fn true_score(&mut self, depth: i32, (alpha, beta): (i32, i32), ply: i32) -> i32 {
        if self.budget.spend() {
            return 0;
        }
        match self.board.urgency() {
            Urgency::Wins(_, plies) => return WIN - ply - plies,
            Urgency::Loses(_) => return ply + 2 - WIN,
            Urgency::Drawn => return 0,
            Urgency::MustBlock(cell) => {
                self.board.place(cell);
                let score = -self.score(depth, (-beta, -alpha), ply + 1);
                self.board.undo();
                return score;
            }
            Urgency::Open if alpha >= WIN - ply - 5 => return alpha,
            Urgency::Open => {}
        }
        let guess = self.guess();
        // A guess means little in the middle of an attack, so an open three is answered even beyond the depth.
        if depth <= 0 && depth > -PLY && self.board.is_threatened() {
            return self.best_of_moves(None, depth, (alpha, beta), ply);
        }
        if depth <= 0 {
            return horizon::judge(&mut self.board, &mut self.budget, guess, beta, ply);
        }
        let finding = self.table.find(self.board.key());
        if beta - alpha == 1 {
            if let Some(finding) = finding {
                let score = score::recalled(finding.score, ply);
                if (i32::from(finding.depth) >= depth || is_proof(&finding)) && finding.settles(score, alpha, beta) {
                    return score;
                }
            }
            if self.is_safely_ahead(guess, depth, beta, ply) {
                return (guess + beta) / 2;
            }
        }
        let first = finding.and_then(|finding| unpack(finding.best_move));
        let depth = if first.is_none() && depth >= 5 * PLY { depth - PLY } else { depth };
        self.best_of_moves(first, depth, (alpha, beta), ply)
    }

    /// Whether the mover stands so well that the other side will avoid this position, going by a guess or by a pass.
    fn is_safely_ahead(&mut self, guess: i32, depth: i32, beta: i32, ply: i32) -> bool {
        if guess < beta || is_decided(beta) || self.board.is_threatened() {
            return false;
        }
        if depth <= 4 * PLY && guess - SWING * depth / PLY >= beta {
            return true;
        }
        if depth < 3 * PLY {
            return false;
        }
        self.board.pass();
        let score = -self.score(depth - 3 * PLY - depth / 4, (-beta, 1 - beta), ply + 1);
        self.board.pass();
        score >= beta
    }

    fn best_of_moves(&mut self, first: Option<usize>, depth: i32, (floor, beta): (i32, i32), ply: i32) -> i32 {
        let (board, history, mover) = (&self.board, &self.history, self.board.turn());
        let untried =
            self.moves.open(board.candidates(), first, |cell| board.promise(cell) + history[cell][mover] / 64);
        let most_moves = 3 + 2 * depth / PLY + depth * depth / (4 * PLY * PLY);
        // With no move at all, a threatened open four is made and wins.
        let (mut best, mut best_move, mut alpha, mut index) = (ply + 4 - WIN, None, floor, 0);
        while let Some(cell) = self.moves.next(untried) {
            // A loss is only ever reported with every move tried.
            if index >= most_moves && best >= -GUESS_LIMIT {
                break;
            }
            let score = self.try_move(cell, index, depth, (alpha, beta), ply);
            if self.budget.is_spent() {
                self.moves.close(untried);
                return 0;
            }
            best = best.max(score);
            if score > alpha {
                (alpha, best_move) = (score, Some(cell));
            }
            self.remember(cell, if score >= beta { 4 * depth } else { -depth / 2 });
            if score >= beta || score > GUESS_LIMIT {
                break;
            }
            index += 1;
        }
        self.moves.close(untried);
        let bound = match best {
            _ if best >= beta || best > GUESS_LIMIT => Bound::AtLeast,
            _ if best > floor => Bound::Exact,
            _ => Bound::AtMost,
        };
        let finding =
            Finding { score: score::stored(best, ply), best_move: pack(best_move), depth: depth as i16, bound };
        self.table.store(self.board.key(), finding);
        best
    }

    fn remember(&mut self, cell: usize, change: i32) {
        let history = &mut self.history[cell][self.board.turn()];
        *history += change - *history * change.abs() / MOST_HISTORY;
    }
}

/// Whether a finding holds at any depth: at least a win, or at most a loss.
fn is_proof(finding: &Finding) -> bool {
    is_decided(finding.score) && finding.bound != if finding.score > 0 { Bound::AtMost } else { Bound::AtLeast }
}

/// Later moves are searched less deeply, until one surprises.
fn reduction(depth: i32, index: i32, is_main_line: bool) -> i32 {
    let parts = (depth as f32 / PLY as f32).ln() * (index as f32 + 1.0).ln() * PLY as f32 * 0.8;
    (parts as i32 - if is_main_line { PLY / 2 } else { 0 }).max(0)
}
