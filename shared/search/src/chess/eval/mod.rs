//! The evaluation: a sum of weights, each with a middlegame and an endgame value that are blended by the material left.
//! `hard` adds the output of a [`network`].
//!
//! Play and tuning share [`extract`], and differ only in their [`Tally`].

mod endings;
mod king;
pub mod network;
mod pawns;
mod pieces;
pub mod terms;
mod threats;
#[rustfmt::skip]
mod weights;

use std::sync::Arc;

use cozy_chess::{BitBoard, Board, Color, Piece, Square};
pub(super) use endings::{FULL_SCALE, hunter, scale};
use multiversion::multiversion;
pub(super) use weights::WEIGHTS;

use self::network::{Counts, Entries, Network, PlacementSums};
use self::pieces::Reach;
use super::board::ahead;
use crate::score::GUESS_LIMIT;

/// The middlegame and endgame value of everything in [`terms`], in hundredths of a pawn.
pub type Weights = [[i16; 2]; terms::COUNT];

/// The phase of the starting position. It falls to 0 as the pieces leave.
pub(super) const FULL_PHASE: i32 = 24;

/// Told how often each weight applies to one side.
pub(super) trait Tally {
    fn add(&mut self, index: usize, count: i32);

    #[inline(always)]
    fn add_each(&mut self, index: usize, squares: BitBoard) {
        // Most sets are empty, and a plain x86-64 or WebAssembly build may have to count bits the slow way.
        if !squares.is_empty() {
            self.add(index, squares.len() as i32);
        }
    }
}

impl<A: Tally, B: Tally> Tally for (A, B) {
    #[inline(always)]
    fn add(&mut self, index: usize, count: i32) {
        self.0.add(index, count);
        self.1.add(index, count);
    }
}

/// Each weight's endgame value is in the high half of one number, so that one addition serves both values.
type Packed = [i64; terms::COUNT];

#[derive(Clone, Copy)]
struct Sum<'a> {
    weights: &'a Packed,
    both: i64,
}

impl Tally for Sum<'_> {
    #[inline(always)]
    fn add(&mut self, index: usize, count: i32) {
        self.both += self.weights[index] * i64::from(count);
    }
}

pub(super) struct Evaluator {
    weights: Packed,
    network: Option<Arc<Network>>,
    placed: PlacementSums,
    /// Room for each side's [`Counts`].
    entries: [Entries; 2],
}

impl Evaluator {
    pub fn new(weights: &Weights, network: Option<Arc<Network>>) -> Self {
        let weights = weights.map(|[middlegame, endgame]| i64::from(middlegame) + (i64::from(endgame) << 32));
        Self { weights, network, placed: PlacementSums::EMPTY, entries: [[(0, 0); _]; 2] }
    }

    /// The score for the side to move.
    pub fn evaluate(&mut self, board: &Board) -> i32 {
        let mover = board.side_to_move();
        let score = if let Some(hunter) = hunter(board) {
            let material = |piece: Piece| apart(self.weights[terms::MATERIAL.at(piece as usize)])[1];
            endings::hunt(board, hunter, material) * if hunter == mover { 1 } else { -1 }
        } else {
            let lead = self.lead(board);
            lead * scale(board, if lead > 0 { mover } else { !mover }) / FULL_SCALE
        };
        score.clamp(-GUESS_LIMIT / 2, GUESS_LIMIT / 2)
    }

    /// The mover's advantage, before it is scaled down in an ending that is hard to win.
    pub fn lead(&mut self, board: &Board) -> i32 {
        lead(self, board)
    }
}

/// Compiled twice, to count bits with the processor's own instructions if it has them. Only what is inlined here gains.
#[multiversion(targets("x86_64+bmi1+bmi2+lzcnt+popcnt"))]
fn lead(evaluator: &mut Evaluator, board: &Board) -> i32 {
    let Evaluator { weights, network, placed, entries: [our_entries, their_entries] } = evaluator;
    let (empty, phase) = (Sum { weights, both: 0 }, phase(board));
    let (both, correction) = if let Some(network) = network {
        let [ours, theirs] = extract(board, [(empty, Counts::new(our_entries)), (empty, Counts::new(their_entries))]);
        (
            ours.0.both - theirs.0.both,
            network::output(network, placed, board, [ours.1.listed(), theirs.1.listed()], phase),
        )
    } else {
        let [ours, theirs] = extract(board, [empty; 2]);
        (ours.both - theirs.both, 0)
    };
    let [middlegame, endgame] = apart(both);
    (middlegame * phase + endgame * (FULL_PHASE - phase)) / FULL_PHASE + correction
}

/// The middlegame and endgame values.
#[inline]
fn apart(both: i64) -> [i32; 2] {
    [both as i32, ((both + (1 << 31)) >> 32) as i32]
}

/// Tallies the side to move, and its opponent.
#[inline(always)]
pub(super) fn extract<T: Tally>(board: &Board, [mut ours, mut theirs]: [T; 2]) -> [T; 2] {
    let mover = board.side_to_move();
    ours.add(terms::TEMPO.start, 1);
    let our_reach = pieces::tally(board, mover, &mut ours);
    let their_reach = pieces::tally(board, !mover, &mut theirs);
    tally_by_reach(board, mover, &our_reach, &their_reach, &mut ours);
    tally_by_reach(board, !mover, &their_reach, &our_reach, &mut theirs);
    [ours, theirs]
}

#[inline(always)]
fn tally_by_reach(board: &Board, us: Color, reach: &Reach, against: &Reach, tally: &mut impl Tally) {
    pawns::tally(board, us, reach, against, tally);
    king::tally_shelter(board, us, tally);
    king::tally_attack(board, us, reach, against, tally);
    threats::tally(board, us, reach, against, tally);
}

#[inline]
pub(super) fn phase(board: &Board) -> i32 {
    let minors = board.pieces(Piece::Knight) | board.pieces(Piece::Bishop);
    ((minors.len() + 2 * board.pieces(Piece::Rook).len() + 4 * board.pieces(Piece::Queen).len()) as i32).min(FULL_PHASE)
}

/// Every square further up the same files, as `color` sees the board.
#[inline]
fn all_ahead(squares: BitBoard, color: Color) -> BitBoard {
    let spread = |bits: u64, by: u32| bits | if color == Color::White { bits << by } else { bits >> by };
    BitBoard([8, 16, 32].into_iter().fold(ahead(squares, color).0, spread))
}

/// In king's moves.
#[inline]
fn distance(from: Square, to: Square) -> i32 {
    (from.file() as i32 - to.file() as i32).abs().max((from.rank() as i32 - to.rank() as i32).abs())
}

/// In files, from 0 to 3.
#[inline]
fn from_edge(square: Square) -> usize {
    let file = square.file() as usize;
    file.min(7 - file)
}

#[inline]
fn shade(square: Square) -> BitBoard {
    if BitBoard::DARK_SQUARES.has(square) { BitBoard::DARK_SQUARES } else { BitBoard::LIGHT_SQUARES }
}
