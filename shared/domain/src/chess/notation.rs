//! Reading moves as people and programs write them.
//!
//! UCI, SAN and long algebraic notation all become a [`Pattern`], which is matched against the legal moves. The text
//! never reaches owlchess, whose parsers are case-sensitive and assume ASCII.

use owlchess::movegen::legal;
use owlchess::{Board, Coord, File, Move, MoveKind, Piece, Rank};

use super::color_name;
use crate::rules::{MoveError, quote};

/// Far longer than any spelling of a move, so longer text is refused unread.
const LONGEST_MOVE: usize = 32;

/// What some text says about a move, before the board is consulted.
enum Pattern {
    Castling(MoveKind),
    Step { piece: Option<Piece>, file: Option<File>, rank: Option<Rank>, to: Coord, promotion: Option<Piece> },
}

pub(super) fn san(board: &Board, mv: Move) -> String {
    mv.san(board).map_or_else(|_| mv.to_string(), |san| san.to_string())
}

pub(super) fn parse_move(board: &Board, text: &str) -> Result<Move, MoveError> {
    let readings = readings(text);
    if readings.is_empty() {
        let advice = "write it in UCI (e2e4, e7e8q) or SAN (Nf3, O-O)";
        return Err(MoveError::Malformed(format!("{} is not a chess move; {advice}", quote(text))));
    }
    let moves = legal::gen_all(board);
    let mut found: Vec<Move> = Vec::new();
    for pattern in readings {
        found.extend(moves.iter().filter(|mv| pattern.matches(mv)));
        // In capitals throughout, neither reading of a leading B is the likelier one.
        if !found.is_empty() && has_lower_case(text) {
            break;
        }
    }
    match found[..] {
        [mv] => Ok(mv),
        [] => {
            let side = color_name(board.side());
            let check = if board.is_check() { ", who is in check" } else { "" };
            Err(MoveError::Illegal(format!("{} is not a legal move for {side}{check}; choose another", quote(text))))
        }
        _ => {
            let choices: Vec<_> = found.iter().map(|&mv| san(board, mv)).collect();
            Err(MoveError::Illegal(format!("{} is ambiguous; write {}", quote(text), choices.join(" or "))))
        }
    }
}

/// Whether the text is written like a move, whatever the position.
pub(crate) fn is_move_notation(text: &str) -> bool {
    !readings(text).is_empty()
}

/// The plain form of a character from typeset notation, or nothing for one that adds no meaning.
fn to_plain(character: char) -> Option<char> {
    Some(match character {
        '♔' | '♚' => 'K',
        '♕' | '♛' => 'Q',
        '♖' | '♜' => 'R',
        '♗' | '♝' => 'B',
        '♘' | '♞' => 'N',
        '♙' | '♟' => 'P',
        '‑' | '–' | '—' | '−' => '-',
        '×' => 'x',
        // A promotion is also written e8(Q) and e8/Q.
        '(' | '/' => '=',
        ')' => return None,
        _ => character,
    })
}

fn has_lower_case(text: &str) -> bool {
    text.contains(|character: char| character.is_ascii_lowercase())
}

/// The patterns that the text could mean, likeliest first. Only a leading `b`, a file or a bishop, gives two.
fn readings(text: &str) -> Vec<Pattern> {
    if text.len() > LONGEST_MOVE {
        return Vec::new();
    }
    let text = &text.chars().filter_map(to_plain).collect::<String>();
    let lower: String = text.split_whitespace().collect::<String>().to_ascii_lowercase();
    let annotations = ['+', '#', '!', '?'];
    let bare = lower.trim_end_matches(annotations);
    let before_note = ["e.p.", "e.p", "ep.", "ep"].into_iter().find_map(|note| bare.strip_suffix(note));
    let bare = before_note.unwrap_or(bare).trim_end_matches(annotations);
    match bare {
        "o-o" | "0-0" | "oo" => return vec![Pattern::Castling(MoveKind::CastlingKingside)],
        "o-o-o" | "0-0-0" | "ooo" => return vec![Pattern::Castling(MoveKind::CastlingQueenside)],
        _ => {}
    }
    let characters: Vec<char> = bare.chars().collect();
    let unlettered = parse_step(None, &characters);
    let lettered = characters.split_first().and_then(|(&letter, rest)| parse_step(Some(piece_of(letter)?), rest));
    let names_both_squares = matches!(unlettered, Some(Pattern::Step { rank: Some(_), .. }));
    let is_deliberate_bishop = text.starts_with('B') && has_lower_case(text) && lettered.is_some();
    let readings = match (is_deliberate_bishop, names_both_squares) {
        (true, true) => [lettered, unlettered],
        (true, false) => [lettered, None],
        // An impossible b2c3 must not turn into some bishop's move to c3.
        (false, true) => [unlettered, None],
        (false, false) => [unlettered, lettered],
    };
    readings.into_iter().flatten().collect()
}

/// Reads `[file][rank][x]square[=][promotion]`, which follows the piece's letter if there is one.
fn parse_step(piece: Option<Piece>, text: &[char]) -> Option<Pattern> {
    let (text, promotion) = match *text {
        [ref rest @ .., '=', letter] | [ref rest @ .., letter @ 'a'..='z'] => (rest, Some(piece_of(letter)?)),
        _ => (text, None),
    };
    let [ref origin @ .., to_file, to_rank] = *text else { return None };
    let to = Coord::from_parts(File::from_char(to_file)?, Rank::from_char(to_rank)?);
    let origin = match origin {
        [origin @ .., 'x' | '-' | ':'] if piece.is_some() || !origin.is_empty() => origin,
        _ => origin,
    };
    let (file, rank) = match *origin {
        [] => (None, None),
        [rank @ '1'..='8'] if piece.is_some() => (None, Rank::from_char(rank)),
        [file] => (Some(File::from_char(file)?), None),
        [file, rank] => (Some(File::from_char(file)?), Some(Rank::from_char(rank)?)),
        _ => return None,
    };
    Some(Pattern::Step { piece, file, rank, to, promotion })
}

fn piece_of(letter: char) -> Option<Piece> {
    owlchess::Cell::from_char(letter)?.piece()
}

impl Pattern {
    fn matches(&self, mv: &Move) -> bool {
        let (piece, file, rank, to, promotion) = match *self {
            Self::Castling(kind) => return mv.kind() == kind,
            Self::Step { piece, file, rank, to, promotion } => (piece, file, rank, to, promotion),
        };
        let names_origin = file.is_some() && rank.is_some();
        let piece = piece.or((!names_origin).then_some(Piece::Pawn));
        // Castling is also written as the king moving onto its rook.
        let onto_rook = |file| Coord::from_parts(file, mv.src().rank()) == to;
        let arrives = match mv.kind() {
            MoveKind::CastlingKingside => names_origin && (mv.dst() == to || onto_rook(File::H)),
            MoveKind::CastlingQueenside => names_origin && (mv.dst() == to || onto_rook(File::A)),
            // A pawn's file is written when it captures, and only then.
            _ if piece == Some(Piece::Pawn) && !names_origin => {
                mv.dst() == to && file.is_some() == (mv.src().file() != to.file())
            }
            _ => mv.dst() == to,
        };
        let promotes_as_asked = match mv.kind().promote() {
            Some(promoted) => promoted == promotion.unwrap_or(Piece::Queen),
            None => promotion.is_none(),
        };
        arrives
            && promotes_as_asked
            && piece.is_none_or(|piece| mv.src_cell().piece() == Some(piece))
            && file.is_none_or(|file| mv.src().file() == file)
            && rank.is_none_or(|rank| mv.src().rank() == rank)
    }
}
