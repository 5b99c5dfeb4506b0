//! Plugged-in games and grids for three or four: Monte Carlo tree search, and the levels beneath it.

mod by_rules;
mod floor;
mod game;
mod mcts;
mod minimax;
mod party;
mod proof;
mod tree;
mod windows;

use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::game_type::Position;
use turnhall_domain::grid::GridState;

use self::by_rules::ByRules;
use self::floor::Floor;
use self::game::{Game, Move};
use self::party::Party;
pub(crate) use self::tree::Tree;
use crate::budget::Budget;
use crate::score::{WIN, is_decided};
use crate::{Answer, Task};

/// What a level makes of a position.
struct Plan {
    line: Vec<Move>,
    /// [Decided](is_decided) only if the line's end is forced, or if all the other seats together can force it.
    score: i32,
    /// The mover's own moves to that end.
    own_moves: i32,
    depth: u32,
}

impl Plan {
    fn single(mv: Move, score: i32) -> Self {
        Self { line: vec![mv], score, own_moves: 1, depth: 1 }
    }
}

pub(crate) fn choose(position: &Position, task: Task, tree: &mut Tree) -> Option<Answer> {
    match position.state::<GridState>() {
        Some(state) => answer(Party::new(state), position, task, tree),
        None => choose_by_rules(position, task, tree),
    }
}

pub(crate) fn choose_by_rules(position: &Position, task: Task, tree: &mut Tree) -> Option<Answer> {
    answer(ByRules::new(position)?, position, task, tree)
}

fn answer<G: Game>(mut game: G, position: &Position, task: Task, tree: &mut Tree) -> Option<Answer> {
    let Task { level, mut rng, mut budget, .. } = task;
    let mut never = |_| false;
    let mut unstoppable = Budget::new(&mut never);
    let is_loose = matches!(level, BotLevel::Novice | BotLevel::Number(_));
    let plan = match floor::find(&game, is_loose, &mut rng, &mut unstoppable)? {
        Floor::Win(mv) => Plan::single(mv, WIN - 1),
        Floor::Fallback(mv) => match level {
            BotLevel::Easy | BotLevel::Novice => None,
            BotLevel::Medium => minimax::plan(&game, &mut rng, &mut budget),
            BotLevel::Advanced | BotLevel::Hard | BotLevel::Number(_) => {
                mcts::plan(&game, level, tree, &mut rng, &mut budget)
            }
        }
        .unwrap_or_else(|| Plan::single(mv, 0)),
    };
    let mut line = Vec::new();
    for &mv in &plan.line {
        line.push(game.format_move(mv)?);
        game.play(mv);
    }
    // A loss that needs several opponents to work together is not forced.
    let is_forced = is_decided(plan.score) && (plan.score > 0 || position.game_type().sides().len() == 2);
    Some(Answer {
        best_move: line.first()?.clone(),
        evaluation: plan.score,
        win_in: is_forced.then_some(plan.own_moves * plan.score.signum()),
        line,
        depth: plan.depth,
        nodes: unstoppable.nodes() + budget.nodes(),
    })
}
