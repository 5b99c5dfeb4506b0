//! Decides whether a bot wants a draw.

use turnhall_domain::chess::ChessState;
use turnhall_domain::game_type::Position;
use turnhall_domain::grid::GridState;
use turnhall_domain::rules::Outcome;
use turnhall_search::Answer;

/// Evaluations, in hundredths of a pawn or the like.
const LOST: i32 = -250;
const LEVEL: i32 = 25;
/// Counting every side's moves.
const MOVES_OF_A_LONG_GAME: usize = 60;
const MEN_OF_AN_ENDGAME: usize = 10;
const MOST_FORCED_MOVES: usize = 16;
/// The field of a FEN that counts towards the fifty-move rule.
const HALFMOVE_CLOCK: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    /// Best play ends in a draw.
    Drawn,
    /// The search's evaluation, from the bot's side.
    Evaluated(i32),
}

impl Standing {
    pub fn found(answer: &Answer, position: &Position, seat: usize) -> Self {
        let fills_the_board = is_grid(position) && answer.depth as usize >= position.legal_moves().len();
        let mut end = position.clone();
        let line_draws = answer.line.iter().all(|text| end.play(text).is_ok())
            && end.outcome().is_some_and(|outcome| Self::at_the_end(&outcome, seat) == Self::Drawn);
        match answer.evaluation {
            0 if fills_the_board || line_draws => Self::Drawn,
            evaluation if position.turn() == seat => Self::Evaluated(evaluation),
            evaluation => Self::Evaluated(-evaluation),
        }
    }

    pub fn at_the_end(outcome: &Outcome, seat: usize) -> Self {
        match outcome.scores.get(seat) {
            Some(&score) if score > 0.5 => Self::Evaluated(i32::MAX),
            Some(&score) if score < 0.5 => Self::Evaluated(i32::MIN),
            _ => Self::Drawn,
        }
    }

    pub fn accepts_draw(self, is_late: bool) -> bool {
        match self {
            Self::Drawn => true,
            Self::Evaluated(evaluation) => evaluation <= if is_late { LEVEL } else { LOST },
        }
    }

    pub fn claims_draw(self) -> bool {
        !matches!(self, Self::Evaluated(1..))
    }
}

/// Whether so little play is left that a level game is likely to stay level.
pub fn is_late(position: &Position, moves_played: usize) -> bool {
    if let Some(state) = position.state::<GridState>() {
        return position.legal_moves().len() * 2 <= state.grid().cells();
    }
    let men = || position.text().chars().take_while(|&letter| letter != ' ').filter(char::is_ascii_alphabetic).count();
    moves_played >= MOVES_OF_A_LONG_GAME || is_chess(position) && men() <= MEN_OF_AN_ENDGAME
}

/// The draw that the mover could claim, with the move that it needs if it needs one.
pub fn open_claim(position: &Position) -> Option<Option<String>> {
    if position.claimable_draw().is_some() {
        return Some(None);
    }
    let allows_claim = |text: &String| {
        let mut after = position.clone();
        after.play(text).is_ok() && after.outcome().is_none() && after.claimable_draw().is_some()
    };
    position.legal_moves().into_iter().find(allows_claim).map(Some)
}

/// The board alone. With its history a search would see the claim itself, and call a won position level.
pub fn without_history(position: &Position) -> Position {
    let text = position.text();
    let reset = |(index, field)| if index == HALFMOVE_CLOCK && is_chess(position) { "0" } else { field };
    let text = text.split(' ').enumerate().map(reset).collect::<Vec<_>>().join(" ");
    position.game_type().position(&text).unwrap_or_else(|_| position.clone())
}

/// A search may give an only move at once, without weighing the position.
pub fn past_forced_moves(mut position: Position) -> Position {
    for _ in 0..MOST_FORCED_MOVES {
        match &position.legal_moves()[..] {
            [only] if position.outcome().is_none() && position.play(only).is_ok() => {}
            _ => break,
        }
    }
    position
}

fn is_grid(position: &Position) -> bool {
    position.state::<GridState>().is_some()
}

fn is_chess(position: &Position) -> bool {
    position.state::<ChessState>().is_some()
}
