//! Hands out a position's moves, the likeliest to refute first, and generates them only as they are needed.

use cozy_chess::{BitBoard, Board, Move, Piece, Rank};

use super::Search;
use super::candidate::Candidate;
use super::history::Context;
use crate::chess::board::{attacks, en_passant_square, pawn_attacks, victim};
use crate::chess::exchange::{gains_at_least, worth};

/// Sound captures are ranked around this, quiet moves around 0, and losing captures around its negative.
const CAPTURE_RANK: i32 = 1 << 20;
const KILLER_RANK: i32 = 1 << 16;
const CHECK_BONUS: i32 = 4000;
/// For a piece that leaves a pawn's attack, and against one that steps into it.
const ESCAPE_BONUS: i32 = 6000;

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Hint,
    Start,
    Noisy,
    Rest,
}

/// Its moves lie on top of [`Search::candidates`] until [`Picker::finish`].
pub(super) struct Picker {
    stage: Stage,
    hint: Option<Move>,
    wants_all: bool,
    ply: usize,
    start: usize,
    next: usize,
}

impl Picker {
    /// Every legal move, starting with `hint`, which must be one.
    pub fn all(search: &Search, ply: usize, hint: Option<Move>) -> Self {
        let start = search.candidates.len();
        Self { stage: Stage::Hint, hint, wants_all: true, ply, start, next: start }
    }

    pub fn all_but(search: &Search, ply: usize, left_out: Move) -> Self {
        Self { stage: Stage::Start, ..Self::all(search, ply, Some(left_out)) }
    }

    /// The captures and promotions that lose no material.
    pub fn sound_captures(search: &Search, ply: usize) -> Self {
        Self { wants_all: false, ..Self::all(search, ply, None) }
    }

    pub fn next(&mut self, search: &mut Search, board: &Board) -> Option<Candidate> {
        if self.stage == Stage::Hint {
            self.stage = Stage::Start;
            if let Some(mv) = self.hint {
                return Some(Candidate::new(board, board.piece_on(mv.from)?, mv, victim(board, mv)));
            }
        }
        if self.stage == Stage::Start {
            self.stage = Stage::Noisy;
            self.add_noisy(search, board);
        }
        if self.stage == Stage::Noisy {
            while let Some(best) = self.best(search).filter(|best| best.rank > 0) {
                if gains_at_least(board, best.mv, 0) {
                    self.next += 1;
                    return Some(*best);
                }
                best.rank -= 2 * CAPTURE_RANK;
            }
            if !self.wants_all {
                return None;
            }
            self.stage = Stage::Rest;
            self.add_quiet(search, board);
        }
        let best = *self.best(search)?;
        self.next += 1;
        Some(best)
    }

    /// Drops the quiet moves that are left, except checks and breakthroughs.
    pub fn skip_quiet(&self, search: &mut Search) {
        let mut kept = self.next;
        for index in self.next..search.candidates.len() {
            let candidate = search.candidates[index];
            search.candidates[kept] = candidate;
            kept += usize::from(candidate.is_quiet_check || candidate.is_breakthrough || !candidate.is_quiet());
        }
        search.candidates.truncate(kept);
    }

    pub fn finish(self, search: &mut Search) {
        search.candidates.truncate(self.start);
    }

    /// Brings the best of the moves that are left to their front.
    #[inline]
    fn best<'a>(&self, search: &'a mut Search) -> Option<&'a mut Candidate> {
        let left = &mut search.candidates[self.next..];
        let (index, _) = left.iter().map(|candidate| candidate.rank).enumerate().max_by_key(|&(_, rank)| rank)?;
        left.swap(0, index);
        left.first_mut()
    }

    fn add_noisy(&self, search: &mut Search, board: &Board) {
        board.generate_moves(|mut moves| {
            moves.to &= noisy_targets(board, moves.piece);
            for mv in moves.into_iter().filter(|&mv| Some(mv) != self.hint) {
                let mut candidate = Candidate::new(board, moves.piece, mv, victim(board, mv));
                let spoils = candidate.victim.map_or(0, worth) + mv.promotion.map_or(0, worth);
                let is_underpromotion = mv.promotion.is_some_and(|piece| piece != Piece::Queen);
                candidate.rank = if is_underpromotion { -CAPTURE_RANK } else { CAPTURE_RANK };
                candidate.rank += 16 * (spoils - moves.piece as i32) + search.history.noisy_merit(&candidate) / 2;
                search.candidates.push(candidate);
            }
            false
        });
    }

    fn add_quiet(&self, search: &mut Search, board: &Board) {
        let them = !board.side_to_move();
        let (context, killer) = (search.context(self.ply), search.frames[self.ply].killer);
        let (king, by_pawns) = (board.king(them), pawn_attacks(board, them));
        board.generate_moves(|mut moves| {
            moves.to -= noisy_targets(board, moves.piece);
            let checks = attacks(moves.piece, them, king, board.occupied());
            let danger = if moves.piece == Piece::Pawn { BitBoard::EMPTY } else { by_pawns };
            for mv in moves.into_iter().filter(|&mv| Some(mv) != self.hint) {
                let mut candidate = Candidate::new(board, moves.piece, mv, None);
                candidate.is_quiet_check = checks.has(mv.to);
                candidate.rank = search.history.quiet_merit(&candidate, &context)
                    + KILLER_RANK * i32::from(Some(mv) == killer)
                    + CHECK_BONUS * i32::from(candidate.is_quiet_check)
                    + ESCAPE_BONUS * (i32::from(danger.has(mv.from)) - i32::from(danger.has(mv.to)));
                search.candidates.push(candidate);
            }
            false
        });
    }
}

impl Search<'_, '_> {
    #[inline]
    pub(super) fn context(&self, ply: usize) -> Context {
        [1, 2].map(|back| self.frames[ply.checked_sub(back)?].played)
    }
}

/// The squares on which a move of `piece` captures or promotes.
#[inline]
fn noisy_targets(board: &Board, piece: Piece) -> BitBoard {
    let theirs = board.colors(!board.side_to_move());
    if piece != Piece::Pawn {
        return theirs;
    }
    let en_passant = en_passant_square(board).map_or(BitBoard::EMPTY, |square| square.bitboard());
    theirs | en_passant | Rank::First.bitboard() | Rank::Eighth.bitboard()
}
