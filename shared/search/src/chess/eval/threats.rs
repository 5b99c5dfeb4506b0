//! Attacks on the opponent's pieces.

use cozy_chess::{Board, Color, Piece};

use super::pieces::Reach;
use super::{Tally, terms};
use crate::chess::board::{ahead, attacks, beside, officers};

#[inline(always)]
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
    tally.add_each(terms::KING_THREAT.start, (pieces | pawns) & hanging & reach.by(Piece::King));

    let contested = reach.all - against.by(Piece::Pawn) - (against.twice - reach.twice);
    tally.add_each(terms::CONTESTED_SQUARE.start, contested & against.all);
    for queen in board.colored_pieces(!us, Piece::Queen) {
        for piece in [Piece::Knight, Piece::Bishop, Piece::Rook] {
            // A piece that attacks along the queen's own lines needs a guard.
            let safe = if piece == Piece::Knight { contested } else { contested & reach.twice } - board.colors(us);
            let posts = attacks(piece, us, queen, board.occupied()) & reach.by(piece) & safe;
            tally.add_each(terms::QUEEN_CHASE.at(piece as usize - 1), posts);
        }
    }
}
