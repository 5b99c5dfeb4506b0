//! The tree search: its state, and the rules that end a line.

mod candidate;
mod deepening;
mod history;
mod lapses;
mod minimax;
mod node;
mod picker;
mod principal;
mod pruning;
mod quiescence;

use cozy_chess::{Board, Move};
use fastrand::Rng;
use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::chess::ChessState;

use self::candidate::Candidate;
pub(crate) use self::history::History;
use self::lapses::Lapses;
use super::board::{DRAWN_CLOCK, convert, is_dead, is_in_check, is_mated, key, pack};
use super::eval::Evaluator;
use crate::Task;
use crate::budget::Budget;
use crate::score::{self, WIN, is_decided};
use crate::skill::Skill;
use crate::table::{Bound, Finding, Table};

/// No line is longer, which bounds the call stack.
const MOST_PLIES: usize = 96;
/// How many evaluations are kept, few enough to stay in the processor's cache.
const KEPT_EVALUATIONS: usize = 1 << 14;
const SMALL_TABLE_BYTES: usize = 1 << 18;
/// Beyond every score.
const INFINITY: i32 = WIN + 1;

pub(super) struct Search<'a, 'b> {
    table: &'a mut Table,
    /// For the captures beyond the search's depth. They are most of its nodes, and this fits the processor's cache.
    small_table: Table,
    budget: Budget<'a>,
    rng: Rng,
    /// Only a numbered level has any.
    lapses: Option<Lapses>,
    evaluator: &'b mut Evaluator,
    history: &'b mut History,
    /// The last evaluation at each index, which is the low bits of its position's key, beside the high bits.
    evaluations: Vec<(u32, i32)>,
    /// By ply, from the root's.
    frames: Vec<Frame>,
    /// The keys of the game's positions that could stand again, latest first, without the root's.
    earlier: Vec<u64>,
    /// How often a position must be among `earlier` for a return to it to count as a draw.
    drawn_after: usize,
    /// The moves of every node on the present line, so that no node allocates.
    candidates: Vec<Candidate>,
    /// The depth of the present iteration.
    root_depth: i32,
}

/// What is known at one ply of the present line.
#[derive(Default)]
struct Frame {
    key: u64,
    /// The evaluation, unless in check.
    guess: Option<i32>,
    /// The move being searched, unless it is a pass or the root's.
    played: Option<Candidate>,
    /// The last quiet move that refuted a position at this ply.
    killer: Option<Move>,
    /// Whether the position is being searched again to check a cut by passing.
    is_checking_pass: bool,
    /// The best play from here.
    line: Vec<Move>,
}

impl<'a, 'b> Search<'a, 'b> {
    pub fn new(
        state: &ChessState,
        task: Task<'a>,
        skill: Option<Skill>,
        history: &'b mut History,
        evaluator: &'b mut Evaluator,
    ) -> Option<Self> {
        let Task { level, mut rng, table, budget } = task;
        history.fade(&mut rng);
        let mut frames: Vec<_> = (0..MOST_PLIES + 2).map(|_| Frame::default()).collect();
        frames[0].key = key(&convert(state.board().raw())?);
        Some(Self {
            table,
            small_table: Table::new(SMALL_TABLE_BYTES),
            budget,
            history,
            lapses: skill.map(|skill| Lapses { skill, salt: rng.u64(..) }),
            rng,
            evaluator,
            evaluations: vec![(0, 0); KEPT_EVALUATIONS],
            frames,
            earlier: state.repeatable_boards().map_while(|raw| convert(&raw)).map(|board| key(&board)).collect(),
            // The levels that cannot see far make progress only by shunning every repetition.
            drawn_after: if level == BotLevel::Hard { 2 } else { 1 },
            candidates: Vec::with_capacity(4096),
            root_depth: 0,
        })
    }

    pub fn nodes(&self) -> u64 {
        self.budget.nodes()
    }

    /// Steps onto a position. Returns whether it is drawn by repetition, the fifty-move rule or lack of material.
    #[inline]
    fn enter(&mut self, board: &Board, ply: usize) -> bool {
        let (key, clock) = (key(board), board.halfmove_clock());
        self.frames[ply].key = key;
        self.frames[ply].line.clear();
        if clock >= DRAWN_CLOCK {
            return !is_mated(board);
        }
        let reach = usize::from(clock);
        let mut on_line = (4..=reach.min(ply)).step_by(2).map(|back| self.frames[ply - back].key);
        on_line.any(|earlier| earlier == key)
            || (reach > ply && self.earlier.iter().filter(|&&earlier| earlier == key).count() >= self.drawn_after)
            || is_dead(board)
    }

    /// The evaluation, corrected by what searches have found, and fading as a fifty-move draw nears.
    #[inline]
    fn guess(&mut self, board: &Board) -> i32 {
        let key = key(board);
        let (kept, check) = (&mut self.evaluations[key as usize % KEPT_EVALUATIONS], (key >> 32) as u32);
        if kept.0 != check {
            *kept = (check, self.evaluator.evaluate(board) + self.lapses.map_or(0, |lapses| lapses.misjudgement(key)));
        }
        let score = kept.1 + self.history.correction(board);
        score * (256 - i32::from(board.halfmove_clock())) / 256
    }

    #[inline]
    fn overlooks(&self, board: &Board, candidate: &Candidate, ply: usize) -> bool {
        self.lapses.as_ref().is_some_and(|lapses| lapses.overlooks(board, candidate.mv, ply))
    }

    /// Makes `mv`, and the best play after it, the best play from `ply`.
    fn extend_line(&mut self, ply: usize, mv: Move) {
        if let [here, next, ..] = &mut self.frames[ply..] {
            here.line.clear();
            here.line.push(mv);
            here.line.extend_from_slice(&next.line);
        }
    }

    /// The table's finding, with its score as seen from the root. One that the fifty-move rule may have overtaken
    /// keeps only its move.
    #[inline]
    fn recall(&self, board: &Board, ply: usize, depth: i32) -> Option<Finding> {
        let finding = if depth > 0 { &*self.table } else { &self.small_table }.find(key(board))?;
        let needed = if is_decided(finding.score) { WIN - finding.score.abs() } else { 10 };
        Some(if needed > i32::from(DRAWN_CLOCK - board.halfmove_clock()) {
            Finding { score: INFINITY, depth: -1, bound: Bound::AtMost, ..finding }
        } else {
            Finding { score: score::recalled(finding.score, ply as i32), ..finding }
        })
    }

    #[inline]
    fn remember(&mut self, board: &Board, ply: usize, depth: i32, score: i32, bound: Bound, best: Option<Move>) {
        let (score, best_move) = (score::stored(score, ply as i32), best.map_or(0, pack));
        let table = if depth > 0 { &mut *self.table } else { &mut self.small_table };
        table.store(key(board), Finding { score, best_move, depth: depth as i16, bound });
    }
}

/// The score of having no move.
fn without_moves(board: &Board, ply: usize) -> i32 {
    if is_in_check(board) { ply as i32 - WIN } else { 0 }
}

fn is_lost(score: i32) -> bool {
    score < 0 && is_decided(score)
}

/// What a search that found `score`, and raised alpha with `best` if at all, says about the true score.
fn bound(score: i32, beta: i32, best: Option<Move>) -> Bound {
    match best {
        _ if score >= beta => Bound::AtLeast,
        Some(_) => Bound::Exact,
        None => Bound::AtMost,
    }
}
