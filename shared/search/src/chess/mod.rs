//! The chess bot. `cozy-chess` generates the moves below the root; the root's moves are the referee's own.
//!
//! Play goes through [`Searcher`](crate::Searcher). What is public here serves the trainer.

mod board;
mod book;
mod eval;
mod exchange;
mod root;
mod search;
mod training;

pub use book::book_entry;
pub use eval::{Weights, terms};
pub use training::{Engine, Features};
use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::chess::ChessState;

use self::root::Root;
use self::search::Search;
use crate::{Answer, Task};

const ADVANCED_NODES: u64 = 3000;

pub(crate) fn choose(state: &ChessState, mut task: Task) -> Option<Answer> {
    let from_book = if task.level >= BotLevel::Advanced { book::choose(state, &mut task.rng) } else { None };
    from_book.or_else(|| think(state, task, &eval::WEIGHTS))
}

fn think<'a>(state: &ChessState, mut task: Task<'a>, weights: &'a Weights) -> Option<Answer> {
    let mut root = Root::new(state, weights, &mut task.rng)?;
    if root.is_settled() {
        return Some(root.answer(0));
    }
    let level = task.level;
    if level == BotLevel::Advanced {
        task.budget.cap(ADVANCED_NODES);
    }
    let mut search = Search::new(state, task, weights)?;
    match level {
        BotLevel::Easy | BotLevel::Novice => search.play_loosely(&mut root),
        BotLevel::Medium => search.play_plainly(&mut root),
        BotLevel::Advanced | BotLevel::Hard => search.deepen(&mut root),
    }
    Some(root.answer(search.nodes()))
}
