//! What the evaluation counts. Each term is a run of weights, and ranks are counted from its owner's side.

/// How the weights of a term relate, which tells the tuner which of them should be alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// So many unrelated weights.
    List(usize),
    /// So many steps along a scale.
    Curve(usize),
    /// Eight ranks of four files, from the edge to the centre.
    HalfBoard,
}

/// A run of weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Term {
    /// The name of its constant.
    pub name: &'static str,
    /// The index of its first weight.
    pub start: usize,
    /// How its weights relate.
    pub shape: Shape,
}

impl Term {
    /// How many weights it has.
    pub const fn size(self) -> usize {
        match self.shape {
            Shape::List(size) | Shape::Curve(size) => size,
            Shape::HalfBoard => 32,
        }
    }

    /// The index of one of its weights. The last one stands for all beyond it.
    #[inline(always)]
    pub(super) fn at(self, offset: usize) -> usize {
        self.start + offset.min(self.size() - 1)
    }
}

macro_rules! terms {
    ($(#[doc = $doc:literal] $name:ident: $shape:expr,)*) => {
        /// Every term, in the order of the weights.
        pub const ALL: &[Term] = &[$($name),*];
        terms!(@from 0; $(#[doc = $doc] $name: $shape,)*);
    };
    (@from $start:expr; #[doc = $doc:literal] $name:ident: $shape:expr, $($rest:tt)*) => {
        #[doc = $doc]
        pub const $name: Term = Term { name: stringify!($name), start: $start, shape: $shape };
        terms!(@from $name.start + $name.size(); $($rest)*);
    };
    (@from $start:expr;) => {
        /// How many weights there are.
        pub const COUNT: usize = $start;
    };
}

use Shape::{Curve, HalfBoard, List};

terms! {
    /// A pawn, knight, bishop, rook or queen.
    MATERIAL: List(5),
    /// Having the move.
    TEMPO: List(1),
    /// Where a pawn stands.
    PAWN_SQUARE: HalfBoard,
    /// Where a pawn stands, if that is on its king's half of the board.
    KING_WING_PAWN_SQUARE: HalfBoard,
    /// Where a knight stands.
    KNIGHT_SQUARE: HalfBoard,
    /// Where a bishop stands.
    BISHOP_SQUARE: HalfBoard,
    /// Where a rook stands.
    ROOK_SQUARE: HalfBoard,
    /// Where a queen stands.
    QUEEN_SQUARE: HalfBoard,
    /// Where the king stands.
    KING_SQUARE: HalfBoard,
    /// A knight, by the useful squares that it reaches.
    KNIGHT_MOBILITY: Curve(9),
    /// A bishop, by the useful squares that it reaches.
    BISHOP_MOBILITY: Curve(13),
    /// A rook, by the useful squares that it reaches.
    ROOK_MOBILITY: Curve(14),
    /// A queen, by the useful squares that it reaches.
    QUEEN_MOBILITY: Curve(22),
    /// Two bishops.
    BISHOP_PAIR: List(1),
    /// Each own pawn on a bishop's shade.
    PAWN_ON_BISHOP_SHADE: List(1),
    /// A knight or a bishop that a pawn guards and no pawn can drive off.
    OUTPOST: List(2),
    /// A knight or bishop just behind a pawn.
    MINOR_BEHIND_PAWN: List(1),
    /// Each step by which a knight, bishop, rook or queen is further from its king than three.
    OWN_KING_DISTANCE: List(4),
    /// Each step by which one is further from the other king than five.
    OTHER_KING_DISTANCE: List(4),
    /// A knight, bishop, rook or queen, for each pawn on the board beyond ten.
    PIECE_AMONG_PAWNS: List(4),
    /// A rook on a file with no pawns, or with only the opponent's.
    ROOK_FILE: List(2),
    /// A pawn with no other on the files beside it.
    ISOLATED_PAWN: List(1),
    /// A pawn with another ahead of it.
    DOUBLED_PAWN: List(1),
    /// A pawn that no other can guard, on a file where the opponent has none ahead of it.
    EXPOSED_PAWN: List(1),
    /// A pawn that another guards, by rank from the second.
    GUARDED_PAWN: Curve(6),
    /// A pawn beside another, by rank from the second.
    PAWN_ABREAST: Curve(6),
    /// A passed pawn, by rank from the second.
    PASSER: Curve(6),
    /// A passed pawn with a piece just ahead, by rank from the second.
    BLOCKED_PASSER: Curve(6),
    /// A passed pawn whose way the opponent neither holds nor attacks, by rank from the second.
    FREE_PASSER: Curve(6),
    /// A passed pawn that can safely take one step, though its way is not free, by rank from the second.
    MOBILE_PASSER: Curve(6),
    /// A passed pawn that another pawn guards or stands beside, by rank from the second.
    LINKED_PASSER: Curve(6),
    /// A passed pawn, for each file by which it is nearer the edge.
    OUTSIDE_PASSER: List(1),
    /// Each step by which its own king is nearer a passed pawn than four, by rank from the second.
    PASSER_OWN_KING: List(6),
    /// Each step by which the other king is further from a passed pawn than four, by rank from the second.
    PASSER_OTHER_KING: List(6),
    /// A passed pawn that a king with only pawns cannot catch.
    RUNAWAY_PASSER: List(1),
    /// The nearest own pawn on the king's file, by ranks ahead of the king. The last is for none.
    SHELTER_AHEAD: List(5),
    /// The nearest own pawn on a file beside the king, likewise.
    SHELTER_BESIDE: List(5),
    /// The opponent's nearest pawn on one of those files, likewise.
    PAWN_STORM: List(6),
    /// Having a right to castle.
    CASTLING_RIGHT: List(1),
    /// Each square from which a queen would see the king, were there only pawns and its own pieces.
    KING_EXPOSURE: List(1),
    /// Each square around the other king that a knight, bishop, rook or queen attacks.
    KING_ZONE_ATTACK: List(4),
    /// Having a queen, by the pieces that attack squares around the other king.
    KING_ATTACKERS: Curve(5),
    /// Having a queen, by the attacked squares around the other king that only its king or queen guards.
    KING_WEAK_SQUARES: Curve(5),
    /// A knight, bishop, rook or queen can give check on a safe square.
    SAFE_CHECK: List(4),
    /// Having a queen, by the signs of an attack on the other king, which count for more together than apart.
    KING_PRESSURE: Curve(12),
    /// A pawn attacks a piece.
    PAWN_THREAT: List(1),
    /// A pawn can safely step up to attack a piece.
    PAWN_PUSH_THREAT: List(1),
    /// A knight or bishop attacks a pawn, knight, bishop, rook or queen that is worth more or that no pawn guards.
    MINOR_THREAT: List(5),
    /// A rook does so.
    ROOK_THREAT: List(5),
    /// An unguarded pawn, or piece, is attacked.
    HANGING: List(2),
    /// The king attacks an unguarded pawn or piece.
    KING_THREAT: List(1),
    /// Each safe square from which a knight, bishop or rook could next attack the queen.
    QUEEN_CHASE: List(3),
    /// Each square that both sides attack, and that the opponent does not hold firmly.
    CONTESTED_SQUARE: List(1),
}
