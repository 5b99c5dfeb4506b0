//! Chess under the FIDE rules. `owlchess` generates the moves; reading input and judging draws happen here.

mod blockade;
mod fen;
mod helpmate;
mod material;
mod notation;
mod state;
mod steps;

pub use fen::mend_fen;
pub(crate) use notation::is_move_notation;
use owlchess::movegen::legal;
use owlchess::{Board, Color, Move, MoveKind, Piece};
pub use state::ChessState;

use crate::rules::{MoveDetails, MoveError, Outcome, PositionError, Rules};

/// The colours, in seat order.
const SEATS: [Color; 2] = [Color::White, Color::Black];

/// Half-moves without a capture or a pawn move after which a draw can be claimed, and after which it is automatic.
const FIFTY_MOVES: u16 = 100;
const SEVENTY_FIVE_MOVES: u16 = 150;

/// The rules of chess.
#[derive(Clone, Copy, Debug)]
pub struct Chess;

impl Rules for Chess {
    type State = ChessState;
    type Move = Move;

    fn name(&self) -> String {
        "chess".into()
    }

    fn title(&self) -> String {
        "Chess".into()
    }

    fn sides(&self) -> Vec<String> {
        SEATS.map(|color| color_name(color).to_owned()).into()
    }

    fn start(&self) -> ChessState {
        ChessState::new(Board::initial())
    }

    fn parse_position(&self, text: &str) -> Result<ChessState, PositionError> {
        fen::parse(text).map(ChessState::new).map_err(PositionError::new)
    }

    fn format_position(&self, state: &ChessState) -> String {
        state.board().as_fen()
    }

    fn turn(&self, state: &ChessState) -> usize {
        usize::from(state.board().side() == Color::Black)
    }

    fn legal_moves(&self, state: &ChessState) -> Vec<Move> {
        legal::gen_all(state.board()).to_vec()
    }

    fn is_legal(&self, state: &ChessState, mv: &Move) -> bool {
        mv.validate(state.board()).is_ok()
    }

    fn parse_move(&self, state: &ChessState, text: &str) -> Result<Move, MoveError> {
        notation::parse_move(state.board(), text)
    }

    fn format_move(&self, mv: &Move) -> String {
        mv.to_string()
    }

    fn play(&self, state: &mut ChessState, mv: &Move) {
        state.play(*mv);
    }

    fn outcome(&self, state: &ChessState) -> Option<Outcome> {
        let board = state.board();
        let draw = if !board.has_legal_moves() {
            if board.is_check() {
                return Some(Outcome::win(SEATS.len(), 1 - self.turn(state), "checkmate"));
            }
            "stalemate"
        } else if !SEATS.iter().any(|&color| material::can_mate(board, color)) {
            "insufficient-material"
        } else if state.occurrences() >= 5 {
            "fivefold-repetition"
        } else if board.raw().move_counter >= SEVENTY_FIVE_MOVES {
            "seventy-five-moves"
        } else {
            return None;
        };
        Some(Outcome::draw(SEATS.len(), draw))
    }

    fn details(&self, before: &ChessState, mv: &Move, after: &ChessState) -> MoveDetails {
        let board = before.board();
        let captured = if mv.kind() == MoveKind::Enpassant { Some(Piece::Pawn) } else { board.get(mv.dst()).piece() };
        MoveDetails {
            notation: notation::san(board, *mv),
            piece: mv.src_cell().piece().map_or("", piece_name).into(),
            captured: captured.map_or("", piece_name).into(),
            check: after.board().is_check(),
            winning_line: Vec::new(),
        }
    }

    fn claimable_draw(&self, state: &ChessState) -> Option<String> {
        let reason = if state.occurrences() >= 3 {
            "threefold-repetition"
        } else if state.board().raw().move_counter >= FIFTY_MOVES {
            "fifty-moves"
        } else {
            return None;
        };
        self.outcome(state).is_none().then(|| reason.into())
    }

    fn can_win(&self, state: &ChessState, seat: usize) -> bool {
        SEATS.get(seat).is_some_and(|&color| helpmate::may_exist(state.board(), color))
    }
}

fn color_name(color: Color) -> &'static str {
    match color {
        Color::White => "white",
        Color::Black => "black",
    }
}

fn piece_name(piece: Piece) -> &'static str {
    match piece {
        Piece::Pawn => "pawn",
        Piece::Knight => "knight",
        Piece::Bishop => "bishop",
        Piece::Rook => "rook",
        Piece::Queen => "queen",
        Piece::King => "king",
    }
}
