//! Chess: material and placement, with captures searched first.

use std::cmp::Reverse;

use owlchess::movegen::legal;
use owlchess::{Board, Color, Coord, Move, MoveKind, Piece};
use turnhall_domain::chess::{Chess, ChessState};
use turnhall_domain::rules::{Outcome, Rules};

use crate::node::Node;

/// With no more than this in the opponent's pieces, pawns aside, a king is better off in the centre than in shelter.
const ENDGAME_MATERIAL: i32 = 1300;

pub(crate) fn choose(state: &ChessState, task: crate::Task) -> Option<crate::Answer> {
    crate::alpha_beta::choose(state, task)
}

impl Node for ChessState {
    type Move = Move;

    fn players(&self) -> usize {
        2
    }

    fn turn(&self) -> usize {
        Chess.turn(self)
    }

    fn outcome(&self) -> Option<Outcome> {
        Chess.outcome(self)
    }

    fn moves(&self) -> Vec<Move> {
        by_promise(self.board(), Chess.legal_moves(self))
    }

    fn unsettling_moves(&self) -> Vec<Move> {
        by_promise(self.board(), legal::gen_capture(self.board()).to_vec())
    }

    fn after(&self, mv: &Move) -> Self {
        let mut next = self.clone();
        Chess.play(&mut next, mv);
        next
    }

    fn evaluate(&self, seat: usize) -> i32 {
        let color = if seat == 0 { Color::White } else { Color::Black };
        // A position that has stood before is on its way to a draw, whatever the material.
        if self.occurrences() > 1 { 0 } else { standing(self.board(), color) - standing(self.board(), color.inv()) }
    }

    fn format_move(&self, mv: &Move) -> String {
        Chess.format_move(mv)
    }
}

fn value(piece: Piece) -> i32 {
    match piece {
        Piece::Pawn => 100,
        Piece::Knight => 310,
        Piece::Bishop => 330,
        Piece::Rook => 500,
        Piece::Queen => 900,
        Piece::King => 0,
    }
}

/// The biggest gains by the smallest pieces first, then the moves that head for the centre.
fn by_promise(board: &Board, mut moves: Vec<Move>) -> Vec<Move> {
    moves.sort_by_cached_key(|mv| {
        let victim = if mv.kind() == MoveKind::Enpassant { Some(Piece::Pawn) } else { board.get(mv.dst()).piece() };
        Reverse(match victim.map_or(0, value) + mv.kind().promote().map_or(0, value) {
            0 => centrality(mv.dst()) - centrality(mv.src()),
            gain => 10 * gain - mv.src_cell().piece().map_or(0, value),
        })
    });
    moves
}

fn standing(board: &Board, color: Color) -> i32 {
    let officers = [Piece::Knight, Piece::Bishop, Piece::Rook, Piece::Queen];
    let against: i32 = officers.map(|piece| value(piece) * board.piece2(color.inv(), piece).len() as i32).iter().sum();
    let worth = |piece| {
        let squares = board.piece2(color, piece).into_iter();
        squares.map(move |square| value(piece) + placement(piece, color, square, against <= ENDGAME_MATERIAL))
    };
    Piece::iter().flat_map(worth).sum()
}

fn placement(piece: Piece, color: Color, square: Coord, is_endgame: bool) -> i32 {
    // owlchess numbers the ranks from the eighth.
    let from_top = square.rank().index() as i32;
    let advance = if color == Color::White { 7 - from_top } else { from_top };
    let centrality = centrality(square);
    match piece {
        Piece::Pawn if is_endgame => 3 * advance * advance,
        Piece::Pawn => (advance - 1) * (1 + 4 * from_edge(square.file().index())),
        Piece::Knight => 8 * centrality,
        Piece::Bishop => 5 * centrality,
        Piece::Rook => 3 * from_edge(square.file().index()) + if advance == 6 { 20 } else { 0 },
        Piece::Queen => centrality,
        Piece::King if is_endgame => 10 * centrality,
        Piece::King => -25 * advance - 15 * from_edge(square.file().index()).max(1),
    }
}

/// From 0 in a corner to 6 on the four centre squares.
fn centrality(square: Coord) -> i32 {
    from_edge(square.file().index()) + from_edge(square.rank().index())
}

fn from_edge(file_or_rank: usize) -> i32 {
    file_or_rank.min(7 - file_or_rank) as i32
}
