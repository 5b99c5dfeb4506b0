//! What the trainer needs: the evaluation taken apart, and a search with any weights and no book.

use std::sync::Arc;

use cozy_chess::{Board, Color, Piece};
use fastrand::Rng;
use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::chess::ChessState;

use super::History;
use super::board::convert;
use super::eval::network::{FIRST_TERM, Network, TERMS, View};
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
        let board = weighed_board(state)?;
        let [ours, theirs] = eval::extract(&board, [[0; terms::COUNT]; 2]);
        let counts = (0..terms::COUNT).map(|index| (index as u16, ours[index] - theirs[index]));
        Some(Self {
            counts: counts.filter(|&(_, count)| count != 0).collect(),
            middlegame: middlegame(&board),
            scales: scales(&board),
        })
    }
}

const _: () = assert!(TERMS <= 1 << u8::BITS);

/// A position as the network sees it. Each pair has the mover first.
pub struct Inputs {
    /// The index of each piece's placement, in each side's view.
    pub placements: Box<[[u16; 2]]>,
    /// The index of each of the network's terms that a side has, and its count.
    pub terms: [Box<[(u8, i8)]>; 2],
    /// The evaluation without the network, before it is scaled.
    pub lead: f32,
    /// As in [`Features`].
    pub middlegame: f32,
    /// As in [`Features`].
    pub scales: [f32; 2],
}

/// The `hard` level with the given evaluation and no book.
pub struct Engine {
    evaluator: Evaluator,
    table: Table,
    history: History,
}

impl Engine {
    /// An engine whose transposition table takes `table_bytes`.
    pub fn new(weights: &Weights, network: Option<Arc<Network>>, table_bytes: usize) -> Self {
        Self {
            evaluator: Evaluator::new(weights, network),
            table: Table::new(table_bytes),
            history: History::default(),
        }
    }

    /// The evaluation for the side to move, with no search.
    pub fn evaluate(&mut self, state: &ChessState) -> Option<i32> {
        convert(state.board().raw()).map(|board| self.evaluator.evaluate(&board))
    }

    /// `None` where a bare king is being mated. The engine must have no network.
    pub fn inputs(&mut self, state: &ChessState) -> Option<Inputs> {
        let board = weighed_board(state)?;
        let views = [board.side_to_move(), !board.side_to_move()].map(|color| View::of(&board, color));
        let mut placements = Vec::new();
        for (color, piece) in Color::ALL.into_iter().flat_map(|color| Piece::ALL.map(|piece| (color, piece))) {
            let squares = board.colored_pieces(color, piece).into_iter();
            placements.extend(squares.map(|square| views.map(|view| view.placement(color, piece, square) as u16)));
        }
        let terms = eval::extract(&board, [[0; terms::COUNT]; 2]).map(|counts| {
            let counted = counts[FIRST_TERM..].iter().enumerate().filter(|&(_, &count)| count != 0);
            counted.map(|(term, &count)| (term as u8, count as i8)).collect()
        });
        let lead = self.evaluator.lead(&board) as f32;
        Some(Inputs {
            placements: placements.into(),
            terms,
            lead,
            middlegame: middlegame(&board),
            scales: scales(&board),
        })
    }

    /// Searches this many nodes. `None` if there is no legal move.
    pub fn search(&mut self, state: &ChessState, nodes: u64, seed: u64) -> Option<Answer> {
        let mut never = |_| false;
        let mut budget = Budget::new(&mut never);
        budget.cap(nodes);
        self.table.begin(0);
        let task = Task { level: BotLevel::Hard, rng: Rng::with_seed(seed), table: &mut self.table, budget };
        super::think(state, task, &mut self.history, &mut self.evaluator)
    }
}

fn weighed_board(state: &ChessState) -> Option<Board> {
    convert(state.board().raw()).filter(|board| eval::hunter(board).is_none())
}

fn middlegame(board: &Board) -> f32 {
    eval::phase(board) as f32 / FULL_PHASE as f32
}

fn scales(board: &Board) -> [f32; 2] {
    [board.side_to_move(), !board.side_to_move()].map(|leader| eval::scale(board, leader) as f32 / FULL_SCALE as f32)
}
