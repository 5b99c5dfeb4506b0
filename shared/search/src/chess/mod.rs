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
pub use eval::{Weights, network, terms};
pub use training::{Engine, Features, Inputs};
use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::chess::ChessState;

use self::eval::Evaluator;
use self::root::Root;
pub(crate) use self::search::History;
use self::search::Search;
use crate::skill::{Scale, Skill};
use crate::{Answer, Task};

const ADVANCED_NODES: u64 = 3000;
const SCALE: Scale = [-1.4, 0.0, 1.2, 2.4, 3.7, 5.1, 6.6, 8.2, 9.8, 11.2, 12.45, 13.7, 15.0, 16.4];
const LEAST_NUMBER_WITH_A_BOOK: u16 = 1800;

/// Only `hard` has the network. It alone uses what was `learnt` in earlier searches, and adds to it.
pub(crate) fn choose(state: &ChessState, mut task: Task, learnt: &mut Option<History>) -> Option<Answer> {
    let has_book =
        matches!(task.level, BotLevel::Advanced | BotLevel::Hard | BotLevel::Number(LEAST_NUMBER_WITH_A_BOOK..));
    if let Some(answer) = has_book.then(|| book::choose(state, &mut task.rng)).flatten() {
        return Some(answer);
    }
    let mut forgotten = None;
    let history = if task.level == BotLevel::Hard { learnt } else { &mut forgotten };
    let network = if task.level == BotLevel::Hard { network::NETWORK.clone() } else { None };
    think(state, task, history.get_or_insert_default(), &mut Evaluator::new(&eval::WEIGHTS, network))
}

fn think(state: &ChessState, mut task: Task, history: &mut History, evaluator: &mut Evaluator) -> Option<Answer> {
    let mut root = Root::new(state, evaluator, &mut task.rng)?;
    if root.is_settled() {
        return Some(root.answer(0));
    }
    let level = task.level;
    // A weak level that has a bare king to mate plays as `advanced` does, or the game would never end.
    let skill = Skill::of(level, &SCALE).filter(|skill| skill.nodes > ADVANCED_NODES || !root.is_hunting());
    if level.is_number() {
        task.budget.assure();
    }
    if skill.is_none() && matches!(level, BotLevel::Advanced | BotLevel::Number(_)) {
        task.budget.cap(ADVANCED_NODES);
    }
    let mut search = Search::new(state, task, skill, history, evaluator)?;
    match level {
        BotLevel::Easy | BotLevel::Novice if !root.is_hunting() => search.play_loosely(&mut root),
        BotLevel::Easy | BotLevel::Novice | BotLevel::Medium => search.play_plainly(&mut root),
        BotLevel::Advanced | BotLevel::Hard | BotLevel::Number(_) => search.deepen(&mut root),
    }
    Some(root.answer(search.nodes()))
}
