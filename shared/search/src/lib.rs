//! Turnhall's game-tree search: it plays every game in a registry. This crate is internal to Turnhall.
//!
//! The search reads no clock, starts no thread and draws no randomness but its seed, so it builds for WebAssembly and
//! its tests repeat exactly. The caller ends it through a callback.

mod any_game;
mod budget;
pub mod chess;
pub mod grid;
mod ismcts;
mod score;
mod skill;
mod table;

use std::hash::{DefaultHasher, Hash, Hasher};

use fastrand::Rng;
use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::chess::ChessState;
use turnhall_domain::game_type::{Observation, Position};
use turnhall_domain::grid::GridState;

use crate::any_game::Tree;
use crate::budget::Budget;
use crate::table::Table;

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

/// One thread's means to search. Its memory is fixed, and what it learnt in one search helps `hard` in the next.
pub struct Searcher {
    table: Table,
    memory: Memory,
    searches: u64,
}

/// What only some games need.
struct Memory {
    tree: Tree,
    chess: Option<chess::History>,
}

/// One search in progress.
struct Task<'a> {
    /// Above [`BotLevel::Easy`].
    level: BotLevel,
    rng: Rng,
    table: &'a mut Table,
    budget: Budget<'a>,
}

impl Default for Searcher {
    fn default() -> Self {
        Self::with_table_size(16 << 20)
    }
}

impl Searcher {
    /// A searcher whose transposition table takes this many bytes, and whose Monte Carlo tree as many again.
    pub fn with_table_size(bytes: usize) -> Self {
        Self { table: Table::new(bytes), memory: Memory { tree: Tree::new(bytes), chess: None }, searches: 0 }
    }

    /// Chooses a move, or returns `None` if the position is finished. Equal moves are told apart by `seed`.
    ///
    /// `stop` is given the nodes searched so far, many times a millisecond. Once it is true the answer is the best move
    /// so far. Above [`BotLevel::Easy`], even a search stopped at once takes a win in one and stops a loss in one.
    ///
    /// ```
    /// use turnhall_domain::{bot_level::BotLevel, registry::Registry};
    /// use turnhall_search::Searcher;
    ///
    /// let position = Registry::standard().resolve("tic-tac-toe")?.position("oo./.../xx. x")?;
    /// let answer = Searcher::default().search(&position, BotLevel::Hard, 7, &mut |_| false).ok_or("finished")?;
    /// assert_eq!((answer.best_move.as_str(), answer.win_in), ("c1", Some(1)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn search(
        &mut self,
        position: &Position,
        level: BotLevel,
        seed: u64,
        stop: &mut dyn FnMut(u64) -> bool,
    ) -> Option<Answer> {
        self.search_with(position, level, seed, stop, |position, task, memory| {
            if let Some(state) = position.state::<GridState>().filter(|state| state.grid().players() == 2) {
                grid::choose(state, task)
            } else if let Some(state) = position.state::<ChessState>() {
                chess::choose(state, task, &mut memory.chess)
            } else {
                any_game::choose(position, task, &mut memory.tree)
            }
        })
    }

    /// Like [`search`](Self::search), but plays even a built-in game from its rules alone, as it would a plug-in.
    pub fn search_by_rules(
        &mut self,
        position: &Position,
        level: BotLevel,
        seed: u64,
        stop: &mut dyn FnMut(u64) -> bool,
    ) -> Option<Answer> {
        self.search_with(position, level, seed, stop, |position, task, memory| {
            any_game::choose_by_rules(position, task, &mut memory.tree)
        })
    }

    fn search_with(
        &mut self,
        position: &Position,
        level: BotLevel,
        seed: u64,
        stop: &mut dyn FnMut(u64) -> bool,
        choose: fn(&Position, Task, &mut Memory) -> Option<Answer>,
    ) -> Option<Answer> {
        if position.outcome().is_some() {
            return None;
        }
        if position.game_type().is_general() {
            return search_observation(&position.observation(position.turn()), level, seed, stop);
        }
        let mut rng = Rng::with_seed(seed);
        if level == BotLevel::Easy {
            return random_move(position.legal_moves(), &mut rng);
        }
        self.begin(position, level);
        let task = Task { level, rng, table: &mut self.table, budget: Budget::new(stop) };
        choose(position, task, &mut self.memory)
    }

    /// The lower levels see nothing from earlier searches, so that they are as weak after a hard one as before.
    fn begin(&mut self, position: &Position, level: BotLevel) {
        self.searches += 1;
        let mut salt = DefaultHasher::new();
        (position.game_type().name(), (level != BotLevel::Hard).then_some(self.searches)).hash(&mut salt);
        self.table.begin(salt.finish());
    }
}

/// Chooses a move in a general game, from what its mover knows. The arguments are those of [`Searcher::search`].
pub fn search_observation(
    observation: &Observation,
    level: BotLevel,
    seed: u64,
    stop: &mut dyn FnMut(u64) -> bool,
) -> Option<Answer> {
    // An instant answer would tell the others that the bot had no choice, and so something of its cards.
    let may_hurry = observation.legal_moves.len() == 1 && !observation.game_type.has_secrets();
    let searched =
        (!may_hurry && level != BotLevel::Easy).then(|| ismcts::choose(observation, level, seed, stop)).flatten();
    searched.or_else(|| random_move(observation.legal_moves.clone(), &mut Rng::with_seed(seed)))
}

fn random_move(legal_moves: Vec<String>, rng: &mut Rng) -> Option<Answer> {
    let best_move = rng.choice(legal_moves)?;
    Some(Answer { line: vec![best_move.clone()], best_move, evaluation: 0, win_in: None, depth: 0, nodes: 0 })
}
