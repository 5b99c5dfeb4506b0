//! Finding where each game of a file begins and ends, without playing any.

use super::MOST_TAGS;
use super::lexer::{Lexer, Token};
use super::tag::{self, Tag};
use crate::chess::is_move_notation;

/// One game, not yet checked.
pub(super) struct GameText<'a> {
    pub tags: Vec<Tag<'a>>,
    pub movetext: Lexer<'a>,
}

pub(super) fn games(text: &str) -> impl Iterator<Item = GameText<'_>> {
    let mut lexer = Lexer::new(text);
    std::iter::from_fn(move || {
        skip_prose(&mut lexer)?;
        let tags = take_tags(&mut lexer);
        let start = lexer.clone();
        pass_movetext(&mut lexer);
        Some(GameText { tags, movetext: start.until(&lexer) })
    })
}

/// Passes the titles and notes between games. Gives `None` if no game follows.
fn skip_prose(lexer: &mut Lexer) -> Option<()> {
    loop {
        let mut ahead = lexer.clone();
        match ahead.next()? {
            (Token::Tag(_), _) => return Some(()),
            (Token::Comment(_) | Token::UnclosedComment | Token::Result(_), _) => *lexer = ahead,
            (first, line) if opens_moves(&first, line, ahead.clone()) => return Some(()),
            (_, line) => {
                *lexer = ahead;
                if lexer.line() == line {
                    lexer.skip_line();
                }
            }
        }
    }
}

/// Whether a game with no tags starts here: with a numbered chess move, or with a line that is not a sentence.
fn opens_moves(first: &Token, line: usize, mut ahead: Lexer) -> bool {
    let is_move = |token: &Token| matches!(token, Token::Word(word) if is_move_notation(word));
    let is_number = match first {
        Token::Word(word) => *word == "1",
        other => matches!(other, Token::MoveNumber { .. }),
    };
    if !is_number && !is_move(first) {
        return false;
    }
    if is_number && ahead.peek_character() == Some(')') {
        ahead.next();
    }
    // Not lexing a comment here keeps a file of unclosed ones from being scanned over and over.
    if matches!(ahead.peek_character(), None | Some('{')) || (!is_number && ahead.line() > line) {
        return !is_number;
    }
    ahead.next().is_some_and(|(second, _)| is_move(&second) || (!is_number && !matches!(second, Token::Word(_))))
}

fn take_tags<'a>(lexer: &mut Lexer<'a>) -> Vec<Tag<'a>> {
    let mut tags: Vec<Tag> = Vec::new();
    let mut previous_line = 0;
    loop {
        let mut ahead = lexer.clone();
        let tag = match ahead.next() {
            Some((Token::Tag(tag), _)) => tag,
            Some((Token::Comment(_), _)) => {
                *lexer = ahead;
                continue;
            }
            _ => return tags,
        };
        let repeated = tags.iter().position(|earlier| earlier.name.eq_ignore_ascii_case(tag.name));
        let is_set_apart = tag.line > previous_line + 1;
        previous_line = tag.line;
        match repeated {
            // The game before had neither moves nor a result.
            Some(index) if is_set_apart || (index == 0 && tags.len() > 1) => return tags,
            Some(index) => tags[index] = tag,
            None if tags.len() < 2 * MOST_TAGS || tag::usual_spelling(tag.name).is_some() => tags.push(tag),
            None => {}
        }
        *lexer = ahead;
    }
}

/// Stops after the result or, where that is missing, before the next tag or a line that starts again from `1.`
fn pass_movetext(lexer: &mut Lexer) {
    let (mut depth, mut words, mut previous_line) = (0_usize, 0, 0);
    let mut ahead = lexer.clone();
    while let Some((token, line)) = ahead.next() {
        match token {
            Token::Tag(_) => return,
            Token::MoveNumber { digits: "1", resumes: false } if depth == 0 && words > 1 && line > previous_line => {
                return;
            }
            Token::Result(_) if depth == 0 => {
                *lexer = ahead;
                return;
            }
            Token::OpenVariation => depth += 1,
            Token::CloseVariation => depth = depth.saturating_sub(1),
            Token::Word(_) | Token::Quoted(_) if depth == 0 => words += 1,
            _ => {}
        }
        previous_line = line;
        *lexer = ahead.clone();
    }
}
