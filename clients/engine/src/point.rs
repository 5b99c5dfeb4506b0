//! Cells as Gomocup writes them.

use std::fmt;
use std::str::FromStr;

use turnhall_domain::grid::Grid;
use turnhall_domain::rules::Rules;

/// A column and a row, both from zero: `0,0` is `a1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Point {
    pub(crate) x: usize,
    pub(crate) y: usize,
}

impl Point {
    /// The point that a move such as `h8` marks.
    pub fn from_move(grid: Grid, text: &str) -> Result<Self, String> {
        let cell = grid.parse_move(&grid.start(), text).map_err(|error| error.to_string())?;
        Ok(Self { x: cell % grid.width(), y: cell / grid.width() })
    }

    /// The move that marks this point, if it is on the board.
    pub fn to_move(self, grid: Grid) -> Result<String, String> {
        self.cell(grid).map(|cell| grid.format_move(&cell))
    }

    pub(crate) fn cell(self, grid: Grid) -> Result<usize, String> {
        match self.x < grid.width() && self.y < grid.height() {
            true => Ok(self.y * grid.width() + self.x),
            false => Err(format!("{self} is off the board, which ends at {},{}", grid.width() - 1, grid.height() - 1)),
        }
    }
}

impl FromStr for Point {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let read = |(x, y): (&str, &str)| Some(Self { x: x.trim().parse().ok()?, y: y.trim().parse().ok()? });
        text.split_once(',').and_then(read).ok_or_else(|| "expected two whole numbers, such as 7,7".into())
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}
