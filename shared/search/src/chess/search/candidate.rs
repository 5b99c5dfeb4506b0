//! A move, with what the search needs to know to order and prune it.

use cozy_chess::{Board, Color, Move, Piece, Rank};

use crate::chess::board::officers;

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub mv: Move,
    pub color: Color,
    pub piece: Piece,
    pub victim: Option<Piece>,
    /// Whether it is a generated quiet move whose piece attacks the king from its new square.
    pub is_quiet_check: bool,
    /// Whether a pawn comes within two steps of promotion, with no piece to stop it. That may be worth any sacrifice.
    pub is_breakthrough: bool,
    /// The picker hands out the highest first.
    pub rank: i32,
}

impl Candidate {
    #[inline]
    pub fn new(board: &Board, piece: Piece, mv: Move, victim: Option<Piece>) -> Self {
        let color = board.side_to_move();
        let is_breakthrough = piece == Piece::Pawn
            && mv.to.rank().relative_to(color) >= Rank::Sixth
            && officers(board, !color).is_empty();
        Self { mv, color, piece, victim, is_quiet_check: false, is_breakthrough, rank: 0 }
    }

    #[inline]
    pub fn is_quiet(&self) -> bool {
        self.victim.is_none() && self.mv.promotion.is_none()
    }
}
