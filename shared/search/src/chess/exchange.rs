//! What a move wins or loses once both sides have made every capture on its square that pays.

use cozy_chess::{BitBoard, Board, Color, Move, Piece, Square};

use super::board::{attacks, victim};

/// A rough worth for ordering and pruning. Knight and bishop are level, so that their trade is never a loss.
#[inline]
pub(super) fn worth(piece: Piece) -> i32 {
    [100, 325, 325, 500, 950, 20_000][piece as usize]
}

/// What a move wins before any reply.
#[inline]
pub(super) fn spoils(board: &Board, mv: Move) -> i32 {
    victim(board, mv).map_or(0, worth) + mv.promotion.map_or(0, |piece| worth(piece) - worth(Piece::Pawn))
}

/// Whether [`gain`] reaches `least`, which the first capture often settles.
#[inline]
pub(super) fn gains_at_least(board: &Board, mv: Move, least: i32) -> bool {
    let spoils = spoils(board, mv);
    spoils >= least && (spoils - stake(board, mv) >= least || gain(board, mv) >= least)
}

/// Pins are not seen.
pub(super) fn gain(board: &Board, mv: Move) -> i32 {
    let occupied = board.occupied() - mv.from.bitboard() - mv.to.bitboard();
    spoils(board, mv) - recapture(board, mv.to, stake(board, mv), !board.side_to_move(), occupied)
}

/// The worth of the piece that a move offers. A king's legal move offers nothing.
#[inline]
fn stake(board: &Board, mv: Move) -> i32 {
    mv.promotion.or_else(|| board.piece_on(mv.from)).filter(|&piece| piece != Piece::King).map_or(0, worth)
}

/// What `color` gains by taking `prize` with its least piece, or 0 if it does better not to.
fn recapture(board: &Board, square: Square, prize: i32, color: Color, occupied: BitBoard) -> i32 {
    for piece in Piece::ALL {
        let candidates = board.colored_pieces(color, piece) & occupied;
        if !candidates.is_empty()
            && let Some(from) = (candidates & attacks(piece, !color, square, occupied)).next_square()
        {
            return (prize - recapture(board, square, worth(piece), !color, occupied - from.bitboard())).max(0);
        }
    }
    0
}
