//! Turnhall's game-tree search: it plays every game in a registry.
//!
//! The search reads no clock, starts no thread and draws no randomness but its seed, so it builds for WebAssembly and
//! its tests repeat exactly. The caller ends it through a callback.

mod alpha_beta;
mod any_game;
mod chess;
mod grid;
mod node;

use fastrand::Rng;
use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::rules::Position;

use crate::alpha_beta::{Limits, deepen};
use crate::grid::GridNode;

/// What a search found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    /// A legal move, in its canonical spelling.
    pub best_move: String,
    /// For the side to move: hundredths of a pawn in chess, a like scale elsewhere, and near ±100,000 once decided.
    pub evaluation: i32,
    /// The mover's own moves to a forced win or, if negative, to a forced loss.
    pub win_in: Option<i32>,
    /// The play that the search expects, starting with `best_move`.
    pub line: Vec<String>,
    /// How far ahead every move was searched, counting each side's moves. 0 for a random move.
    pub depth: u32,
    /// The positions that were looked at.
    pub nodes: u64,
}

/// Chooses a move, or returns `None` if the position is finished. Equal moves are told apart by `seed`.
///
/// `stop` is polled at every position, so it should be as cheap as reading a clock. Once it is true the answer is the
/// best move so far. Above [`BotLevel::Easy`] the first ply is always searched whole, so a win in one is never missed.
///
/// ```
/// use turnhall_domain::{bot_level::BotLevel, rules::Registry};
///
/// let position = Registry::standard().resolve("tic-tac-toe")?.position("oo./.../xx. x")?;
/// let answer = turnhall_search::search(&position, BotLevel::Hard, 7, &mut || false).ok_or("finished")?;
/// assert_eq!((answer.best_move.as_str(), answer.win_in), ("c1", Some(1)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn search(position: &Position, level: BotLevel, seed: u64, stop: &mut dyn FnMut() -> bool) -> Option<Answer> {
    if position.outcome().is_some() {
        return None;
    }
    let mut rng = Rng::with_seed(seed);
    let limits = match level {
        BotLevel::Easy => return random_move(position, &mut rng),
        BotLevel::Medium => Limits { depth: 3, quiescence: 0 },
        BotLevel::Hard => Limits { depth: 64, quiescence: 8 },
    };
    if let Some(state) = position.state::<turnhall_domain::grid::GridState>() {
        deepen(&GridNode::new(state), limits, &mut rng, stop)
    } else if let Some(state) = position.state::<turnhall_domain::chess::ChessState>() {
        deepen(state, limits, &mut rng, stop)
    } else {
        deepen(position, limits, &mut rng, stop)
    }
}

fn random_move(position: &Position, rng: &mut Rng) -> Option<Answer> {
    let best_move = rng.choice(position.legal_moves())?;
    Some(Answer { line: vec![best_move.clone()], best_move, evaluation: 0, win_in: None, depth: 0, nodes: 0 })
}
