//! Playing through a game's moves with the referee.

use super::lexer::{Lexer, Token};
use super::{BadGame, DEEPEST_NESTING, Entry, MOST_MOVES, Problem, is_chess, result, tag, times};
use crate::rules::{MoveError, Position};

/// With a seat's number from 1, the word for its leaving the game.
pub(super) const WITHDRAWAL_PREFIX: &str = "out:";

pub(super) struct MainLine {
    pub entries: Vec<Entry>,
    pub position: Position,
    /// The result that is written after the moves.
    pub closing_scores: Option<Vec<f64>>,
}

pub(super) fn read(mut movetext: Lexer, start: Position) -> Result<MainLine, BadGame> {
    let mut game = MainLine { entries: Vec::new(), position: start, closing_scores: None };
    let mut follows_number = false;
    while let Some((token, line)) = movetext.next() {
        let is_number = matches!(token, Token::Word(word) if is_digits(word));
        match token {
            Token::Word(word) => game.read_word(word, line, &mut movetext).map_err(|bad| bad.at_move(word))?,
            Token::Quoted(text) => game.play(&tag::unescape(text), line).map_err(|bad| bad.at_move(text))?,
            Token::Comment(comment) => {
                if let Some(Entry::Move { clock, .. }) = game.entries.last_mut() {
                    *clock = clock.or_else(|| times::find_clock(comment));
                }
            }
            Token::Result(text) => game.closing_scores = result::parse_scores(text),
            Token::OpenVariation => skip_variation(&mut movetext, line)?,
            // Some people number their moves `1)`.
            Token::CloseVariation if follows_number => {}
            Token::CloseVariation => return Err(malformed(line, "a ) closes no variation; remove it or add its (")),
            Token::UnclosedComment => return Err(unclosed_comment(line)),
            Token::MoveNumber { .. } | Token::Tag(_) => {}
        }
        follows_number = is_number;
        if game.entries.len() > MOST_MOVES {
            return Err(BadGame::new(line, Problem::TooLong, format!("the game has more than {MOST_MOVES} moves")));
        }
    }
    Ok(game)
}

impl MainLine {
    /// The rules see a word first, since a plugged-in game may spell its moves like anything, even a move number.
    fn read_word(&mut self, word: &str, line: usize, movetext: &mut Lexer) -> Result<(), BadGame> {
        if let Some(seat) = withdrawn_seat(word) {
            return self.withdraw(seat, line);
        }
        if matches!(word, "--" | "Z0") && is_chess(self.position.game_type()) {
            return Err(BadGame::new(line, Problem::IllegalMove, "a side cannot pass in the main line"));
        }
        let refusal = match self.play(word, line) {
            Err(refusal) if refusal.problem == Problem::MalformedMove => refusal,
            outcome => return outcome,
        };
        let bare = word.trim_start_matches(['.', '…']).trim_end_matches(is_annotation);
        if bare.is_empty() {
            return Ok(());
        }
        if bare != word {
            match self.play(bare, line) {
                Err(refusal) if refusal.problem == Problem::MalformedMove => {}
                outcome => return outcome,
            }
        }
        let mut ahead = movetext.clone();
        if rejoin(word, &mut ahead).is_some_and(|whole| self.play(whole.trim_end_matches(is_annotation), line).is_ok())
        {
            *movetext = ahead;
            return Ok(());
        }
        // A move number without its dot, the mark of a novelty, or a note that a capture was en passant.
        let is_note = is_digits(word) || word == "N" || ["e.p", "ep"].contains(&&*bare.to_lowercase());
        if is_note { Ok(()) } else { Err(refusal) }
    }

    fn play(&mut self, text: &str, line: usize) -> Result<(), BadGame> {
        // People do play on past an automatic draw in chess. Other games are over when their rules say so.
        let is_over = !is_chess(self.position.game_type()) && self.position.outcome().is_some();
        let played = match is_over {
            true => self.position.canonical(text).and(Err(MoveError::Illegal("the game is already over".into()))),
            false => self.position.play(text),
        };
        match played {
            Ok(played) => self.entries.push(Entry::Move { text: played.text, clock: None }),
            Err(MoveError::Illegal(cause)) => return Err(BadGame::new(line, Problem::IllegalMove, cause)),
            Err(MoveError::Malformed(cause)) => return Err(malformed(line, &cause)),
        }
        Ok(())
    }

    fn withdraw(&mut self, seat: usize, line: usize) -> Result<(), BadGame> {
        let entry = Entry::Withdrawal { seat };
        if self.entries.contains(&entry) || !self.position.withdraw(seat) {
            return Err(BadGame::new(line, Problem::IllegalMove, "that player cannot leave the game here"));
        }
        self.entries.push(entry);
        Ok(())
    }
}

/// Takes the rest of a move that spaces have split, such as `h 8`, `N x e5` or `O - O - O`.
fn rejoin(first: &str, movetext: &mut Lexer) -> Option<String> {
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

fn withdrawn_seat(word: &str) -> Option<usize> {
    let (prefix, number) = word.split_at_checked(WITHDRAWAL_PREFIX.len())?;
    number.parse::<usize>().ok().filter(|_| prefix.eq_ignore_ascii_case(WITHDRAWAL_PREFIX))?.checked_sub(1)
}

fn is_digits(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

/// Judgements of a move or a position, such as `!?`, `+/-` and `∞`.
fn is_annotation(character: char) -> bool {
    "!?+-–—−=/#.…~±∓⩲⩱∞□⊙⨀→↑⇆Δ∆⌓†‡‼⁇⁈⁉".contains(character)
}

fn skip_variation(movetext: &mut Lexer, first_line: usize) -> Result<(), BadGame> {
    let mut depth = 1;
    for (token, line) in movetext {
        match token {
            Token::OpenVariation if depth == DEEPEST_NESTING => {
                let cause = format!("variations are nested more than {DEEPEST_NESTING} deep");
                return Err(BadGame::new(line, Problem::TooLong, cause));
            }
            Token::OpenVariation => depth += 1,
            Token::CloseVariation if depth == 1 => return Ok(()),
            Token::CloseVariation => depth -= 1,
            Token::UnclosedComment => return Err(unclosed_comment(line)),
            _ => {}
        }
    }
    Err(malformed(first_line, "a variation is never closed; add its )"))
}

fn unclosed_comment(line: usize) -> BadGame {
    malformed(line, "a comment is never closed; add its }")
}

fn malformed(line: usize, cause: &str) -> BadGame {
    BadGame::new(line, Problem::MalformedMove, cause)
}
