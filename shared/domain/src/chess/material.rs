//! What the pieces on the board allow, wherever they stand.

use owlchess::{Bitboard, Board, Color, Piece};

const LIGHT_SQUARES: Bitboard = Bitboard::from_raw(0xaa55_aa55_aa55_aa55);

/// Whether `color` has the material to mate by any series of legal moves, with the opponent's help.
pub(super) fn can_mate(board: &Board, color: Color) -> bool {
    let own = |piece| board.piece2(color, piece);
    let theirs = |piece| board.piece2(color.inv(), piece);
    if (own(Piece::Pawn) | own(Piece::Rook) | own(Piece::Queen)).is_nonempty() {
        return true;
    }
    if own(Piece::Knight).is_nonempty() {
        // A lone knight needs an enemy piece to hem the king in, and a queen there could always take the knight.
        let blockers = board.color(color.inv()) ^ theirs(Piece::King) ^ theirs(Piece::Queen);
        return (own(Piece::Knight) | own(Piece::Bishop)).len() > 1 || blockers.is_nonempty();
    }
    // Bishops of one shade need a blocker on the other shade that cannot step into the check.
    let bishops = own(Piece::Bishop) | theirs(Piece::Bishop);
    let on_both_shades = (bishops & LIGHT_SQUARES).is_nonempty() && (bishops & !LIGHT_SQUARES).is_nonempty();
    own(Piece::Bishop).is_nonempty() && (on_both_shades || (theirs(Piece::Pawn) | theirs(Piece::Knight)).is_nonempty())
}

/// Whether `color` has lost a pawn for every piece beyond the set it started with.
pub(super) fn is_reachable(board: &Board, color: Color) -> bool {
    let count = |piece| board.piece2(color, piece).len();
    let starting_set = [(Piece::Queen, 1), (Piece::Rook, 2), (Piece::Bishop, 2), (Piece::Knight, 2)];
    let promoted: u32 = starting_set.into_iter().map(|(piece, start)| count(piece).saturating_sub(start)).sum();
    count(Piece::Pawn) + promoted <= 8
}
