//! The sizes that a grid game may have, and its geometry.

use std::ops::RangeInclusive;

pub(crate) const NAME_PREFIX: &str = "mnk-";

/// The four ways a line can run, as steps in column and row.
pub const DIRECTIONS: [(isize, isize); 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];

const SIDE_LENGTHS: RangeInclusive<usize> = 3..=25;

/// The rules of one m,n,k game. Cells are numbered row by row from `a1`, at the bottom left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    width: usize,
    height: usize,
    line_length: usize,
    players: usize,
}

impl Grid {
    /// Three in a row on 3×3.
    pub const TIC_TAC_TOE: Self = Self { width: 3, height: 3, line_length: 3, players: 2 };
    pub(crate) const GOMOKU: Self = Self { width: 15, height: 15, line_length: 5, players: 2 };

    /// Reads `WxH-K` or `WxH-K-Np`. The error says what would work.
    pub(crate) fn from_dimensions(text: &str) -> Result<Self, String> {
        let grid = Self::read_dimensions(text)
            .ok_or("a grid is named mnk-WxH-K or mnk-WxH-K-Np in plain numbers, such as mnk-7x6-4 or mnk-9x9-4-3p")?;
        if !SIDE_LENGTHS.contains(&grid.width) || !SIDE_LENGTHS.contains(&grid.height) {
            return Err(format!("a grid has {} to {} columns and rows", SIDE_LENGTHS.start(), SIDE_LENGTHS.end()));
        }
        let longer_side = grid.width.max(grid.height);
        if !(2..=longer_side).contains(&grid.line_length) {
            return Err(format!("a line on that board is 2 to {longer_side} cells long"));
        }
        if !(2..=super::MARKS.len()).contains(&grid.players) {
            return Err(format!("a grid game has 2 to {} players", super::MARKS.len()));
        }
        Ok(grid)
    }

    fn read_dimensions(text: &str) -> Option<Self> {
        // `parse` alone would let `03` and `+3` through.
        let number = |digits: &str| digits.parse().ok().filter(|value: &usize| value.to_string() == digits);
        let (width, rest) = text.split_once('x')?;
        let (height, rest) = rest.split_once('-')?;
        let (line_length, players) = rest.split_once('-').unwrap_or((rest, "2p"));
        Some(Self {
            width: number(width)?,
            height: number(height)?,
            line_length: number(line_length)?,
            players: number(players.strip_suffix('p')?)?,
        })
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// How many marks in a row win.
    pub fn line_length(&self) -> usize {
        self.line_length
    }

    /// The number of seats.
    pub fn players(&self) -> usize {
        self.players
    }

    /// The number of cells.
    pub fn cells(&self) -> usize {
        self.width * self.height
    }

    /// The cells from beside `cell` to the edge of the board, by steps in column and row.
    #[inline]
    pub fn ray(&self, cell: usize, (right, up): (isize, isize)) -> impl Iterator<Item = usize> + use<> {
        let Self { width, height, .. } = *self;
        let (mut column, mut row) = (cell % width, cell / width);
        std::iter::from_fn(move || {
            column = column.checked_add_signed(right).filter(|&column| column < width)?;
            row = row.checked_add_signed(up).filter(|&row| row < height)?;
            Some(row * width + column)
        })
    }
}
