//! Pawn structure and passed pawns.

use cozy_chess::{Board, Color, Piece, Rank, Square};

use super::pieces::Reach;
use super::{Tally, all_ahead, distance, from_edge, terms};
use crate::chess::board::{ahead, beside, officers};

#[inline(always)]
pub(super) fn tally(board: &Board, us: Color, reach: &Reach, against: &Reach, tally: &mut impl Tally) {
    let ours = board.colored_pieces(us, Piece::Pawn);
    let opposed = all_ahead(board.colored_pieces(!us, Piece::Pawn), !us);
    let (in_front, behind) = (all_ahead(ours, us), all_ahead(ours, !us));
    tally.add_each(terms::ISOLATED_PAWN.start, ours - beside(ours | in_front | behind));
    tally.add_each(terms::DOUBLED_PAWN.start, ours & behind);
    tally.add_each(terms::EXPOSED_PAWN.start, ours - beside(ours | in_front) - opposed);
    for pawn in ours & reach.by(Piece::Pawn) {
        tally.add(terms::GUARDED_PAWN.at(advance(pawn, us)), 1);
    }
    for pawn in ours & beside(ours) {
        tally.add(terms::PAWN_ABREAST.at(advance(pawn, us)), 1);
    }
    for pawn in ours - opposed - beside(opposed) - behind {
        tally_passer(board, us, pawn, against, tally);
        let is_linked = (reach.by(Piece::Pawn) | beside(ours)).has(pawn);
        tally.add(terms::LINKED_PASSER.at(advance(pawn, us)), i32::from(is_linked));
    }
}

#[inline(always)]
fn tally_passer(board: &Board, us: Color, pawn: Square, against: &Reach, tally: &mut impl Tally) {
    let Some(next) = ahead(pawn.bitboard(), us).next_square() else { return };
    let (advance, way) = (advance(pawn, us), all_ahead(pawn.bitboard(), us));
    tally.add(terms::PASSER.at(advance), 1);
    if board.occupied().has(next) {
        tally.add(terms::BLOCKED_PASSER.at(advance), 1);
    } else if way.is_disjoint(against.all | board.colors(!us)) {
        tally.add(terms::FREE_PASSER.at(advance), 1);
    } else if !against.all.has(next) {
        tally.add(terms::MOBILE_PASSER.at(advance), 1);
    }
    tally.add(terms::OUTSIDE_PASSER.start, 3 - from_edge(pawn) as i32);
    tally.add(terms::PASSER_OWN_KING.at(advance), 4 - distance(board.king(us), next));
    tally.add(terms::PASSER_OTHER_KING.at(advance), distance(board.king(!us), next) - 4);

    if officers(board, !us).is_empty() && way.is_disjoint(board.occupied()) {
        let goal = Square::new(pawn.file(), Rank::Eighth.relative_to(us));
        let chase = distance(board.king(!us), goal) - i32::from(board.side_to_move() != us);
        tally.add(terms::RUNAWAY_PASSER.start, i32::from(distance(pawn, goal).min(5) < chase));
    }
}

/// From 0 on a pawn's first square to 5 just before it promotes.
#[inline]
fn advance(pawn: Square, us: Color) -> usize {
    (pawn.rank().relative_to(us) as usize).saturating_sub(1)
}
