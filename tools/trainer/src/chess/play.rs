//! The engine's games against itself, from random openings.

use std::sync::Arc;

use fastrand::Rng;
use turnhall_domain::chess::{Chess, ChessState};
use turnhall_domain::rules::Rules;
use turnhall_search::chess::network::Network;
use turnhall_search::chess::{Engine, Weights};

use super::record::{Game, Sample};
use crate::Result;

const TABLE_BYTES: usize = 1 << 19;
/// An opening is drawn again if it leaves one side further ahead than this.
const MOST_OPENING_LEAD: i32 = 250;
/// A game is ended early once its scores have stayed this high, or this level, for `AGREED_PLIES`.
const WINNING_LEAD: i32 = 700;
const LEVEL_LEAD: i32 = 8;
const AGREED_PLIES: usize = 8;
const EARLIEST_AGREED_DRAW: usize = 60;

/// The position after six to nine random moves, in which neither side is far ahead.
fn opening(weights: &Weights, rng: &mut Rng) -> ChessState {
    let mut judge = Engine::new(weights, None, TABLE_BYTES);
    loop {
        let mut state = Chess.start();
        for _ in 0..rng.u8(6..=9) {
            if let Some(mv) = rng.choice(Chess.legal_moves(&state)) {
                Chess.play(&mut state, &mv);
            }
        }
        if judge.search(&state, 500, 0).is_some_and(|answer| answer.evaluation.abs() <= MOST_OPENING_LEAD) {
            return state;
        }
    }
}

/// Plays a game, and keeps the positions that an evaluation can judge: those with no check to answer and no capture to
/// make.
pub fn game(weights: &Weights, network: Option<&Arc<Network>>, nodes: u64, rng: &mut Rng) -> Result<Game> {
    let mut state = opening(weights, rng);
    let mut engines = [(); 2].map(|()| Engine::new(weights, network.cloned(), TABLE_BYTES));
    let (mut samples, mut scores) = (Vec::new(), Vec::new());
    loop {
        if let Some(result) = result(&state, &scores) {
            return Ok(Game { result, samples });
        }
        let seat = Chess.turn(&state);
        let answer = engines[seat].search(&state, nodes, rng.u64(..)).ok_or("the engine found no move")?;
        let score = if seat == 0 { answer.evaluation } else { -answer.evaluation };
        scores.push(score);
        let (before, mv) = (state.clone(), Chess.parse_move(&state, &answer.best_move)?);
        Chess.play(&mut state, &mv);
        let is_quiet = Chess.details(&before, &mv, &state).captured.is_empty() && mv.kind().promote().is_none();
        if is_quiet && !before.board().is_check() && answer.win_in.is_none() {
            samples.push(Sample { state: before, score });
        }
    }
}

/// White's result, if the game is over or its `scores` leave no doubt.
fn result(state: &ChessState, scores: &[i32]) -> Option<f32> {
    if let Some(outcome) = Chess.outcome(state) {
        return Some(outcome.scores[0] as f32);
    }
    let agree = |test: fn(&i32) -> bool| scores.last_chunk::<AGREED_PLIES>().is_some_and(|last| last.iter().all(test));
    let is_level = scores.len() >= EARLIEST_AGREED_DRAW && agree(|score| score.abs() <= LEVEL_LEAD);
    if is_level || Chess.claimable_draw(state).is_some() {
        Some(0.5)
    } else if agree(|&score| score >= WINNING_LEAD) {
        Some(1.0)
    } else {
        agree(|&score| score <= -WINNING_LEAD).then_some(0.0)
    }
}
