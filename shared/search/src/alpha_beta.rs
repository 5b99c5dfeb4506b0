//! Iterative deepening over alpha-beta minimax.
//!
//! Every score is from the view of the seat that searches. Whose turn it is decides whether a position maximises or
//! minimises, so one side may move twice running, and several opponents are taken to play as one.

use std::cmp::{Ordering, Reverse};

use fastrand::Rng;
use turnhall_domain::rules::Outcome;

use crate::Answer;
use crate::node::Node;

/// The score of a win, less one for each ply that it takes: quick wins and slow losses score best.
const WIN: i32 = 100_000;
/// Guesses stay within this, so that none passes for a win or a loss.
const GUESS_LIMIT: i32 = WIN / 2;

/// The most that a seed can favour a move by: enough to vary play, too little to weaken it.
const MOST_FAVOUR: i32 = 5;

/// How far to look, in plies.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub depth: i32,
    /// Beyond `depth`, along unsettling moves only.
    pub quiescence: i32,
}

/// A move at the root, and the head start that the seed gives it over its equals.
struct Choice<M> {
    mv: M,
    favour: i32,
}

/// A score and the play that leads to it.
#[derive(Clone)]
struct Line<M> {
    score: i32,
    /// Last move first, since lines are built from the leaf up.
    moves: Vec<M>,
}

impl<M> Line<M> {
    fn leaf(score: i32) -> Self {
        Self { score, moves: Vec::new() }
    }

    fn preceded_by(mut self, mv: M) -> Self {
        self.moves.push(mv);
        self
    }

    fn is_decided(&self) -> bool {
        self.score.abs() > GUESS_LIMIT
    }
}

/// The scores that could still change the choice of move.
#[derive(Clone, Copy)]
struct Window {
    alpha: i32,
    beta: i32,
}

impl Window {
    /// Narrows the window to a score that the mover can have. Returns whether the other side will avoid this position.
    fn closes_at(&mut self, score: i32, maximises: bool) -> bool {
        if maximises {
            self.alpha = self.alpha.max(score);
        } else {
            self.beta = self.beta.min(score);
        }
        self.alpha >= self.beta
    }
}

struct Search<'a> {
    seat: usize,
    quiescence: i32,
    stop: &'a mut dyn FnMut() -> bool,
    nodes: u64,
    /// Whether this iteration cut a line short. If none was, looking deeper finds nothing new.
    guessed: bool,
}

/// Searches an unfinished position one ply deeper at a time, until it is solved, stopped or at its limit.
pub(crate) fn deepen<N: Node>(
    root: &N,
    limits: Limits,
    rng: &mut Rng,
    stop: &mut dyn FnMut() -> bool,
) -> Option<Answer> {
    let mut search = Search { seat: root.turn(), quiescence: limits.quiescence, stop, nodes: 0, guessed: false };
    let mut moves: Vec<_> =
        root.moves().into_iter().map(|mv| Choice { mv, favour: rng.i32(0..=MOST_FAVOUR) }).collect();
    rng.shuffle(&mut moves);
    let mut best = search.first_ply(root, &mut moves)?;
    let mut depth = 1;
    // A win that quiescence found beyond the depth may not be the quickest.
    let is_solved = |best: &Line<N::Move>, depth| WIN - best.score.abs() <= depth;
    while depth < limits.depth && search.guessed && !is_solved(&best, depth) {
        if search.iterate(root, &mut moves, depth + 1, &mut best).is_none() {
            break;
        }
        depth += 1;
    }
    answer(root, &best, depth, search.nodes)
}

