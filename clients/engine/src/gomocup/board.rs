//! The stones as a Gomocup manager tells of them: by owner, with no colours and in no promised order.

use turnhall_domain::game_type::{GameType, Position};
use turnhall_domain::grid::{Grid, GridState};
use turnhall_domain::registry::Registry;

use crate::Point;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Engine,
    Opponent,
}

#[derive(Clone)]
pub struct Board {
    game_type: GameType,
    pub grid: Grid,
    stones: Vec<Option<Owner>>,
}

impl Board {
    pub fn new(width: usize, height: usize, line_length: usize) -> Result<Self, String> {
        let name = format!("mnk-{width}x{height}-{line_length}");
        let game_type = Registry::standard().resolve(&name).map_err(|error| error.to_string())?;
        let grid = game_type.start().state::<GridState>().ok_or("that game has no grid")?.grid();
        Ok(Self { game_type, grid, stones: vec![None; grid.cells()] })
    }

    pub fn clear(&mut self) {
        self.stones.fill(None);
    }

    pub fn place(&mut self, point: Point, owner: Owner) -> Result<(), String> {
        let stone = &mut self.stones[point.cell(self.grid)?];
        if stone.is_some() {
            return Err(format!("{point} is already taken"));
        }
        *stone = Some(owner);
        Ok(())
    }

    /// Reads one `X,Y,OWNER` of the `BOARD` command.
    pub fn place_listed(&mut self, line: &str) -> Result<(), String> {
        let (point, owner) = match line.rsplit_once(',').map(|(point, owner)| (point, owner.trim())) {
            Some((point, "1")) => (point, Owner::Engine),
            Some((point, "2")) => (point, Owner::Opponent),
            _ => return Err("expected X,Y,1 for the engine's stone or X,Y,2 for the opponent's".into()),
        };
        self.place(point.parse()?, owner)
    }

    pub fn take_back(&mut self, point: Point) -> Result<(), String> {
        self.stones[point.cell(self.grid)?].take().map(drop).ok_or_else(|| format!("{point} is empty"))
    }

    /// The position with the engine to move.
    pub fn position(&self) -> Result<Position, String> {
        let count = |owner| self.stones.iter().filter(|&&stone| stone == Some(owner)).count();
        let (own, others) = (count(Owner::Engine), count(Owner::Opponent));
        let (own_mark, other_mark) = match others.checked_sub(own) {
            Some(0) => ('x', 'o'),
            Some(1) => ('o', 'x'),
            _ => return Err(format!("it cannot be the engine's turn with {own} stones to the opponent's {others}")),
        };
        let mark = |stone: &Option<Owner>| match stone {
            Some(Owner::Engine) => own_mark,
            Some(Owner::Opponent) => other_mark,
            None => '.',
        };
        let rows = self.stones.chunks(self.grid.width()).rev().map(|row| row.iter().map(mark).collect());
        let text = format!("{} {own_mark}", rows.collect::<Vec<String>>().join("/"));
        self.game_type.position(&text).map_err(|error| error.to_string())
    }
}
