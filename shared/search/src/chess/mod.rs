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

use self::eval::Evaluator;
use self::root::Root;
pub(crate) use self::search::History;
use self::search::Search;
use crate::{Answer, Task};

const ADVANCED_NODES: u64 = 3000;

/// Only `hard` uses what was `learnt` in earlier searches, and adds to it.
pub(crate) fn choose(state: &ChessState, mut task: Task, learnt: &mut Option<History>) -> Option<Answer> {
    if let Some(answer) = (task.level >= BotLevel::Advanced).then(|| book::choose(state, &mut task.rng)).flatten() {
        return Some(answer);
    }
    let mut forgotten = None;
    let history = if task.level == BotLevel::Hard { learnt } else { &mut forgotten };
    think(state, task, history.get_or_insert_default(), &Evaluator::new(&eval::WEIGHTS))
}

fn think(state: &ChessState, mut task: Task, history: &mut History, evaluator: &Evaluator) -> Option<Answer> {
    let mut root = Root::new(state, evaluator, &mut task.rng)?;
    if root.is_settled() {
        return Some(root.answer(0));
    }
    let level = task.level;
    if level == BotLevel::Advanced {
        task.budget.cap(ADVANCED_NODES);
    }
    let mut search = Search::new(state, task, history, evaluator)?;
    match level {
        BotLevel::Easy | BotLevel::Novice => search.play_loosely(&mut root),
        BotLevel::Medium => search.play_plainly(&mut root),
        BotLevel::Advanced | BotLevel::Hard => search.deepen(&mut root),
    }
    Some(root.answer(search.nodes()))
}
