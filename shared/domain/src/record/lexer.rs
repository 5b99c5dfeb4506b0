//! The tokens of PGN, which the move list shares. No part of a file is scanned more than a few times.

use super::claim::{DASHES, HALVES, strip_score};
use super::tag::{self, Tag};

#[derive(Clone, Debug)]
pub(super) enum Token<'a> {
    Tag(Tag<'a>),
    /// `12.`, or with `resumes`, `12...`
    MoveNumber {
        digits: &'a str,
        resumes: bool,
    },
    /// A move, an annotation, or text that should not be there.
    Word(&'a str),
    /// A move in quotes, still escaped.
    Quoted(&'a str),
    /// `1-0` and its like, or `*`.
    Result(&'a str),
    Comment(&'a str),
    UnclosedComment,
    OpenVariation,
    CloseVariation,
}

/// A place in a file. Cloning it is how a reader looks ahead.
#[derive(Clone, Debug)]
pub(super) struct Lexer<'a> {
    rest: &'a str,
    line: usize,
    starts_line: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1, starts_line: true }
    }

    /// The part of this lexer's text that `later` has already passed.
    pub fn until(&self, later: &Self) -> Self {
        Self { rest: &self.rest[..self.rest.len() - later.rest.len()], ..*self }
    }

    pub fn skip_line(&mut self) {
        self.advance_to(&self.rest[self.rest.find('\n').unwrap_or(self.rest.len())..]);
    }

    /// Passes blanks, and gives the character that follows them.
    pub fn peek_character(&mut self) -> Option<char> {
        self.advance_to(self.rest.trim_start_matches(is_blank));
        self.rest.chars().next()
    }

    pub fn line(&self) -> usize {
        self.line
    }

    fn advance_to(&mut self, rest: &'a str) {
        for character in self.rest[..self.rest.len() - rest.len()].chars() {
            self.line += usize::from(character == '\n');
            self.starts_line = character == '\n' || (self.starts_line && is_blank(character));
        }
        self.rest = rest;
    }
}

impl<'a> Iterator for Lexer<'a> {
    /// A token and the line on which it starts.
    type Item = (Token<'a>, usize);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let first = self.peek_character()?;
            let (after, line) = (&self.rest[first.len_utf8()..], self.line);
            let (token, rest) = match first {
                ';' | '%' | '#' if first == ';' || self.starts_line && !after.starts_with(['{', '(']) => {
                    (None, &after[after.find('\n').unwrap_or(after.len())..])
                }
                '$' => (None, after.trim_start_matches(|digit: char| digit.is_ascii_digit())),
                '[' => {
                    let (tag, rest) = tag::parse(after, line);
                    (tag.map(Token::Tag), rest)
                }
                _ => {
                    let (token, rest) = match first {
                        '{' => comment(after),
                        '"' => quoted(after),
                        '(' => (Token::OpenVariation, after),
                        ')' => (Token::CloseVariation, after),
                        '*' => (Token::Result("*"), after),
                        _ => scores(self.rest).or_else(|| move_number(self.rest)).unwrap_or_else(|| word(self.rest)),
                    };
                    (Some(token), rest)
                }
            };
            self.advance_to(rest);
            if let Some(token) = token {
                return Some((token, line));
            }
        }
    }
}

/// Joined files have byte-order marks in the middle, and old ones end in Ctrl-Z.
fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | '\0' | '\u{1a}' | '\u{200b}' | '\u{feff}')
}

fn ends_word(character: char) -> bool {
    is_blank(character) || matches!(character, '{' | '(' | ')' | '[' | ';' | '$' | '*')
}

/// A comment that lacks its `}` stops at the next game's tags, so that it costs only its own game.
fn comment(text: &str) -> (Token<'_>, &str) {
    let mut next_game = None;
    for (index, found) in text.match_indices(['{', '}', '\n']) {
        match found {
            "}" => return (Token::Comment(&text[..index]), &text[index + 1..]),
            "{" if next_game.is_some() => break,
            "\n" if next_game.is_none() => {
                let tag = text[index + 1..].strip_prefix('[').and_then(|inside| tag::parse(inside, 0).0);
                next_game = tag.map(|_| index);
            }
            _ => {}
        }
    }
    (Token::UnclosedComment, &text[next_game.unwrap_or(text.len())..])
}

fn quoted(text: &str) -> (Token<'_>, &str) {
    let mut is_escaped = false;
    let is_end = |character| {
        let ends = character == '\n' || (character == '"' && !is_escaped);
        is_escaped = character == '\\' && !is_escaped;
        ends
    };
    let (inside, rest) = text.split_at(text.find(is_end).unwrap_or(text.len()));
    (Token::Quoted(inside), rest.strip_prefix('"').unwrap_or(rest))
}

fn move_number(text: &str) -> Option<(Token<'_>, &str)> {
    let (digits, after) = text.split_at(text.find(|digit: char| !digit.is_ascii_digit()).filter(|&end| end > 0)?);
    let rest = after.trim_start_matches(['.', '…', ' ']);
    let dots = after[..after.len() - rest.len()].trim();
    (!dots.is_empty()).then_some((Token::MoveNumber { digits, resumes: dots != "." }, rest))
}

/// A result may have spaces around its dashes, as in `1 - 0`.
fn scores(text: &str) -> Option<(Token<'_>, &str)> {
    const LONGEST: usize = 64;
    let mut rest = strip_score(text)?;
    while let Some(next) = rest.trim_start_matches(' ').strip_prefix(DASHES) {
        rest = strip_score(next.trim_start_matches(' ')).filter(|rest| text.len() - rest.len() < LONGEST)?;
    }
    let written = &text[..text.len() - rest.len()];
    // Zeros alone may be castling, which only the game can tell.
    let is_result = HALVES.contains(&written) || (written.contains(DASHES) && written.contains(['1', '½', '5']));
    let after = rest.strip_prefix('.').unwrap_or(rest);
    (is_result && after.chars().next().is_none_or(ends_word)).then_some((Token::Result(written), after))
}

fn word(text: &str) -> (Token<'_>, &str) {
    let (word, rest) = text.split_at(text.find(ends_word).unwrap_or(text.len()));
    let rest = strip_promotion(word, rest).unwrap_or(rest);
    (Token::Word(&text[..text.len() - rest.len()]), rest)
}

/// The piece in `e8(N)` or `e8 = N` belongs to the move, which without it would be read as making a queen.
fn strip_promotion<'a>(word: &str, rest: &'a str) -> Option<&'a str> {
    if !word.starts_with(|file| ('a'..='h').contains(&file)) || !word.ends_with(['1', '8', '=']) {
        return None;
    }
    let piece = rest.trim_start_matches([' ', '=']);
    let rest = match piece.strip_prefix('(') {
        Some(inside) => inside.strip_prefix(['Q', 'R', 'B', 'N', 'q', 'r', 'b', 'n'])?.strip_prefix(')')?,
        None => piece.strip_prefix(['Q', 'R', 'B', 'N'])?,
    };
    let rest = rest.trim_start_matches(['+', '#', '!', '?']);
    rest.chars().next().is_none_or(ends_word).then_some(rest)
}
