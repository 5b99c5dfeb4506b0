//! What `turnhall-trainer` needs to tune the grid search and to write its book.

use fastrand::Rng;
use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::grid::GridState;
use turnhall_domain::rules::Rules;

use super::board::Board;
pub use super::book::{MOST_MARKS, headings};
pub use super::features::feature_names;
use super::features::features;
use super::moves::Urgency;
pub use super::outlook::WORTH_PER_POINT;
use crate::budget::Budget;
use crate::table::Table;
use crate::{Answer, Task};

/// One live cell, as the evaluation sees it.
pub struct CellFeatures {
    /// The cell's index in its grid.
    pub cell: usize,
    /// Whether the search would try it as a move.
    pub is_candidate: bool,
    /// Indices into [`feature_names`], for the side to move and then for the other.
    pub features: [Vec<usize>; 2],
}

/// `None` if the move is forced, so that the position is never evaluated.
pub fn describe(state: &GridState) -> Option<Vec<CellFeatures>> {
    let board = Board::new(state).filter(|board| board.urgency() == Urgency::Open)?;
    let candidates: Vec<_> = board.candidates().iter().collect();
    let describe = |cell| CellFeatures {
        cell,
        is_candidate: candidates.contains(&cell),
        features: [0, 1].map(|role| features(board.patterns(cell, board.turn() ^ role)).collect()),
    };
    Some(board.live_cells().iter().map(describe).collect())
}

/// The moves that the search would try, likeliest first.
pub fn likely_moves(state: &GridState) -> Vec<usize> {
    Board::new(state).map_or_else(Vec::new, |board| super::root_moves(&board, true, &mut Rng::with_seed(0)))
}

/// What `hard` finds in so many nodes, with an empty table and no book.
pub fn search(state: &GridState, seed: u64, nodes: u64) -> Option<Answer> {
    if state.grid().outcome(state).is_some() {
        return None;
    }
    let (mut table, mut stop) = (Table::new((4 * nodes as usize).min(64 << 20)), |searched| searched >= nodes);
    let task =
        Task { level: BotLevel::Hard, rng: Rng::with_seed(seed), table: &mut table, budget: Budget::new(&mut stop) };
    super::search(state, task)?.into_answer(state.grid())
}
