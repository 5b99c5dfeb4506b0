//! The words among a game's moves that are not moves.

use super::claim::Claim;
use super::lexer::{Lexer, Token};

/// With a seat's number from 1, the word for its leaving the game.
pub(super) const WITHDRAWAL_PREFIX: &str = "out:";

/// How chess programs write a pass.
const NULL_MOVES: [&str; 7] = ["--", "Z0", "0000", "@@@@", "<>", "null", "pass"];
/// En passant, check and mate spelled out, and the marks of a novelty and an editor's remark.
const NOTES: [&str; 9] = ["e.p", "ep", "ch", "check", "mate", "checkmate", "N", "TN", "RR"];

pub(super) fn withdrawn_seat(word: &str) -> Option<usize> {
    let (prefix, number) = word.split_at_checked(WITHDRAWAL_PREFIX.len())?;
    number.parse::<usize>().ok().filter(|_| prefix.eq_ignore_ascii_case(WITHDRAWAL_PREFIX))?.checked_sub(1)
}

pub(super) fn is_digits(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

pub(super) fn is_null_move(word: &str) -> bool {
    NULL_MOVES.iter().any(|null| null.eq_ignore_ascii_case(word.trim_end_matches(['!', '?'])))
}

/// Whether the word only remarks on a chess move.
pub(super) fn is_note(word: &str) -> bool {
    // A lone `n` is more likely what is left of a move.
    word != "n" && NOTES.iter().any(|note| note.eq_ignore_ascii_case(bare(word)))
}

/// The word without dots before it, or judgements such as `!?`, `+/-` and `∞` after it.
pub(super) fn bare(word: &str) -> &str {
    let is_judgement = |character| "!?+-–—−=/#.…~±∓⩲⩱∞□⊙⨀→↑⇆Δ∆⌓†‡‼⁇⁈⁉".contains(character);
    word.trim_start_matches(['.', '…']).trim_end_matches(is_judgement)
}

/// Takes the rest of a move that spaces have split, such as `h 8`, `N x e5` or `O - O - O`.
pub(super) fn rejoin(first: &str, movetext: &mut Lexer) -> Option<String> {
    const MOST_PARTS: usize = 5;
    let is_link = |word: &str| matches!(word, "-" | "x" | "X");
    let mut whole = first.to_owned();
    for _ in 1..MOST_PARTS {
        let (Token::Word(part), _) = movetext.next()? else { return None };
        whole = format!("{whole} {part}");
        if !is_link(part) && !matches!(movetext.clone().next(), Some((Token::Word(next), _)) if is_link(next)) {
            return Some(whole);
        }
    }
    None
}

/// What the last words of a game would mean as a result, if `first` begins them: `0-0`, `+ : -` or `1F-0F`.
pub(super) fn as_result(first: &str, rest: &Lexer, seats: usize) -> Option<Claim> {
    const MOST_TOKENS: usize = 8;
    if first.starts_with(char::is_alphabetic) {
        return None;
    }
    let mut text = first.to_owned();
    for (index, (token, _)) in rest.clone().enumerate() {
        match token {
            Token::Word(word) if index < MOST_TOKENS => text += word,
            Token::Comment(_) if index < MOST_TOKENS => {}
            _ => return None,
        }
    }
    Claim::parse(&text, seats)
}
