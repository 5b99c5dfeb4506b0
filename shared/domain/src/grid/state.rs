//! The marks on a grid, and finding a win from the last move alone.

use super::{DIRECTIONS, Grid, MARKS};

/// A position in a [`Grid`] game.
#[derive(Clone, Debug)]
pub struct GridState {
    grid: Grid,
    owners: Vec<Option<u8>>,
    free_cells: usize,
    /// Each seat's marks in every row, every column and both diagonals. Empty unless the board is a square whose side
    /// is K, where those are the only lines.
    line_counts: Vec<[u8; MARKS.len()]>,
    pub(super) withdrawn: [bool; MARKS.len()],
    pub(super) turn: usize,
    pub(super) winning_move: Option<usize>,
}

impl GridState {
    pub(super) fn empty(grid: Grid) -> Self {
        let side = grid.line_length();
        let counted_lines = if grid.width() == side && grid.height() == side { 2 * side + 2 } else { 0 };
        Self {
            grid,
            owners: vec![None; grid.cells()],
            free_cells: grid.cells(),
            line_counts: vec![[0; MARKS.len()]; counted_lines],
            withdrawn: [false; MARKS.len()],
            turn: 0,
            winning_move: None,
        }
    }

    /// The game that this is a position of.
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// The seat that has marked the cell.
    #[inline]
    pub fn owner(&self, cell: usize) -> Option<usize> {
        self.owners.get(cell).copied().flatten().map(usize::from)
    }

    pub(super) fn winner(&self) -> Option<usize> {
        self.owner(self.winning_move?)
    }

    pub(super) fn is_over(&self) -> bool {
        self.winning_move.is_some() || self.free_cells == 0
    }

    pub(super) fn is_playing(&self, seat: usize) -> bool {
        seat < self.grid.players() && !self.withdrawn[seat]
    }

    pub(super) fn withdrawn_seats(&self) -> impl Iterator<Item = usize> {
        (0..self.grid.players()).filter(|&seat| self.withdrawn[seat])
    }

    /// The seat that moves after `seat`.
    pub(super) fn seat_after(&self, seat: usize) -> usize {
        let players = self.grid.players();
        (1..players).map(|step| (seat + step) % players).find(|&next| self.is_playing(next)).unwrap_or(seat)
    }

    pub(super) fn pass_turn(&mut self) {
        self.turn = self.seat_after(self.turn);
    }

    pub(super) fn withdraw(&mut self, seat: usize) -> bool {
        let players = self.grid.players();
        let others = (0..players).filter(|&other| other != seat && self.is_playing(other)).count();
        if seat >= players || others < 2 || self.is_over() {
            return false;
        }
        self.withdrawn[seat] = true;
        if self.turn == seat {
            self.pass_turn();
        }
        true
    }

    /// Marks a free cell, and notes whether that completes a line.
    pub(super) fn place(&mut self, cell: usize, seat: usize) {
        self.owners[cell] = Some(seat as u8);
        self.free_cells -= 1;
        let completes_line =
            if self.line_counts.is_empty() { self.line_through(cell).is_some() } else { self.count_mark(cell, seat) };
        if completes_line {
            self.winning_move = Some(cell);
        }
    }

    /// Adds a mark to the running counts. Returns whether it fills a line.
    fn count_mark(&mut self, cell: usize, seat: usize) -> bool {
        let side = self.grid.width();
        let (column, row) = (cell % side, cell / side);
        let rising = (column == row).then_some(2 * side);
        let falling = (column + row == side - 1).then_some(2 * side + 1);
        let mut filled = false;
        for line in [Some(row), Some(side + column), rising, falling].into_iter().flatten() {
            self.line_counts[line][seat] += 1;
            filled |= usize::from(self.line_counts[line][seat]) == side;
        }
        filled
    }

    /// The direction in which the mark on `cell` is part of K in a row.
    pub(super) fn line_through(&self, cell: usize) -> Option<(isize, isize)> {
        let needed = self.grid.line_length() - 1;
        self.owner(cell)?;
        DIRECTIONS.into_iter().find(|&(right, up)| {
            self.run(cell, (right, up)).chain(self.run(cell, (-right, -up))).take(needed).count() == needed
        })
    }

    /// The whole run that the winning move made, which may be longer than K. Empty while nobody has won.
    pub(super) fn winning_line(&self) -> Vec<usize> {
        let Some(cell) = self.winning_move else { return Vec::new() };
        let Some((right, up)) = self.line_through(cell) else { return Vec::new() };
        let end = self.run(cell, (-right, -up)).last().unwrap_or(cell);
        std::iter::once(end).chain(self.run(end, (right, up))).collect()
    }

    /// The unbroken marks beyond `cell` that are the same as its own.
    fn run(&self, cell: usize, direction: (isize, isize)) -> impl Iterator<Item = usize> {
        self.grid.ray(cell, direction).take_while(move |&next| self.owners[next] == self.owners[cell])
    }
}
