//! Proving, without playing a move, that locked pawns leave no mate.
//!
//! Each piece gets a region: every square on which it could ever stand. A region starts as the piece's own square, and
//! grows until no move could leave it. Only pieces that can neither move nor be taken stand in the way, so a region
//! may be too large but is never too small. If the regions have no room for a mate, neither has the game.

use owlchess::{Bitboard, Board, Color, Coord, Piece};

use super::steps::{A_FILE, attacks, forward, neighbours};

const BACK_RANKS: Bitboard = Bitboard::from_raw(0xff00_0000_0000_00ff);

#[derive(Clone, Copy, PartialEq)]
struct Unit {
    color: Color,
    piece: Piece,
    home: Coord,
    region: Bitboard,
    can_be_taken: bool,
}

/// What one side's pieces mean to the other's, by their regions so far.
#[derive(Clone, Copy, Default)]
struct Side {
    /// The squares of the pieces that never move and are never taken.
    fixed: Bitboard,
    /// The squares that those pieces attack for ever.
    guarded: Bitboard,
    /// Where pawns stand now that never leave their file and are never taken. No pawn on that file gets past one.
    barriers: Bitboard,
    /// Where a piece other than the king could stand.
    targets: Bitboard,
    /// Where a piece other than the king could attack.
    attacked: Bitboard,
    /// The king's region.
    king: Bitboard,
}

pub(super) fn prevents_mate(board: &Board, winner: Color) -> bool {
    regions(board).is_some_and(|units| !has_room_for_mate(&units, winner))
}

/// Gives `None` if a pawn might promote, since it could then go anywhere.
fn regions(board: &Board) -> Option<Vec<Unit>> {
    let occupied = board.color(Color::White) | board.color(Color::Black);
    let mut units: Vec<_> = occupied.into_iter().filter_map(|home| Unit::new(board, home)).collect();
    loop {
        let (white, black) = (Side::of(&units, Color::White), Side::of(&units, Color::Black));
        let mut has_grown = false;
        for unit in &mut units {
            let grown =
                if unit.color == Color::White { unit.grown(&white, &black) } else { unit.grown(&black, &white) };
            if grown.piece == Piece::Pawn && (grown.region & BACK_RANKS).is_nonempty() {
                return None;
            }
            has_grown |= grown != *unit;
            *unit = grown;
        }
        if !has_grown {
            return Some(units);
        }
    }
}

/// Whether the loser's king could be checked where each square around it is attacked, or filled by its own piece.
fn has_room_for_mate(units: &[Unit], winner: Color) -> bool {
    let (winning, losing) = (Side::of(units, winner), Side::of(units, winner.inv()));
    let can_fill = |escapes: Bitboard| {
        let helpers = units.iter().filter(|unit| unit.color != winner && unit.piece != Piece::King);
        (escapes & !losing.targets).is_empty()
            && helpers.filter(|unit| (unit.region & escapes).is_nonempty()).count() >= escapes.len() as usize
    };
    (losing.king & winning.attacked).into_iter().map(Bitboard::from_coord).any(|mated| {
        let escapes = neighbours(mated) & !winning.attacked;
        let mut kings = (winning.king & !mated & !neighbours(mated)).into_iter().map(Bitboard::from_coord);
        kings.any(|king| can_fill(escapes & !neighbours(king)))
    })
}

impl Unit {
    fn new(board: &Board, home: Coord) -> Option<Self> {
        let (color, piece) = (board.get(home).color()?, board.get(home).piece()?);
        let mut region = Bitboard::from_coord(home);
        // En passant takes a pawn as if it stood on the square that it passed.
        if board.raw().ep_source == Some(home) {
            let takers = board.piece2(color.inv(), Piece::Pawn);
            region |= forward(color.inv(), region) & attacks(color.inv(), Piece::Pawn, takers);
        }
        Some(Self { color, piece, home, region, can_be_taken: false })
    }

    fn attacks(&self) -> Bitboard {
        attacks(self.color, self.piece, self.region)
    }

    fn keeps_its_file(&self) -> bool {
        (self.region & !A_FILE.shl(self.home.file().index())).is_empty()
    }

    /// The unit after one more step in every direction.
    fn grown(self, own: &Side, enemy: &Side) -> Self {
        let steps = match self.piece {
            Piece::King => self.attacks() & !enemy.guarded,
            Piece::Pawn => {
                let barriers = if self.keeps_its_file() { enemy.barriers } else { Bitboard::EMPTY };
                (forward(self.color, self.region) & !barriers & !enemy.fixed) | (self.attacks() & enemy.targets)
            }
            _ => self.attacks(),
        };
        let threats = enemy.attacked | (neighbours(enemy.king) & !own.guarded);
        let can_be_taken = self.can_be_taken || (self.piece != Piece::King && (self.region & threats).is_nonempty());
        Self { region: self.region | (steps & !own.fixed), can_be_taken, ..self }
    }
}

impl Side {
    fn of(units: &[Unit], color: Color) -> Self {
        let mut side = Self::default();
        for unit in units.iter().filter(|unit| unit.color == color) {
            if unit.piece == Piece::King {
                side.king = unit.region;
            } else {
                side.targets |= unit.region;
                side.attacked |= unit.attacks();
            }
            if unit.region.len() == 1 && !unit.can_be_taken {
                side.fixed |= unit.region;
                side.guarded |= unit.attacks();
            }
            if unit.piece == Piece::Pawn && unit.keeps_its_file() && !unit.can_be_taken {
                side.barriers.set(unit.home);
            }
        }
        side
    }
}
