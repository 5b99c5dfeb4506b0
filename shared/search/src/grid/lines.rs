//! The marks on a grid, kept as a mask for each row, column and diagonal.

use turnhall_domain::grid::{DIRECTIONS, Grid};

use super::cells::bits;
use super::pattern::{Line, gaps};

/// Where a cell lies on one of its four lines.
#[derive(Clone, Copy, Default)]
struct Place {
    line: u16,
    at: u16,
}

/// K cells in a row.
#[derive(Clone, Copy)]
pub(super) struct Window {
    line: usize,
    mask: u64,
}

pub(super) struct Lines {
    /// A line's first cell is bit K - 1, so that shifting by a cell's place centres the line on it.
    masks: Vec<Line>,
    places: Vec<[Place; 4]>,
    /// From a cell to the next along each direction.
    steps: [isize; 4],
    length: usize,
}

impl Lines {
    pub fn new(grid: Grid) -> Self {
        let length = grid.line_length();
        let (mut masks, mut places) = (Vec::new(), vec![[Place::default(); 4]; grid.cells()]);
        for (direction, (right, up)) in DIRECTIONS.into_iter().enumerate() {
            for first in (0..grid.cells()).filter(|&cell| grid.ray(cell, (-right, -up)).next().is_none()) {
                let mut edges = u64::MAX;
                for (at, cell) in (0..).zip(std::iter::once(first).chain(grid.ray(first, (right, up)))) {
                    places[cell][direction] = Place { line: masks.len() as u16, at };
                    edges ^= 1 << (usize::from(at) + length - 1);
                }
                masks.push([edges; 2]);
            }
        }
        Self { masks, places, steps: DIRECTIONS.map(|(right, up)| up * grid.width() as isize + right), length }
    }

    /// Marks the cell, or takes its mark away.
    #[inline]
    pub fn toggle(&mut self, cell: usize, side: usize) {
        for place in self.places[cell] {
            self.masks[usize::from(place.line)][side] ^= 1 << (usize::from(place.at) + self.length - 1);
        }
    }

    /// The line through a cell, with that cell at bit K - 1.
    #[inline]
    pub fn around(&self, cell: usize, direction: usize) -> Line {
        let place = self.places[cell][direction];
        self.masks[usize::from(place.line)].map(|mask| mask >> place.at)
    }

    /// The free cells that can share a window with `cell` along a direction, and the line around each.
    #[inline]
    pub fn neighbours(&self, cell: usize, direction: usize) -> impl Iterator<Item = (usize, Line)> + use<> {
        let (place, step, reach) = (self.places[cell][direction], self.steps[direction], self.length - 1);
        let (line, at) = (self.masks[usize::from(place.line)], usize::from(place.at));
        let free = (!(line[0] | line[1]) & ((2 << (2 * reach)) - 1) << at) >> reach;
        bits(free).map(move |other| {
            (cell.wrapping_add_signed((other as isize - at as isize) * step), line.map(|mask| mask >> other))
        })
    }

    /// The cells along a direction that would complete a line once the side had marked `cell`.
    pub fn completions(&self, cell: usize, direction: usize, side: usize) -> impl Iterator<Item = usize> + use<> {
        let (step, reach) = (self.steps[direction], self.length as isize - 1);
        let last_gaps = gaps(self.around(cell, direction), side, self.length).filter(|gap| gap.is_power_of_two());
        bits(last_gaps.fold(0, |all, gap| all | gap))
            .map(move |bit| cell.wrapping_add_signed((bit as isize - reach) * step))
    }

    /// The windows in which the side could still make a line.
    pub fn windows(&self, side: usize) -> Vec<Window> {
        let starts =
            |line| (0..64 - self.length).map(move |start| Window { line, mask: ((1 << self.length) - 1) << start });
        (0..self.masks.len()).flat_map(starts).filter(|&window| self.missing(window, side).is_some()).collect()
    }

    /// How many marks the side lacks in a window, unless the other side has spoilt it.
    #[inline]
    pub fn missing(&self, Window { line, mask }: Window, side: usize) -> Option<u32> {
        (self.masks[line][1 - side] & mask == 0).then(|| (mask & !self.masks[line][side]).count_ones())
    }
}
