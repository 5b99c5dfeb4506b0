//! A board, and as much of its past as the repetition rules need.

use owlchess::{Board, Cell, Make, Move, MoveKind, Piece, RawBoard};

use super::SEVENTY_FIVE_MOVES;

/// Both FEN counters stop here. No game under the 75-move rule gets this far, and owlchess would overflow at 65,535.
pub(super) const COUNTER_LIMIT: u16 = 9999;

/// A position in [`Chess`](super::Chess).
#[derive(Clone, Debug)]
pub struct ChessState {
    board: Board,
    /// The hash of each position since the last capture or pawn move, and the move played there. The game is drawn
    /// once there are 150, so keeping no more than that bounds the cost of a move.
    earlier: Vec<(u64, Move)>,
}

impl ChessState {
    pub(super) fn new(board: Board) -> Self {
        let mut state = Self { board, earlier: Vec::new() };
        state.normalize();
        state
    }

    /// The board. It has an en-passant square only when the capture is legal.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// How many times this position has stood, this time included.
    pub fn occurrences(&self) -> usize {
        let hash = self.board.zobrist_hash();
        1 + self.earlier.iter().filter(|&&(earlier, _)| earlier == hash).count()
    }

    /// The earlier positions that could stand again, latest first. Their counters are those of the present board.
    pub fn repeatable_boards(&self) -> impl Iterator<Item = RawBoard> {
        self.earlier.iter().rev().scan(*self.board.raw(), |board, &(hash, mv)| {
            board.put(mv.dst(), Cell::EMPTY);
            board.put(mv.src(), mv.src_cell());
            board.side = board.side.inv();
            // The hashes differ where the move gave up a right to castle or to take en passant.
            (board.zobrist_hash() == hash).then_some(*board)
        })
    }

    pub(super) fn play(&mut self, mv: Move) {
        let hash = self.board.zobrist_hash();
        if mv.make_raw(&mut self.board).is_err() {
            return;
        }
        if self.board.raw().move_counter == 0 {
            self.earlier.clear();
        } else {
            if self.earlier.len() == usize::from(SEVENTY_FIVE_MOVES) {
                self.earlier.remove(0);
            }
            self.earlier.push((hash, mv));
        }
        self.normalize();
    }

    /// owlchess keeps an en-passant square after every double push, which would make equal positions differ.
    fn normalize(&mut self) {
        let raw = self.board.raw();
        let ep_source = raw.ep_source.filter(|_| can_capture_en_passant(&self.board));
        if ep_source == raw.ep_source && raw.move_counter.max(raw.move_number) <= COUNTER_LIMIT {
            return;
        }
        let (move_counter, move_number) = (raw.move_counter.min(COUNTER_LIMIT), raw.move_number.min(COUNTER_LIMIT));
        if let Ok(board) = Board::try_from(RawBoard { ep_source, move_counter, move_number, ..*raw }) {
            self.board = board;
        }
    }
}

fn can_capture_en_passant(board: &Board) -> bool {
    let (Some(victim), Some(target)) = (board.raw().ep_source, board.raw().ep_dest()) else { return false };
    let pawn = Cell::from_parts(board.side(), Piece::Pawn);
    [-1, 1]
        .into_iter()
        .filter_map(|files| Move::new(MoveKind::Enpassant, pawn, victim.shift(files, 0)?, target).ok())
        .any(|capture| capture.validate(board).is_ok())
}
