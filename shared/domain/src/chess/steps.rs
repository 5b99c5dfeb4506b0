//! Single steps from a whole set of squares at once. Bit 0 is a8, and bit 63 is h1.

use owlchess::{Bitboard, Color, Piece};

pub(super) const A_FILE: Bitboard = Bitboard::from_raw(0x0101_0101_0101_0101);
const H_FILE: Bitboard = A_FILE.shl(7);

/// The squares that such a piece attacks whatever stands around it: for a sliding piece, only the nearest.
pub(super) fn attacks(color: Color, piece: Piece, from: Bitboard) -> Bitboard {
    match piece {
        Piece::Pawn => sideways(forward(color, from)),
        Piece::Knight => {
            let (west_twice, east_twice) = (west(west(from)), east(east(from)));
            let once = sideways(from);
            up_and_down(west_twice | east_twice) | once.shl(16) | once.shr(16)
        }
        Piece::Bishop => up_and_down(sideways(from)),
        Piece::Rook => up_and_down(from) | sideways(from),
        Piece::Queen | Piece::King => neighbours(from),
    }
}

pub(super) fn neighbours(from: Bitboard) -> Bitboard {
    sideways(from) | up_and_down(from | sideways(from))
}

pub(super) fn forward(color: Color, from: Bitboard) -> Bitboard {
    if color == Color::White { from.shr(8) } else { from.shl(8) }
}

fn up_and_down(from: Bitboard) -> Bitboard {
    from.shl(8) | from.shr(8)
}

fn sideways(from: Bitboard) -> Bitboard {
    west(from) | east(from)
}

fn west(from: Bitboard) -> Bitboard {
    (from & !A_FILE).shr(1)
}

fn east(from: Bitboard) -> Bitboard {
    (from & !H_FILE).shl(1)
}
