//! The evaluation: a sum of weights, each with a middlegame and an endgame value that are blended by the material left.
//!
//! Play and tuning share [`extract`], and differ only in their [`Tally`].

mod endings;
mod king;
mod pawns;
mod pieces;
pub mod terms;
mod threats;
#[rustfmt::skip]
mod weights;

use cozy_chess::{BitBoard, Board, Color, Piece, Square};
pub(super) use endings::{FULL_SCALE, hunter, scale};
pub(super) use weights::WEIGHTS;

use super::board::ahead;
use crate::score::GUESS_LIMIT;

/// The middlegame and endgame value of everything in [`terms`], in hundredths of a pawn.
pub type Weights = [[i16; 2]; terms::COUNT];

/// The phase of the starting position. It falls to 0 as the pieces leave.
pub(super) const FULL_PHASE: i32 = 24;

/// Told how often each weight applies to one side.
pub(super) trait Tally: Clone {
    fn add(&mut self, index: usize, count: i32);

    #[inline(always)]
    fn add_each(&mut self, index: usize, squares: BitBoard) {
        // Most sets are empty, and a plain x86-64 or WebAssembly build may have to count bits the slow way.
        if !squares.is_empty() {
            self.add(index, squares.len() as i32);
        }
    }
}

/// Keeps each weight's endgame value in the high half of one number, so that one addition serves both values.
pub(super) struct Evaluator([i64; terms::COUNT]);

#[derive(Clone)]
struct Sum<'a> {
    evaluator: &'a Evaluator,
    both: i64,
}

impl Tally for Sum<'_> {
    #[inline(always)]
    fn add(&mut self, index: usize, count: i32) {
        self.both += self.evaluator.0[index] * i64::from(count);
    }
}

impl Evaluator {
    pub fn new(weights: &Weights) -> Self {
        Self(weights.map(|[middlegame, endgame]| i64::from(middlegame) + (i64::from(endgame) << 32)))
    }

    /// The score for the side to move.
    pub fn evaluate(&self, board: &Board) -> i32 {
        let mover = board.side_to_move();
        let score = if let Some(hunter) = hunter(board) {
            let material = |piece: Piece| apart(self.0[terms::MATERIAL.at(piece as usize)])[1];
            endings::hunt(board, hunter, material) * if hunter == mover { 1 } else { -1 }
        } else {
            let [ours, theirs] = extract(board, Sum { evaluator: self, both: 0 });
            let ([middlegame, endgame], phase) = (apart(ours.both - theirs.both), phase(board));
            let blend = (middlegame * phase + endgame * (FULL_PHASE - phase)) / FULL_PHASE;
            blend * scale(board, if blend > 0 { mover } else { !mover }) / FULL_SCALE
        };
        score.clamp(-GUESS_LIMIT / 2, GUESS_LIMIT / 2)
    }
}

/// The middlegame and endgame values.
#[inline]
fn apart(both: i64) -> [i32; 2] {
    [both as i32, ((both + (1 << 31)) >> 32) as i32]
}

/// Tallies the side to move, and its opponent.
#[inline]
pub(super) fn extract<T: Tally>(board: &Board, empty: T) -> [T; 2] {
    let mover = board.side_to_move();
    let (mut ours, mut theirs) = (empty.clone(), empty);
    ours.add(terms::TEMPO.start, 1);
    let our_reach = pieces::tally(board, mover, &mut ours);
    let their_reach = pieces::tally(board, !mover, &mut theirs);
    for (us, reach, against, tally) in
        [(mover, &our_reach, &their_reach, &mut ours), (!mover, &their_reach, &our_reach, &mut theirs)]
    {
        pawns::tally(board, us, reach, against, tally);
        king::tally_shelter(board, us, tally);
        king::tally_attack(board, us, reach, against, tally);
        threats::tally(board, us, reach, against, tally);
    }
    [ours, theirs]
}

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
