//! The moves to choose from, and the best so far. Making them is the floor under every level: it cannot be stopped,
//! and it takes a mate in one and drops the moves that allow one.

use std::cmp::Reverse;

use cozy_chess::util::display_uci_move;
use cozy_chess::{Board, Move};
use fastrand::Rng;
use turnhall_domain::chess::{Chess, ChessState};
use turnhall_domain::rules::Rules;

use super::board::{after, convert, is_mated};
use super::eval::{Evaluator, hunter};
use super::exchange;
use crate::Answer;
use crate::score::{WIN, is_decided, win_in};

pub(super) struct Root<'a> {
    state: &'a ChessState,
    /// Never empty, and the best so far is first. Searches keep the order of moves that they score alike, so play stays
    /// sensible where every move leads to a draw that nobody may claim in the end.
    pub choices: Vec<Choice>,
    pub is_forced: bool,
    /// The depth to which every choice has been searched.
    pub depth: i32,
}

pub(super) struct Choice {
    mv: owlchess::Move,
    pub after: Board,
    pub score: i32,
    /// The play expected after this move.
    sequel: Vec<Move>,
}

impl<'a> Root<'a> {
    pub fn new(state: &'a ChessState, evaluator: &mut Evaluator, rng: &mut Rng) -> Option<Self> {
        let mut moves = Chess.legal_moves(state);
        rng.shuffle(&mut moves);
        let mut choices: Vec<_> = moves.iter().filter_map(|&mv| Choice::new(state, mv, evaluator)).collect();
        choices.sort_by_key(|choice| Reverse(choice.score));
        let best = choices.first()?.score;
        choices.retain(|choice| choice.score == best || !is_decided(choice.score));
        Some(Self { state, choices, is_forced: moves.len() == 1, depth: 1 })
    }

    pub fn score(&self) -> i32 {
        self.choices[0].score
    }

    /// Whether the floor has left nothing to search: there is a mate in one, or no way to stop one.
    pub fn is_settled(&self) -> bool {
        is_decided(self.score())
    }

    /// Whether the mover has a bare king to mate.
    pub fn is_hunting(&self) -> bool {
        let next = &self.choices[0].after;
        hunter(next) == Some(!next.side_to_move())
    }

    /// Makes a choice the best so far.
    pub fn prefer(&mut self, index: usize, score: i32, sequel: &[Move]) {
        self.choices[..=index].rotate_right(1);
        let best = &mut self.choices[0];
        best.score = score;
        // A move that only refuted a bound comes with no line, and the one from its last search is better than none.
        if !sequel.is_empty() {
            sequel.clone_into(&mut best.sequel);
        }
    }

    /// The referee replays the line, and so cuts it where the game would end.
    pub fn answer(&self, nodes: u64) -> Answer {
        let best = &self.choices[0];
        let best_move = Chess.format_move(&best.mv);
        let (mut state, mut board, mut line) = (self.state.clone(), best.after.clone(), vec![best_move.clone()]);
        Chess.play(&mut state, &best.mv);
        for &mv in &best.sequel {
            let text = display_uci_move(&board, mv).to_string();
            let (Ok(played), None) = (Chess.parse_move(&state, &text), Chess.outcome(&state)) else { break };
            Chess.play(&mut state, &played);
            board.play_unchecked(mv);
            line.push(text);
        }
        Answer { best_move, evaluation: best.score, win_in: win_in(best.score), line, depth: self.depth as u32, nodes }
    }
}

impl Choice {
    /// Scores a move at a glance: by how it leaves the board, less what the opponent can then take.
    fn new(state: &ChessState, mv: owlchess::Move, evaluator: &mut Evaluator) -> Option<Self> {
        let mut next = state.clone();
        Chess.play(&mut next, &mv);
        let board = convert(next.board().raw())?;
        if Chess.outcome(&next).is_some() {
            return Some(Self { mv, score: if is_mated(&board) { WIN - 1 } else { 0 }, after: board, sequel: vec![] });
        }
        let (mut mate, mut loss) = (None, 0);
        board.generate_moves(|replies| {
            let captures = replies.into_iter().filter(|&reply| exchange::spoils(&board, reply) > 0);
            loss = captures.map(|reply| exchange::gain(&board, reply)).fold(loss, i32::max);
            mate = replies.into_iter().find(|&reply| is_mated(&after(&board, reply)));
            mate.is_some()
        });
        let score = if mate.is_some() { 2 - WIN } else { -evaluator.evaluate(&board) - loss };
        Some(Self { mv, after: board, score, sequel: mate.into_iter().collect() })
    }
}
