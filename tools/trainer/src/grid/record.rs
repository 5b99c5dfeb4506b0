//! A file of gomoku games, one to a line: the first player's result, the opening's moves, then `MOVE:SCORE` for each
//! move that was searched.

use std::path::Path;

use turnhall_domain::grid::GridState;
use turnhall_domain::rules::Rules;

use super::{after, start};
use crate::{Result, files};

pub const GAME: &str = "gomoku";

/// A position that was searched. The score and the result are the mover's.
pub struct Sample {
    pub state: GridState,
    pub best_move: usize,
    pub score: i32,
    pub result: f32,
}

pub fn read(path: &Path) -> Result<Vec<Vec<Sample>>> {
    files::read_lines(path, game)
}

fn game(line: &str) -> Result<Vec<Sample>> {
    let mut fields = line.split_whitespace();
    let result =
        fields.next().and_then(|field| field.parse::<f32>().ok()).filter(|result| (0.0..=1.0).contains(result));
    let result = result.ok_or("a line must start with a result from 0 to 1")?;
    let (mut state, mut samples) = (start(GAME)?, Vec::new());
    for field in fields {
        let (name, score) = field.split_once(':').map_or((field, None), |(name, score)| (name, Some(score)));
        let best_move = state.grid().parse_move(&state, name)?;
        if let Some(score) = score {
            let result = if state.grid().turn(&state) == 0 { result } else { 1.0 - result };
            let score = score.parse().map_err(|_| format!("{field} has no whole number for its score"))?;
            samples.push(Sample { state: state.clone(), best_move, score, result });
        }
        state = after(&state, best_move);
    }
    Ok(samples)
}
