//! Strict FEN reading. owlchess on its own silently drops castling rights and en-passant squares that cannot be.

use owlchess::board::{RawFenParseError, ValidateError};
use owlchess::{Board, Color, RawBoard};

use super::state::COUNTER_LIMIT;
use super::{SEATS, color_name, material};
use crate::rules::quote;

pub(super) fn parse(text: &str) -> Result<Board, String> {
    let fields: Vec<_> = text.split_whitespace().take(7).collect();
    if !(4..=6).contains(&fields.len()) {
        return Err("a chess position is FEN: the pieces, the side to move, castling rights, the en-passant square \
                    and two optional counters, such as 4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"
            .into());
    }
    let mut raw = RawBoard::from_fen(&fields[..4].join(" ")).map_err(|error| explain_syntax(&error, &fields))?;
    raw.move_counter = parse_counter(fields.get(4), "half-move clock")?;
    // Some programs number the first move 0.
    raw.move_number = parse_counter(fields.get(5), "move number")?.max(1);

    let board = Board::try_from(raw).map_err(|error| explain_placement(&error, raw.side))?;
    // This also keeps the moves within owlchess's list of 256, which it fills unchecked.
    if let Some(&color) = SEATS.iter().find(|&&color| !material::is_reachable(&board, color)) {
        return Err(format!("{} has more pawns and promoted pieces than eight pawns can give", color_name(color)));
    }
    if board.checkers().len() > 2 {
        return Err(format!("{} is in check from more than two pieces, which no move can do", color_name(raw.side)));
    }
    if board.raw().castling != raw.castling {
        return Err(format!("the castling rights {} need the king and rook on their first squares", raw.castling));
    }
    if let Some(square) = raw.ep_dest().filter(|_| !follows_double_push(&board)) {
        return Err(format!("the en-passant square {square} needs a pawn that has just moved two squares past it"));
    }
    Ok(board)
}

/// The FEN that another program meant: without castling rights or an en-passant square that the pieces contradict, and
/// with `KQkq` for Shredder-FEN's `HAha`. Any other fault is left in, to be refused with its cause.
pub fn mend_fen(text: &str) -> String {
    mended(text).unwrap_or_else(|| text.to_owned())
}

fn mended(text: &str) -> Option<String> {
    let fields: Vec<_> = text.split_whitespace().take(7).collect();
    let [pieces, side, written, passed, ref counters @ ..] = fields[..] else { return None };
    let rights = written.replace('H', "K").replace('A', "Q").replace('h', "k").replace('a', "q");
    let raw = RawBoard::from_fen(&format!("{pieces} {side} {rights} -")).ok()?;
    let castling = Board::try_from(raw).ok()?.raw().castling;
    // Files that do not fit ordinary castling mean Chess960.
    if rights != written && castling != raw.castling {
        return None;
    }
    let fen = |passed| format!("{pieces} {side} {castling} {passed} {}", counters.join(" "));
    let is_stale = matches!(passed.as_bytes(), [b'a'..=b'h', b'1'..=b'8']) && parse(&fen(passed)).is_err();
    Some(fen(if is_stale { "-" } else { passed }))
}

fn parse_counter(field: Option<&&str>, name: &str) -> Result<u16, String> {
    let Some(field) = field else { return Ok(0) };
    let value = field.parse().ok().filter(|&value| value <= COUNTER_LIMIT);
    value.ok_or_else(|| format!("the {name} {} must be a whole number up to {COUNTER_LIMIT}", quote(field)))
}

fn follows_double_push(board: &Board) -> bool {
    let (Some(pawn), Some(passed)) = (board.raw().ep_source, board.raw().ep_dest()) else { return false };
    let backwards = passed.rank().index() as isize - pawn.rank().index() as isize;
    passed.shift(0, backwards).is_some_and(|origin| board.get(origin).is_free())
}

fn explain_syntax(error: &RawFenParseError, fields: &[&str]) -> String {
    match error {
        RawFenParseError::NonAscii => "FEN is written in ASCII letters and digits".into(),
        RawFenParseError::MoveSide(_) => format!("the side to move {} must be w or b", quote(fields[1])),
        RawFenParseError::Castling(_) => format!("the castling rights {} must be - or some of KQkq", quote(fields[2])),
        RawFenParseError::Enpassant(_) | RawFenParseError::InvalidEnpassantRank(_) => {
            format!("the en-passant square {} must be - or the square that a pawn just passed", quote(fields[3]))
        }
        _ => format!(
            "the pieces {} must be 8 ranks of 8 squares, separated by /, in the letters PNBRQK and the digits 1 to 8",
            quote(fields[0])
        ),
    }
}

fn explain_placement(error: &ValidateError, to_move: Color) -> String {
    match *error {
        ValidateError::NoKing(color) => format!("{} has no king", color_name(color)),
        ValidateError::TooManyKings(color) => format!("{} has more than one king", color_name(color)),
        ValidateError::TooManyPieces(color) => format!("{} has more than 16 pieces", color_name(color)),
        ValidateError::InvalidPawn(square) => format!("the pawn on {square} stands on a back rank"),
        ValidateError::InvalidEnpassant(square) => format!("no pawn on {square} can be taken en passant"),
        ValidateError::OpponentKingAttacked => {
            format!("{} is in check, but it is {}'s move", color_name(to_move.inv()), color_name(to_move))
        }
    }
}
