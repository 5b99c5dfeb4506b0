//! A game in progress.

use turnhall_domain::game_type::{GameType, Position};
use turnhall_domain::grid::{Grid, GridState};
use turnhall_domain::record::{Entry, Record};
use turnhall_domain::rules::Outcome;
use turnhall_engine::Point;

use crate::Result;

#[derive(Clone)]
pub struct Game {
    pub start: Position,
    /// Since the start, in their canonical spelling.
    pub moves: Vec<String>,
    pub position: Position,
}

impl Game {
    pub fn new(start: Position) -> Self {
        Self { position: start.clone(), start, moves: Vec::new() }
    }

    /// An unfinished game from moves with spaces between them. On a grid, a move may also be `X,Y`.
    pub fn after(game_type: &GameType, moves: &str) -> Result<Self> {
        let mut game = Self::new(game_type.start());
        for text in moves.split_whitespace() {
            match game.grid().zip(text.parse::<Point>().ok()) {
                Some((grid, point)) => game.play(&point.to_move(grid)?)?,
                None => game.play(text)?,
            }
        }
        match game.outcome() {
            Some(outcome) => Err(format!("the game is already over: {}", outcome.reason).into()),
            None => Ok(game),
        }
    }

    pub fn play(&mut self, text: &str) -> Result<()> {
        self.moves.push(self.position.play(text)?.text);
        Ok(())
    }

    pub fn seats(&self) -> usize {
        self.position.game_type().sides().len()
    }

    pub fn grid(&self) -> Option<Grid> {
        self.position.state::<GridState>().map(GridState::grid)
    }

    /// Every draw that can be claimed is.
    pub fn outcome(&self) -> Option<Outcome> {
        self.position.outcome().or_else(|| Some(Outcome::draw(self.seats(), self.position.claimable_draw()?)))
    }

    pub fn record(&self) -> Record {
        let entries = self.moves.iter().map(|text| Entry::Move { text: text.clone(), clock: None }).collect();
        Record { entries, ..Record::new(self.start.clone()) }
    }
}
