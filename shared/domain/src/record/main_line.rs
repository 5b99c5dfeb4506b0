//! Playing through a game's moves with the referee.

use super::claim::Claim;
use super::clocks::Clock;
use super::lexer::{Lexer, Token};
use super::split::GameText;
use super::tag::Tag;
use super::{BadGame, DEEPEST_NESTING, Entry, MOST_MOVES, Problem, is_chess, result, tag, times, words};
use crate::chess::is_move_notation;
use crate::game_type::Position;
use crate::rules::MoveError;

pub(super) struct MainLine {
    pub entries: Vec<Entry>,
    pub position: Position,
    /// The result that is written after the moves.
    pub closing_claim: Option<Claim>,
    pub warning: Option<BadGame>,
    /// One for each seat.
    clocks: Vec<Clock>,
    last_mover: usize,
    /// Whether White's last move had its number before it.
    is_numbered: bool,
    /// The warning to give if a move follows a null move. No legal game goes on from there.
    null_move: Option<BadGame>,
}

pub(super) fn read(text: &GameText, start: Position) -> Result<MainLine, BadGame> {
    let seats = start.game_type().sides().len();
    let initial_time = tag::find(&text.tags, "TimeControl").and_then(|tag| times::initial_time(&tag.value()));
    let mut game = MainLine {
        entries: Vec::new(),
        position: start,
        closing_claim: None,
        warning: None,
        clocks: vec![Clock::new(initial_time); seats],
        last_mover: 0,
        is_numbered: false,
        null_move: None,
    };
    let mut movetext = text.movetext.clone();
    let (mut follows_digits, mut follows_number) = (false, false);
    while let Some((token, line)) = movetext.next() {
        let is_digits = matches!(token, Token::Word(word) if words::is_digits(word));
        match token {
            Token::Word(word) => {
                let claim = words::as_result(word, &movetext, seats).filter(|_| !follows_number);
                if claim.as_ref().is_some_and(|claim| game.ends_with(claim, word, &text.tags)) {
                    game.closing_claim = claim;
                    break;
                }
                let turn = game.position.turn();
                game.read_word(word, line, &mut movetext).map_err(|bad| bad.at_move(word))?;
                if turn == 0 && game.position.turn() != 0 {
                    game.is_numbered = follows_number;
                }
            }
            Token::Quoted(_) if game.null_move.is_some() => game.leave_out_move(),
            Token::Quoted(text) => game.play(&tag::unescape(text), line).map_err(|bad| bad.at_move(text))?,
            Token::Comment(comment) => game.read_clock(comment, line),
            Token::Result(text) => game.closing_claim = Claim::parse(text, seats),
            Token::OpenVariation => skip_variation(&mut movetext, line)?,
            // Some people number their moves `1)`.
            Token::CloseVariation if follows_digits => {}
            Token::CloseVariation => return Err(malformed(line, "a ) closes no variation; remove it or add its (")),
            Token::UnclosedComment => return Err(unclosed_comment(line)),
            Token::MoveNumber { .. } | Token::Tag(_) => {}
        }
        follows_number = match token {
            Token::Comment(_) | Token::CloseVariation => follows_number,
            _ => is_digits || matches!(token, Token::MoveNumber { .. }),
        };
        follows_digits = is_digits;
        if game.entries.len() > MOST_MOVES {
            return Err(BadGame::new(line, Problem::TooLong, format!("the game has more than {MOST_MOVES} moves")));
        }
    }
    Ok(game)
}

impl MainLine {
    /// Whether the last words of a game, which begin with `word` and could be this result, are meant as one.
    fn ends_with(&self, claim: &Claim, word: &str, tags: &[Tag]) -> bool {
        if let Some(tagged) = result::tagged_claim(tags, claim.scores.len()) {
            return tagged.scores == claim.scores;
        }
        if is_chess(self.position.game_type()) && claim.is_double_loss() && (word == "0" || is_move_notation(word)) {
            // `0-0` is castling, unless it stands alone and is illegal, or where White's move would have a number.
            let is_alone = self.entries.is_empty() && self.position.canonical("O-O").is_err();
            return tag::find(tags, "Result").is_none()
                && (is_alone || (self.is_numbered && self.position.turn() == 0));
        }
        // After a move, `+/-` and `=` judge the position.
        (self.entries.is_empty() || !words::bare(word).is_empty()) && self.position.canonical(word).is_err()
    }

