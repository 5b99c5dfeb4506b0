//! Endings that a sum of weights misjudges: mating a bare king, and leads that seldom win.

use cozy_chess::{BitBoard, Board, Color, File, Piece, Rank, Square};

use super::{distance, shade};
use crate::chess::board::{ahead, attacks, beside, officers};
use crate::chess::exchange::worth;

/// The [`scale`] of a lead that counts in full.
pub(in crate::chess) const FULL_SCALE: i32 = 64;
/// Keeps a bare king worse off than one with something left, whatever the other terms made of that.
const HUNT_BONUS: i32 = 800;

/// The side that has the pieces to force mate on a bare king.
#[inline]
pub(in crate::chess) fn hunter(board: &Board) -> Option<Color> {
    let hunter = Color::ALL.into_iter().find(|&color| board.colors(!color).is_subset(board.pieces(Piece::King)))?;
    let has = |piece, squares| !board.pieces(piece).is_disjoint(squares);
    let minors = [
        has(Piece::Knight, BitBoard::FULL),
        has(Piece::Bishop, BitBoard::DARK_SQUARES),
        has(Piece::Bishop, BitBoard::LIGHT_SQUARES),
    ];
    let has_two_kinds = minors.into_iter().filter(|&is_there| is_there).count() > 1;
    (has(Piece::Queen, BitBoard::FULL) || has(Piece::Rook, BitBoard::FULL) || has_two_kinds).then_some(hunter)
}

/// The hunter's score: it grows as the bare king is fenced in, driven to a corner and approached.
pub(super) fn hunt(board: &Board, hunter: Color, endgame_worth: impl Fn(Piece) -> i32) -> i32 {
    let (king, prey) = (board.king(hunter), board.king(!hunter));
    let (mut material, mut fence) = (0, BitBoard::EMPTY);
    for piece in Piece::ALL {
        for square in board.colored_pieces(hunter, piece) {
            fence |= attacks(piece, hunter, square, board.colors(hunter));
            material += match piece {
                Piece::King => 0,
                Piece::Pawn => worth(piece) + 20 * square.rank().relative_to(hunter) as i32,
                _ => endgame_worth(piece),
            };
        }
    }
    let cornering = match board.pieces(Piece::Bishop).next_square() {
        // Bishop and knight mate only in a corner of the bishop's shade.
        Some(bishop) if officers(board, hunter).len() == 2 && !board.pieces(Piece::Knight).is_empty() => {
            40 * (7 - nearest(prey, BitBoard::CORNERS & shade(bishop)))
        }
        _ => 15 * (6 - nearest(prey, BitBoard::CORNERS)),
    };
    HUNT_BONUS + material + cornering - 4 * room(prey, fence) - 6 * steps(king, prey) - 6 * distance(king, prey)
}

/// How many squares a king can walk to without crossing `fence`.
fn room(king: Square, fence: BitBoard) -> i32 {
    let mut room = king.bitboard();
    loop {
        let wide = room | beside(room);
        let grown = room | ((wide | ahead(wide, Color::White) | ahead(wide, Color::Black)) - fence);
        if grown == room {
            return room.len() as i32;
        }
        room = grown;
    }
}

fn nearest(from: Square, squares: BitBoard) -> i32 {
    squares.into_iter().map(|to| steps(from, to)).min().unwrap_or(0)
}

/// Along ranks and files.
fn steps(from: Square, to: Square) -> i32 {
    (from.file() as i32 - to.file() as i32).abs() + (from.rank() as i32 - to.rank() as i32).abs()
}

/// How much of `leader`'s advantage counts, out of [`FULL_SCALE`].
#[inline]
pub(in crate::chess) fn scale(board: &Board, leader: Color) -> i32 {
    let (ours, theirs) = (officers(board, leader), officers(board, !leader));
    let (pawns, bishops) = (board.colored_pieces(leader, Piece::Pawn), board.pieces(Piece::Bishop));
    if pawns.is_empty() {
        let total = |pieces: BitBoard| pieces.into_iter().filter_map(|at| board.piece_on(at)).map(worth).sum::<i32>();
        let has_only_knights = ours.is_subset(board.pieces(Piece::Knight)) && ours.len() <= 2;
        return match total(ours) {
            own if own < worth(Piece::Rook) || has_only_knights => 1,
            own if own - total(theirs) <= worth(Piece::Bishop) => 12,
            _ => FULL_SCALE,
        };
    }
    if ours.is_subset(bishops) {
        if holds_the_corner(board, leader) {
            return 2;
        }
        let are_opposite = [BitBoard::DARK_SQUARES, BitBoard::LIGHT_SQUARES]
            .iter()
            .any(|&side| ours.is_subset(side) && theirs.is_disjoint(side));
        if theirs.is_subset(bishops) && ours.len() == 1 && theirs.len() == 1 && are_opposite {
            return 20 + 4 * pawns.len() as i32;
        }
    }
    (46 + 6 * pawns.len() as i32).min(FULL_SCALE)
}

/// Whether the other king stops pawns on an edge file, at a corner from which none of `leader`'s bishops can drive it.
fn holds_the_corner(board: &Board, leader: Color) -> bool {
    [File::A, File::H].into_iter().any(|file| {
        let corner = Square::new(file, Rank::Eighth.relative_to(leader));
        board.colored_pieces(leader, Piece::Pawn).is_subset(file.bitboard())
            && board.colored_pieces(leader, Piece::Bishop).is_disjoint(shade(corner))
            && distance(board.king(!leader), corner) <= 1
    })
}
