//! Grid games for two players.
//!
//! Play goes through [`Searcher`](crate::Searcher). What is public here serves the trainer.

mod board;
mod book;
mod cells;
mod deepen;
mod features;
mod horizon;
mod lapses;
mod lines;
mod moves;
mod outlook;
mod pattern;
mod proof;
mod pvs;
mod shallow;
mod tic_tac_toe;
pub mod training;
mod weights;

use std::cmp::Reverse;

use fastrand::Rng;
use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::grid::{Grid, GridState};
use turnhall_domain::rules::Rules;

use self::board::Board;
use self::deepen::Root;
use self::lapses::Lapses;
use self::moves::Urgency;
use self::pvs::Search;
use crate::score::{self, WIN};
use crate::skill::{Scale, Skill};
use crate::{Answer, Task};

const ADVANCED_NODES: u64 = 1500;
/// Fitted on gomoku.
const SCALE: Scale = [-2.0, -0.25, 1.0, 2.7, 4.4, 6.6, 8.1, 9.2, 10.25, 11.7, 13.3, 15.1, 17.1, 19.3];

/// An [`Answer`] in cells.
struct Choice {
    line: Vec<usize>,
    score: i32,
    depth: u32,
    nodes: u64,
}

impl Choice {
    fn into_answer(self, grid: Grid) -> Option<Answer> {
        let line: Vec<_> = self.line.iter().map(|cell| grid.format_move(cell)).collect();
        let Self { score, depth, nodes, .. } = self;
        Some(Answer {
            best_move: line.first()?.clone(),
            evaluation: score,
            win_in: score::win_in(score),
            line,
            depth,
            nodes,
        })
    }
}

pub(crate) fn choose(state: &GridState, mut task: Task) -> Option<Answer> {
    let known = match task.level {
        BotLevel::Hard => tic_tac_toe::look_up(state, &mut task.rng).or_else(|| book::look_up(state, &mut task.rng)),
        _ => None,
    };
    known.or_else(|| search(state, task))?.into_answer(state.grid())
}

fn search(state: &GridState, Task { level, mut rng, table, mut budget }: Task) -> Option<Choice> {
    let board = Board::new(state)?;
    let at_once = |cell, score, depth| Some(Choice { line: vec![cell], score, depth, nodes: 1 });
    match board.urgency() {
        Urgency::Wins(cell, 1) => return at_once(cell, WIN - 1, 1),
        Urgency::Loses(cell) => return at_once(cell, 2 - WIN, 2),
        Urgency::Drawn => return at_once(rng.choice(state.grid().legal_moves(state))?, 0, board.free_cells()),
        _ => {}
    }
    let lapses = Skill::of(level, &SCALE).map_or(Lapses::NONE, |skill| Lapses::draw(skill, &mut rng));
    let sees_threats = !matches!(level, BotLevel::Easy | BotLevel::Novice | BotLevel::Medium) && lapses.sees_threats();
    let moves = root_moves(&board, sees_threats, &mut rng);
    match level {
        BotLevel::Advanced => budget.cap(ADVANCED_NODES),
        BotLevel::Number(_) => budget.assure(),
        _ => {}
    }
    Some(match level {
        BotLevel::Easy | BotLevel::Novice => shallow::by_eye(&board, &moves, &mut rng),
        BotLevel::Medium => shallow::by_minimax(board, &moves, &mut rng, budget),
        _ => Root::new(Search::new(board, table, budget, lapses, rng.u64(..)), moves).choose(level == BotLevel::Hard),
    })
}

/// The moves to choose from, likeliest first. Not empty, unless the game is dead drawn.
fn root_moves(board: &Board, sees_threats: bool, rng: &mut Rng) -> Vec<usize> {
    let grid = board.grid();
    let cells = match board.urgency() {
        Urgency::Wins(cell, 1) | Urgency::Loses(cell) | Urgency::MustBlock(cell) => return vec![cell],
        _ if !sees_threats => board.near_cells(),
        Urgency::Wins(cell, _) => return vec![cell],
        // With no defence, the game is lost but a move is still due.
        _ if board.is_threatened() && !board.defences().is_empty() => board.defences(),
        _ if board.live_cells().len() <= deepen::SOLVABLE_CELLS => board.live_cells(),
        _ => board.near_cells(),
    };
    let mut moves: Vec<_> = cells.iter().collect();
    let from_centre = |cell: usize| {
        (2 * (cell % grid.width()))
            .abs_diff(grid.width() - 1)
            .max((2 * (cell / grid.width())).abs_diff(grid.height() - 1))
    };
    // The patterns cannot tell the inner cells of a large empty board apart, but the centre leaves the most room.
    if board.is_empty() && moves.len() > deepen::SOLVABLE_CELLS {
        moves.sort_by_key(|&cell| from_centre(cell));
        moves.truncate(9);
    }
    rng.shuffle(&mut moves);
    moves.sort_by_key(|&cell| (Reverse(board.promise(cell)), from_centre(cell)));
    moves
}
