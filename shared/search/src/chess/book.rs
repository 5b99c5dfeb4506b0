//! The opening book, which `turnhall-trainer chess-book` writes from this engine's own searches.
//!
//! A line is a position and its choices: `FEN | depth evaluation move move… | depth evaluation move move…`.

use fastrand::Rng;
use turnhall_domain::chess::ChessState;

use crate::Answer;

const BOOK: &str = include_str!("book.txt");
const SEPARATOR: &str = " | ";
/// A position with a longer run of reversible moves behind it is searched, because the book knows no history.
const MOST_REVERSIBLE_MOVES: u16 = 8;

pub(super) fn choose(state: &ChessState, rng: &mut Rng) -> Option<Answer> {
    if state.occurrences() > 1 || state.board().raw().move_counter > MOST_REVERSIBLE_MOVES {
        return None;
    }
    let heading = heading(state);
    let choices: Vec<_> = BOOK.lines().find_map(|line| line.strip_prefix(&heading))?.split(SEPARATOR).collect();
    let mut words = rng.choice(choices)?.split(' ');
    let (depth, evaluation) = (words.next()?.parse().ok()?, words.next()?.parse().ok()?);
    let line: Vec<_> = words.map(str::to_owned).collect();
    Some(Answer { best_move: line.first()?.clone(), evaluation, win_in: None, line, depth, nodes: 0 })
}

/// The book's line for a position in which any of `choices` may be played.
pub fn book_entry(state: &ChessState, choices: &[Answer]) -> String {
    let describe = |choice: &Answer| format!("{} {} {}", choice.depth, choice.evaluation, choice.line.join(" "));
    heading(state) + &choices.iter().map(describe).collect::<Vec<_>>().join(SEPARATOR)
}

/// FEN without its counters, so that every order of moves finds the position.
fn heading(state: &ChessState) -> String {
    state.board().as_fen().split(' ').take(4).collect::<Vec<_>>().join(" ") + SEPARATOR
}
