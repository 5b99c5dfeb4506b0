//! What searches have learnt so far: which moves tend to refute, and where the evaluation tends to err.

use cozy_chess::{Board, Color, Piece, Square};
use fastrand::Rng;

use super::candidate::Candidate;

/// Every merit stays within this.
const MOST_MERIT: i32 = 8192;
/// A piece of one colour on one square.
const ARRIVALS: usize = Color::NUM * Piece::NUM * Square::NUM;
const STRUCTURE_BITS: u32 = 12;
/// The pawns, and each side's other pieces.
const STRUCTURES: usize = 3;
/// Corrections are kept in this many parts of a point.
const CORRECTION_GRAIN: i32 = 192;

/// The two moves that led to a position, latest first.
pub(super) type Context = [Option<Candidate>; 2];

pub(crate) struct History {
    /// By colour and both squares.
    quiet: Vec<i16>,
    /// By an earlier move's arrival, and this one's.
    continuation: Vec<i16>,
    /// By arrival and victim.
    noisy: Vec<i16>,
    /// By structure and side to move.
    corrections: Vec<i16>,
}

impl Default for History {
    fn default() -> Self {
        Self {
            quiet: vec![0; Color::NUM * Square::NUM * Square::NUM],
            continuation: vec![0; ARRIVALS * ARRIVALS],
            noisy: vec![0; ARRIVALS * Piece::NUM],
            corrections: vec![0; (STRUCTURES * Color::NUM) << STRUCTURE_BITS],
        }
    }
}

impl History {
    /// Begins a search. A trace of noise in the order of quiet moves makes each seed's its own, and costs no strength.
    pub(super) fn fade(&mut self, rng: &mut Rng) {
        for merit in &mut self.quiet {
            *merit = *merit / 2 + i16::from(rng.u8(..64));
        }
    }

    #[inline]
    pub(super) fn quiet_merit(&self, mv: &Candidate, context: &Context) -> i32 {
        let following = context.iter().flatten().map(|earlier| self.continuation[continuation_index(earlier, mv)]);
        i32::from(self.quiet[quiet_index(mv)]) + following.map(i32::from).sum::<i32>()
    }

    #[inline]
    pub(super) fn noisy_merit(&self, mv: &Candidate) -> i32 {
        i32::from(self.noisy[noisy_index(mv)])
    }

    /// Credits a move that refuted a position, or with a negative `bonus` blames one that was tried before it.
    pub(super) fn reward(&mut self, mv: &Candidate, context: &Context, bonus: i32) {
        if !mv.is_quiet() {
            return nudge(&mut self.noisy[noisy_index(mv)], bonus);
        }
        nudge(&mut self.quiet[quiet_index(mv)], bonus);
        for earlier in context.iter().flatten() {
            nudge(&mut self.continuation[continuation_index(earlier, mv)], bonus);
        }
    }

    #[inline]
    pub(super) fn correction(&self, board: &Board) -> i32 {
        structure_indices(board).map(|index| i32::from(self.corrections[index])).iter().sum::<i32>() / CORRECTION_GRAIN
    }

    /// Notes that a search to `depth` scored a position `error` above its corrected evaluation.
    pub(super) fn correct(&mut self, board: &Board, depth: i32, error: i32) {
        for index in structure_indices(board) {
            nudge(&mut self.corrections[index], (error * depth).clamp(-MOST_MERIT / 4, MOST_MERIT / 4));
        }
    }
}

/// Moves a merit by less the nearer it is to its limit, so that old lessons fade.
fn nudge(merit: &mut i16, bonus: i32) {
    *merit += (bonus - i32::from(*merit) * bonus.abs() / MOST_MERIT) as i16;
}

#[inline]
fn arrival(mv: &Candidate) -> usize {
    (mv.color as usize * Piece::NUM + mv.piece as usize) * Square::NUM + mv.mv.to as usize
}

#[inline]
fn quiet_index(mv: &Candidate) -> usize {
    (mv.color as usize * Square::NUM + mv.mv.from as usize) * Square::NUM + mv.mv.to as usize
}

#[inline]
fn continuation_index(earlier: &Candidate, mv: &Candidate) -> usize {
    arrival(earlier) * ARRIVALS + arrival(mv)
}

#[inline]
fn noisy_index(mv: &Candidate) -> usize {
    arrival(mv) * Piece::NUM + mv.victim.unwrap_or(Piece::King) as usize
}

#[inline]
fn structure_indices(board: &Board) -> [usize; STRUCTURES] {
    const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;
    let (pawns, heavy) = (board.pieces(Piece::Pawn), board.pieces(Piece::Rook) | board.pieces(Piece::King));
    let [white, black] = Color::ALL.map(|color| board.colors(color));
    let structures = [(white & pawns, black & pawns), (white - pawns, white & heavy), (black - pawns, black & heavy)];
    std::array::from_fn(|kind| {
        let (one, other) = structures[kind];
        let hash = (one.0.wrapping_mul(MIXER).rotate_left(29) ^ other.0).wrapping_mul(MIXER);
        (kind << STRUCTURE_BITS | (hash >> (64 - STRUCTURE_BITS)) as usize) * Color::NUM + board.side_to_move() as usize
    })
}
