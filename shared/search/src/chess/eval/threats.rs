//! Attacks on the opponent's pieces.

use cozy_chess::{Board, Color, Piece};

use super::pieces::Reach;
use super::{Tally, terms};
use crate::chess::board::{ahead, beside, officers};

#[inline]
pub(super) fn tally(board: &Board, us: Color, reach: &Reach, against: &Reach, tally: &mut impl Tally) {
    let (pieces, pawns) = (officers(board, !us), board.colored_pieces(!us, Piece::Pawn));
    tally.add_each(terms::PAWN_THREAT.start, pieces & reach.by(Piece::Pawn));
    let pushes = ahead(board.colored_pieces(us, Piece::Pawn), us) - board.occupied() - against.by(Piece::Pawn);
    tally.add_each(terms::PAWN_PUSH_THREAT.start, pieces & beside(ahead(pushes & (reach.all | !against.all), us)));

    let loose = (pieces | pawns) - against.by(Piece::Pawn);
    let by_rook = loose | (pieces & board.pieces(Piece::Queen));
    let by_minor = by_rook | (pieces & board.pieces(Piece::Rook));
    for (term, targets) in [
        (terms::MINOR_THREAT, by_minor & (reach.by(Piece::Knight) | reach.by(Piece::Bishop))),
        (terms::ROOK_THREAT, by_rook & reach.by(Piece::Rook)),
    ] {
        for target in targets.into_iter().filter_map(|square| board.piece_on(square)) {
            tally.add(term.at(target as usize), 1);
        }
    }
    let hanging = reach.all - against.all;
    tally.add_each(terms::HANGING.at(0), pawns & hanging);
    tally.add_each(terms::HANGING.at(1), pieces & hanging);
}
