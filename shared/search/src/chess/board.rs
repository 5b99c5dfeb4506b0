//! The search's board: made from the referee's, and asked a few things that `cozy-chess` does not answer.

use cozy_chess::{
    BitBoard, Board, BoardBuilder, CastleRights, Color, File, Move, Piece, Rank, Square, get_bishop_moves,
    get_king_moves, get_knight_moves, get_pawn_attacks, get_rook_moves,
};
use owlchess::{CastlingSide, Coord, RawBoard};

/// The half-move clock at which the search sees a draw.
pub(super) const DRAWN_CLOCK: u8 = 100;

/// Once a fifty-move draw has gone unclaimed, the clock is set back so that it runs out with the 75-move rule.
pub(super) fn convert(raw: &RawBoard) -> Option<Board> {
    let mut builder = BoardBuilder::empty();
    for coord in Coord::iter() {
        let cell = raw.get(coord);
        *builder.square_mut(square(coord)) = cell.piece().map(piece).zip(cell.color().map(color));
    }
    for side in [owlchess::Color::White, owlchess::Color::Black] {
        *builder.castle_rights_mut(color(side)) = CastleRights {
            short: raw.castling.has(side, CastlingSide::King).then_some(File::H),
            long: raw.castling.has(side, CastlingSide::Queen).then_some(File::A),
        };
    }
    let limit = u16::from(DRAWN_CLOCK);
    let clock = if raw.move_counter > limit { raw.move_counter - limit / 2 } else { raw.move_counter };
    builder.halfmove_clock = clock.min(limit) as u8;
    builder.side_to_move = color(raw.side);
    builder.en_passant = raw.ep_dest().map(square);
    if let Ok(board) = builder.build() {
        return Some(board);
    }
    // cozy-chess refuses an en-passant square beside a check that the double push cannot have given. Only a set-up
    // position has one, and the moves from there come from the referee.
    builder.en_passant = None;
    builder.build().ok()
}

fn square(coord: Coord) -> Square {
    Square::index(coord.index()).flip_rank()
}

fn color(color: owlchess::Color) -> Color {
    if color == owlchess::Color::White { Color::White } else { Color::Black }
}

fn piece(piece: owlchess::Piece) -> Piece {
    match piece {
        owlchess::Piece::Pawn => Piece::Pawn,
        owlchess::Piece::Knight => Piece::Knight,
        owlchess::Piece::Bishop => Piece::Bishop,
        owlchess::Piece::Rook => Piece::Rook,
        owlchess::Piece::Queen => Piece::Queen,
        owlchess::Piece::King => Piece::King,
    }
}

/// A hash that leaves out an en-passant square which no pawn attacks, so that equal positions share it.
#[inline]
pub(super) fn key(board: &Board) -> u64 {
    let us = board.side_to_move();
    let is_attacked = |target| !get_pawn_attacks(target, !us).is_disjoint(board.colored_pieces(us, Piece::Pawn));
    if en_passant_square(board).is_some_and(is_attacked) { board.hash() } else { board.hash_without_ep() }
}

#[inline]
pub(super) fn en_passant_square(board: &Board) -> Option<Square> {
    board.en_passant().map(|file| Square::new(file, Rank::Sixth.relative_to(board.side_to_move())))
}

#[inline]
pub(super) fn after(board: &Board, mv: Move) -> Board {
    let mut next = board.clone();
    next.play_unchecked(mv);
    next
}

/// The piece that a move takes. cozy-chess writes castling as the king taking its own rook, which is no capture.
#[inline]
pub(super) fn victim(board: &Board, mv: Move) -> Option<Piece> {
    if board.colors(!board.side_to_move()).has(mv.to) {
        board.piece_on(mv.to)
    } else {
        (en_passant_square(board) == Some(mv.to) && board.pieces(Piece::Pawn).has(mv.from)).then_some(Piece::Pawn)
    }
}

#[inline]
pub(super) fn is_in_check(board: &Board) -> bool {
    !board.checkers().is_empty()
}

#[inline]
pub(super) fn has_moves(board: &Board) -> bool {
    board.generate_moves(|_| true)
}

#[inline]
pub(super) fn is_mated(board: &Board) -> bool {
    is_in_check(board) && !has_moves(board)
}

/// A side's pieces other than its king and pawns.
#[inline]
pub(super) fn officers(board: &Board, color: Color) -> BitBoard {
    board.colors(color) - board.pieces(Piece::Pawn) - board.pieces(Piece::King)
}

/// Whether neither side has the material to mate.
#[inline]
pub(super) fn is_dead(board: &Board) -> bool {
    let (others, bishops) = (board.occupied() - board.pieces(Piece::King), board.pieces(Piece::Bishop));
    others.is_subset(bishops & BitBoard::DARK_SQUARES)
        || others.is_subset(bishops & BitBoard::LIGHT_SQUARES)
        || (others == board.pieces(Piece::Knight) && others.len() == 1)
}

#[inline(always)]
pub(super) fn attacks(piece: Piece, color: Color, from: Square, occupied: BitBoard) -> BitBoard {
    match piece {
        Piece::Pawn => get_pawn_attacks(from, color),
        Piece::Knight => get_knight_moves(from),
        Piece::Bishop => get_bishop_moves(from, occupied),
        Piece::Rook => get_rook_moves(from, occupied),
        Piece::Queen => get_bishop_moves(from, occupied) | get_rook_moves(from, occupied),
        Piece::King => get_king_moves(from),
    }
}

/// The squares one rank further from `color`'s side.
#[inline]
pub(super) fn ahead(squares: BitBoard, color: Color) -> BitBoard {
    BitBoard(if color == Color::White { squares.0 << 8 } else { squares.0 >> 8 })
}

/// The squares one file to the left and to the right.
#[inline]
pub(super) fn beside(squares: BitBoard) -> BitBoard {
    BitBoard((squares - File::A.bitboard()).0 >> 1 | (squares - File::H.bitboard()).0 << 1)
}

#[inline]
pub(super) fn pawn_attacks(board: &Board, color: Color) -> BitBoard {
    beside(ahead(board.colored_pieces(color, Piece::Pawn), color))
}

/// A move as the table keeps it.
#[inline]
pub(super) fn pack(mv: Move) -> u16 {
    mv.from as u16 | (mv.to as u16) << 6 | mv.promotion.map_or(0, |piece| piece as u16) << 12
}

/// The reverse of [`pack`], if that is a legal move here.
#[inline]
pub(super) fn unpack(board: &Board, packed: u16) -> Option<Move> {
    let packed = usize::from(packed);
    let promotion = Piece::try_index(packed >> 12).filter(|&piece| piece != Piece::Pawn);
    let mv = Move { from: Square::index(packed & 63), to: Square::index(packed >> 6 & 63), promotion };
    (packed != 0 && board.is_legal(mv)).then_some(mv)
}
