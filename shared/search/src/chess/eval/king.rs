//! A king's shelter, and the attack on the other king.

use cozy_chess::{Board, Color, Piece, get_king_moves};

use super::pieces::Reach;
use super::{Tally, terms};
use crate::chess::board::attacks;

#[inline(always)]
pub(super) fn tally_shelter(board: &Board, us: Color, tally: &mut impl Tally) {
    let king = board.king(us);
    let (rank, file) = (king.rank().relative_to(us) as usize, king.file() as usize);
    // Each side's pawns as we see them, moved down until the king's rank is the first.
    let [ours, theirs] = [us, !us].map(|color| {
        let pawns = board.colored_pieces(color, Piece::Pawn);
        (if us == Color::White { pawns } else { pawns.flip_ranks() }).0 >> (8 * rank)
    });
    let middle = file.clamp(1, 6);
    for near in middle - 1..=middle + 1 {
        let nearest = |pawns: u64| (pawns >> near & 0x0101_0101_0101_0101).trailing_zeros() as usize / 8;
        let shelter = if near == file { terms::SHELTER_AHEAD } else { terms::SHELTER_BESIDE };
        tally.add(shelter.at(nearest(ours)), 1);
        tally.add(terms::PAWN_STORM.at(nearest(theirs)), 1);
    }
    let rights = board.castle_rights(us);
    tally.add(terms::CASTLING_RIGHT.start, i32::from(rights.short.or(rights.long).is_some()));
    if !board.colored_pieces(!us, Piece::Queen).is_empty() {
        let cover = board.colors(us) | board.pieces(Piece::Pawn);
        tally.add_each(terms::KING_EXPOSURE.start, attacks(Piece::Queen, us, king, cover) - cover);
    }
}

#[inline(always)]
pub(super) fn tally_attack(board: &Board, us: Color, reach: &Reach, against: &Reach, tally: &mut impl Tally) {
    let king = board.king(!us);
    let barely_guarded = (against.by(Piece::King) | against.by(Piece::Queen)) - against.twice;
    let safe = (!against.all | (barely_guarded & reach.twice)) - board.colors(us);
    let [jumps, diagonals, lines] =
        [Piece::Knight, Piece::Bishop, Piece::Rook].map(|piece| attacks(piece, us, king, board.occupied()) & safe);
    let mut checkers = 0;
    for (piece, checks) in
        [(Piece::Knight, jumps), (Piece::Bishop, diagonals), (Piece::Rook, lines), (Piece::Queen, diagonals | lines)]
    {
        let can_check = !checks.is_disjoint(reach.by(piece));
        checkers += usize::from(can_check);
        tally.add(terms::SAFE_CHECK.at(piece as usize - 1), i32::from(can_check));
    }
    if !board.colored_pieces(us, Piece::Queen).is_empty() {
        let around = get_king_moves(king);
        let weak = (around & reach.all & barely_guarded).len() as usize;
        let pressure = reach.king_attackers + weak + 2 * checkers + (around & reach.twice).len() as usize;
        tally.add(terms::KING_ATTACKERS.at(reach.king_attackers), 1);
        tally.add(terms::KING_WEAK_SQUARES.at(weak), 1);
        tally.add(terms::KING_PRESSURE.at(pressure), 1);
    }
}
