//! Material, placement and mobility, and the map of attacks that the other terms read.

use cozy_chess::{BitBoard, Board, Color, Piece, Rank, Square, get_king_moves};

use super::terms::{self, Term};
use super::{Tally, all_ahead, distance, from_edge, shade};
use crate::chess::board::{ahead, attacks, beside, pawn_attacks};

/// The squares around a king, and one rank more towards the opponent.
#[inline]
fn king_zone(board: &Board, color: Color) -> BitBoard {
    let around = get_king_moves(board.king(color));
    around | ahead(around, color)
}

/// The squares that one side attacks.
pub(super) struct Reach {
    by_piece: [BitBoard; Piece::NUM],
    pub all: BitBoard,
    pub twice: BitBoard,
    /// How many pieces attack squares around the other king.
    pub king_attackers: usize,
}

impl Reach {
    #[inline]
    pub fn by(&self, piece: Piece) -> BitBoard {
        self.by_piece[piece as usize]
    }

    #[inline]
    fn extend(&mut self, piece: Piece, squares: BitBoard) {
        self.by_piece[piece as usize] |= squares;
        self.twice |= self.all & squares;
        self.all |= squares;
    }
}

#[inline(always)]
pub(super) fn tally(board: &Board, us: Color, tally: &mut impl Tally) -> Reach {
    let none = BitBoard::EMPTY;
    let mut reach = Reach { by_piece: [none; Piece::NUM], all: none, twice: none, king_attackers: 0 };
    for pawn in board.colored_pieces(us, Piece::Pawn) {
        tally.add(terms::MATERIAL.at(Piece::Pawn as usize), 1);
        tally.add(placement(terms::PAWN_SQUARE, us, pawn), 1);
        tally.add(placement(terms::KING_WING_PAWN_SQUARE, us, pawn), i32::from(wing(pawn) == wing(board.king(us))));
    }
    reach.extend(Piece::Pawn, pawn_attacks(board, us));
    tally.add(placement(terms::KING_SQUARE, us, board.king(us)), 1);
    reach.extend(Piece::King, get_king_moves(board.king(us)));

    tally_kind(board, us, (Piece::Knight, terms::KNIGHT_SQUARE, terms::KNIGHT_MOBILITY), &mut reach, tally);
    tally_kind(board, us, (Piece::Bishop, terms::BISHOP_SQUARE, terms::BISHOP_MOBILITY), &mut reach, tally);
    tally_kind(board, us, (Piece::Rook, terms::ROOK_SQUARE, terms::ROOK_MOBILITY), &mut reach, tally);
    tally_kind(board, us, (Piece::Queen, terms::QUEEN_SQUARE, terms::QUEEN_MOBILITY), &mut reach, tally);
    tally_posts(board, us, tally);
    reach
}

#[inline(always)]
fn tally_kind(board: &Board, us: Color, kind: (Piece, Term, Term), reach: &mut Reach, tally: &mut impl Tally) {
    let (piece, squares, mobility) = kind;
    let own = |piece| board.colored_pieces(us, piece);
    let stuck_pawns = own(Piece::Pawn) & ahead(board.occupied(), !us);
    let useful = !(pawn_attacks(board, !us) | stuck_pawns | own(Piece::King));
    // A piece acts through another of its side that moves along the same line.
    let obstacles = match piece {
        Piece::Bishop => board.occupied() - own(Piece::Queen),
        Piece::Rook => board.occupied() - own(Piece::Queen) - own(Piece::Rook),
        _ => board.occupied(),
    };
    let (zone, officer) = (king_zone(board, !us), piece as usize - 1);
    let (our_king, their_king, pawns) = (board.king(us), board.king(!us), board.pieces(Piece::Pawn).len() as i32);
    // Each term is tallied once for the kind, since the network pays for every entry.
    let (mut zone_attacks, mut from_our_king, mut from_their_king) = (0, 0, 0);
    for square in own(piece) {
        let attacked = attacks(piece, us, square, obstacles);
        reach.extend(piece, attacked);
        reach.king_attackers += usize::from(!attacked.is_disjoint(zone));
        tally.add(placement(squares, us, square), 1);
        tally.add(mobility.at((attacked & useful).len() as usize), 1);
        zone_attacks += (attacked & zone).len() as i32;
        from_our_king += distance(square, our_king) - 3;
        from_their_king += distance(square, their_king) - 5;
    }
    let count = own(piece).len() as i32;
    tally.add(terms::MATERIAL.at(piece as usize), count);
    tally.add(terms::KING_ZONE_ATTACK.at(officer), zone_attacks);
    tally.add(terms::OWN_KING_DISTANCE.at(officer), from_our_king);
    tally.add(terms::OTHER_KING_DISTANCE.at(officer), from_their_king);
    tally.add(terms::PIECE_AMONG_PAWNS.at(officer), count * (pawns - 10));
}

/// How the pieces stand in relation to the pawns.
#[inline(always)]
fn tally_posts(board: &Board, us: Color, tally: &mut impl Tally) {
    let own = |piece| board.colored_pieces(us, piece);
    let (pawns, knights, bishops) = (board.pieces(Piece::Pawn), own(Piece::Knight), own(Piece::Bishop));
    let outposts = (pawn_attacks(board, us) & all_ahead(Rank::Third.relative_to(us).bitboard(), us))
        - beside(all_ahead(board.colored_pieces(!us, Piece::Pawn), !us));
    tally.add_each(terms::OUTPOST.at(0), knights & outposts);
    tally.add_each(terms::OUTPOST.at(1), bishops & outposts);
    tally.add_each(terms::MINOR_BEHIND_PAWN.start, (knights | bishops) & ahead(pawns, !us));
    if !bishops.is_disjoint(BitBoard::DARK_SQUARES) && !bishops.is_disjoint(BitBoard::LIGHT_SQUARES) {
        tally.add(terms::BISHOP_PAIR.start, 1);
    }
    for bishop in bishops {
        tally.add_each(terms::PAWN_ON_BISHOP_SHADE.start, own(Piece::Pawn) & shade(bishop));
    }
    for rook in own(Piece::Rook) {
        let file = rook.file().bitboard();
        if file.is_disjoint(own(Piece::Pawn)) {
            tally.add(terms::ROOK_FILE.at(usize::from(!file.is_disjoint(pawns))), 1);
        }
    }
}

#[inline(always)]
fn placement(term: Term, us: Color, square: Square) -> usize {
    term.at(4 * square.rank().relative_to(us) as usize + from_edge(square))
}

#[inline]
fn wing(square: Square) -> usize {
    square.file() as usize / 4
}