    /// The rules see a word first, since a plugged-in game may spell its moves like anything, even a move number.
    fn read_word(&mut self, word: &str, line: usize, movetext: &mut Lexer) -> Result<(), BadGame> {
        let bare = words::bare(word);
        if self.null_move.is_some() {
            if !words::is_digits(bare) && !words::is_note(word) && !words::is_null_move(word) {
                self.leave_out_move();
            }
            return Ok(());
        }
        if let Some(seat) = words::withdrawn_seat(word) {
            return self.withdraw(seat, line);
        }
        if is_chess(self.position.game_type()) && words::is_null_move(word) {
            let cause = "a side cannot pass, so the game stops at this null move and the later moves are left out";
            self.null_move = Some(BadGame::new(line, Problem::IllegalMove, cause).at_move(word));
            return Ok(());
        }
        let refusal = match self.play(word, line) {
            Ok(()) => return Ok(()),
            Err(_) if self.play_novelty(bare, line) => return Ok(()),
            Err(refusal) if refusal.problem == Problem::MalformedMove => refusal,
            Err(refusal) => return Err(refusal),
        };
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
        if words::rejoin(word, &mut ahead).is_some_and(|whole| self.play(words::bare(&whole), line).is_ok()) {
            *movetext = ahead;
            return Ok(());
        }
        // Digits are a move number without its dot.
        let is_note = is_chess(self.position.game_type()) && words::is_note(word);
        if is_note || words::is_digits(word) { Ok(()) } else { Err(refusal) }
    }

    /// Plays a chess move that has the mark of a novelty joined to it, as in `Bb5N`. On a last rank that is a promotion.
    fn play_novelty(&mut self, word: &str, line: usize) -> bool {
        let is_promotion = |text: &str| text.starts_with(char::is_lowercase) && text.ends_with(['1', '8']);
        let text = word.strip_suffix('N').map(words::bare).filter(|text| !is_promotion(text));
        is_chess(self.position.game_type()) && text.is_some_and(|text| self.play(text, line).is_ok())
    }

    /// Replaces any other warning, since moves that were left out matter most.
    fn leave_out_move(&mut self) {
        self.warning.clone_from(&self.null_move);
    }

    fn read_clock(&mut self, comment: &str, line: usize) {
        let (Some(Entry::Move { clock: clock @ None, .. }), None) = (self.entries.last_mut(), &self.null_move) else {
            return;
        };
        let Some(reading) = self.clocks.get_mut(self.last_mover).and_then(|clock| clock.read(comment)) else { return };
        *clock = Some(reading.time);
        if reading.is_guess {
            let cause = "a %clk with two parts was read as minutes and seconds; if it is hours and minutes, add a tag \
                         such as [TimeControl \"7200\"]";
            self.warning.get_or_insert_with(|| malformed(line, cause));
        }
    }

    fn play(&mut self, text: &str, line: usize) -> Result<(), BadGame> {
        // People do play on past an automatic draw in chess. Other games are over when their rules say so.
        let is_over = !is_chess(self.position.game_type()) && self.position.outcome().is_some();
        let mover = self.position.turn();
        let played = match is_over {
            true => self.position.canonical(text).and(Err(MoveError::Illegal("the game is already over".into()))),
            false => self.position.play(text),
        };
        match played {
            Ok(played) => self.entries.push(Entry::Move { text: played.text, clock: None }),
            Err(MoveError::Illegal(cause)) => return Err(BadGame::new(line, Problem::IllegalMove, cause)),
            Err(error) => return Err(malformed(line, &error.to_string())),
        }
        self.last_mover = mover;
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
