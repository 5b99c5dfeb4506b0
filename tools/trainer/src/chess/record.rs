//! Games as the tuner needs them, one to a line: `result;score FEN;score FEN…`, all from White's side.

use std::path::Path;

use turnhall_domain::chess::{Chess, ChessState};
use turnhall_domain::rules::Rules;

use super::fit::expected_result;
use crate::{Result, files};

pub struct Game {
    /// 1, 0.5 or 0.
    pub result: f32,
    pub samples: Vec<Sample>,
}

pub struct Sample {
    pub state: ChessState,
    /// What the search made of it.
    pub score: i32,
}

impl Game {
    pub fn line(&self) -> String {
        let describe = |sample: &Sample| format!(";{} {}", sample.score, Chess.format_position(&sample.state));
        format!("{}{}\n", self.result, self.samples.iter().map(describe).collect::<String>())
    }

    /// Each position, and the result that its mover should expect. That is by its own score, except for `later_share`,
    /// which is the next position's target or, for the last, the game's result: the method of TD(λ).
    pub fn targets(&self, later_share: f32) -> impl Iterator<Item = (&ChessState, f32)> {
        self.samples.iter().rev().scan(self.result, move |for_white, Sample { state, score }| {
            *for_white = later_share * *for_white + (1.0 - later_share) * expected_result(*score as f32);
            Some((state, for_mover(state, *for_white)))
        })
    }

    fn parse(line: &str) -> Result<Self> {
        let mut fields = line.split(';');
        let result = fields.next().and_then(|field| field.parse().ok()).filter(|result| (0.0..=1.0).contains(result));
        let sample = |field: &str| -> Result<Sample> {
            let (score, position) = field.split_once(' ').ok_or("a position must follow its score")?;
            Ok(Sample { score: score.parse()?, state: Chess.parse_position(position)? })
        };
        let result = result.ok_or("a game must start with its result, from 0 to 1")?;
        Ok(Self { result, samples: fields.map(sample).collect::<Result<_>>()? })
    }
}

/// Turns White's expected result into that of the side to move.
pub fn for_mover(state: &ChessState, for_white: f32) -> f32 {
    if Chess.turn(state) == 0 { for_white } else { 1.0 - for_white }
}

pub fn read(path: &Path) -> Result<Vec<Game>> {
    files::read_lines(path, Game::parse)
}
