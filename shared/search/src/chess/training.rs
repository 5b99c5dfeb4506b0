//! What the trainer needs: the evaluation taken apart, and a search with any weights and no book.

use fastrand::Rng;
use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::chess::ChessState;

use super::History;
use super::board::convert;
use super::eval::{self, Evaluator, FULL_PHASE, FULL_SCALE, Tally, Weights, terms};
use crate::budget::Budget;
use crate::table::Table;
use crate::{Answer, Task};

/// A position as the evaluation sees it, for the side to move.
///
/// The evaluation is the sum of each weight times its count, blended by `middlegame`, times one of the `scales`.
#[derive(Clone, Debug, PartialEq)]
pub struct Features {
    /// A weight's index, and how much more often it applies to the mover than to the opponent.
    pub counts: Vec<(u16, i16)>,
    /// The share of each weight's middlegame value, from 0 to 1. The rest is its endgame value.
    pub middlegame: f32,
    /// What is left of an advantage if it is the mover's, and if it is the opponent's.
    pub scales: [f32; 2],
}

impl Tally for [i16; terms::COUNT] {
    fn add(&mut self, index: usize, count: i32) {
        self[index] += count as i16;
    }
}

impl Features {
    /// `None` where a bare king is being mated, which the evaluation judges by rule.
    pub fn of(state: &ChessState) -> Option<Self> {
        let board = convert(state.board().raw()).filter(|board| eval::hunter(board).is_none())?;
        let mover = board.side_to_move();
        let [ours, theirs] = eval::extract(&board, [0; terms::COUNT]);
        let counts = (0..terms::COUNT).map(|index| (index as u16, ours[index] - theirs[index]));
        Some(Self {
            counts: counts.filter(|&(_, count)| count != 0).collect(),
            middlegame: eval::phase(&board) as f32 / FULL_PHASE as f32,
            scales: [mover, !mover].map(|leader| eval::scale(&board, leader) as f32 / FULL_SCALE as f32),
        })
    }
}

/// The `hard` level with the given weights and no book.
pub struct Engine {
    evaluator: Evaluator,
    table: Table,
    history: History,
}

impl Engine {
    /// An engine whose transposition table takes `table_bytes`.
    pub fn new(weights: &Weights, table_bytes: usize) -> Self {
        Self { evaluator: Evaluator::new(weights), table: Table::new(table_bytes), history: History::default() }
    }

    /// The evaluation for the side to move, with no search.
    pub fn evaluate(&self, state: &ChessState) -> Option<i32> {
        convert(state.board().raw()).map(|board| self.evaluator.evaluate(&board))
    }

    /// Searches this many nodes. `None` if there is no legal move.
    pub fn search(&mut self, state: &ChessState, nodes: u64, seed: u64) -> Option<Answer> {
        let mut never = |_| false;
        let mut budget = Budget::new(&mut never);
        budget.cap(nodes);
        self.table.begin(0);
        let task = Task { level: BotLevel::Hard, rng: Rng::with_seed(seed), table: &mut self.table, budget };
        super::think(state, task, &mut self.history, &self.evaluator)
    }
}