impl Search<'_> {
    /// Sorts the moves by their immediate results, and returns the best. It cannot be stopped.
    fn first_ply<N: Node>(&mut self, root: &N, moves: &mut [Choice<N::Move>]) -> Option<Line<N::Move>> {
        self.nodes += moves.len() as u64;
        let mut score_of = |mv: &N::Move| {
            let child = root.after(mv);
            match child.outcome() {
                Some(outcome) => self.score(&outcome, 1),
                None => self.guess(&child),
            }
        };
        moves.sort_by_cached_key(|choice| Reverse(score_of(&choice.mv)));
        let first = &moves.first()?.mv;
        Some(Line::leaf(score_of(first)).preceded_by(first.clone()))
    }

    /// Searches every move to `depth`, keeping the best at the front of `moves`. Returns `None` if stopped.
    fn iterate<N: Node>(
        &mut self,
        root: &N,
        moves: &mut [Choice<N::Move>],
        depth: i32,
        best: &mut Line<N::Move>,
    ) -> Option<()> {
        self.guessed = false;
        let mut leader = Line::leaf(-WIN);
        for index in 0..moves.len() {
            // Favour must not turn a quick win into a slow one.
            let handicap = if leader.is_decided() { 0 } else { moves[0].favour - moves[index].favour };
            let alpha = leader.score + handicap;
            let line = self.minimax(&root.after(&moves[index].mv), depth - 1, 1, Window { alpha, beta: WIN })?;
            if line.score > alpha {
                leader = line.preceded_by(moves[index].mv.clone());
                moves[..=index].rotate_right(1);
                // Keep it in case of a stop, unless it loses: a move still to be searched may hold.
                if leader.score >= -GUESS_LIMIT {
                    best.clone_from(&leader);
                }
            }
        }
        *best = leader;
        Some(())
    }

    /// The best line from `node`, exact if its score lies inside the window. Returns `None` if stopped.
    fn minimax<N: Node>(&mut self, node: &N, depth: i32, ply: i32, mut window: Window) -> Option<Line<N::Move>> {
        if (self.stop)() {
            return None;
        }
        self.nodes += 1;
        if let Some(outcome) = node.outcome() {
            return Some(Line::leaf(self.score(&outcome, ply)));
        }
        let maximises = node.turn() == self.seat;
        // Past the depth, the mover may settle for the position as it stands.
        let mut best = Line::leaf(match (depth > 0, maximises) {
            (true, true) => -WIN,
            (true, false) => WIN,
            (false, _) => self.guess(node),
        });
        if depth <= -self.quiescence || window.closes_at(best.score, maximises) {
            return Some(best);
        }
        let moves = if depth > 0 { node.moves() } else { node.unsettling_moves() };
        for mv in moves {
            let line = self.minimax(&node.after(&mv), depth - 1, ply + 1, window)?;
            let improves = if maximises { line.score > best.score } else { line.score < best.score };
            if improves {
                best = line.preceded_by(mv);
                if window.closes_at(best.score, maximises) {
                    break;
                }
            }
        }
        Some(best)
    }

    fn guess<N: Node>(&mut self, node: &N) -> i32 {
        self.guessed = true;
        node.evaluate(self.seat).clamp(-GUESS_LIMIT, GUESS_LIMIT)
    }

    fn score(&self, outcome: &Outcome, ply: i32) -> i32 {
        let own = outcome.scores.get(self.seat).copied().unwrap_or_default();
        let others = outcome.scores.iter().enumerate().filter(|&(seat, _)| seat != self.seat);
        match own.total_cmp(&others.fold(0.0, |highest, (_, &score)| score.max(highest))) {
            Ordering::Greater => WIN - ply,
            Ordering::Equal => 0,
            Ordering::Less => ply - WIN,
        }
    }
}

fn answer<N: Node>(root: &N, best: &Line<N::Move>, depth: i32, nodes: u64) -> Option<Answer> {
    let (mut line, mut own_moves, mut reached) = (Vec::new(), 0, None);
    for mv in best.moves.iter().rev() {
        let node = reached.as_ref().unwrap_or(root);
        own_moves += i32::from(node.turn() == root.turn());
        line.push(node.format_move(mv));
        reached = Some(node.after(mv));
    }
    // A loss that needs several opponents to work together is not forced.
    let is_forced = best.is_decided() && (best.score > 0 || root.players() == 2);
    Some(Answer {
        best_move: line.first()?.clone(),
        evaluation: best.score,
        win_in: is_forced.then_some(own_moves * best.score.signum()),
        line,
        depth: depth.unsigned_abs(),
        nodes,
    })
}

pub(crate) fn choose<N: Node>(root: &N, mut task: crate::Task) -> Option<Answer> {
    use turnhall_domain::bot_level::BotLevel;
    let limits = match task.level {
        BotLevel::Easy | BotLevel::Novice => Limits { depth: 2, quiescence: 0 },
        BotLevel::Medium => Limits { depth: 3, quiescence: 0 },
        BotLevel::Advanced => Limits { depth: 4, quiescence: 8 },
        BotLevel::Hard => Limits { depth: 64, quiescence: 8 },
    };
    deepen(root, limits, &mut task.rng, &mut || task.budget.spend())
}
