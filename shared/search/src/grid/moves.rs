//! Which moves a position leaves, and in what order to try them.

use super::board::Board;
use super::cells::Cells;
use super::outlook::Threat;
use super::pattern::Pattern;

/// What the threats on the board decide for the side to move, with no search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Urgency {
    /// The cell wins, in this many plies.
    Wins(usize, i32),
    /// The other side has two cells that complete a line. This is one of them.
    Loses(usize),
    /// The other side would complete a line on this cell.
    MustBlock(usize),
    /// Neither side can make a line.
    Drawn,
    Open,
}

impl Board {
    #[inline]
    pub fn urgency(&self) -> Urgency {
        let (mover, other) = (self.turn(), 1 - self.turn());
        let first = |side, threat| (self.count(side, threat) > 0).then(|| self.cells(side, threat).iter().next())?;
        if let Some(cell) = first(mover, Threat::Five) {
            Urgency::Wins(cell, 1)
        } else if let Some(cell) = first(other, Threat::Five) {
            if self.count(other, Threat::Five) > 1 { Urgency::Loses(cell) } else { Urgency::MustBlock(cell) }
        } else if let Some(cell) = first(mover, Threat::OpenFour) {
            Urgency::Wins(cell, 3)
        } else if self.has_room(mover) || self.has_room(other) {
            Urgency::Open
        } else {
            Urgency::Drawn
        }
    }

    /// Whether the other side would make an open four if it could move again.
    #[inline]
    pub fn is_threatened(&self) -> bool {
        self.count(1 - self.turn(), Threat::OpenFour) > 0
    }

    /// The cells that stop every open four that the other side threatens.
    pub fn parries(&self) -> Cells {
        let other = 1 - self.turn();
        let against = |cell: usize| {
            let mut parries = Cells::default();
            let patterns = self.patterns(cell, other);
            let directions = (0..4).filter(|direction| patterns >> (4 * direction) & 15 >= Pattern::Four as u16);
            let ends = directions.flat_map(|direction| self.lines().completions(cell, direction, other));
            // Taking one of three ways to complete a line still leaves two.
            if ends.inspect(|&end| parries.toggle(end)).count() > 2 {
                parries = Cells::default();
            }
            parries.toggle(cell);
            parries
        };
        self.cells(other, Threat::OpenFour).iter().map(against).reduce(|all, cells| all & cells).unwrap_or_default()
    }

    /// Every move that does not lose at once to a threatened open four: a parry, or a four that must be answered first.
    pub fn defences(&self) -> Cells {
        self.parries() | self.cells_from(self.turn(), Threat::Four)
    }

    /// The cells that can still be part of a line. Another mark never hurts, so one of them is always a best move.
    pub fn live_cells(&self) -> Cells {
        self.cells_from(0, Threat::Remote) | self.cells_from(1, Threat::Remote)
    }

    /// The live cells that share a window with a mark, or else all live cells.
    pub fn near_cells(&self) -> Cells {
        let near = self.cells_from(0, Threat::Quiet) | self.cells_from(1, Threat::Quiet);
        if near.is_empty() { self.live_cells() } else { near }
    }

    /// The moves worth searching in an [open](Urgency::Open) position.
    pub fn candidates(&self) -> Cells {
        if self.is_threatened() { self.defences() } else { self.near_cells() }
    }
}

/// The untried moves of every position on the way from the root, so that a node allocates nothing.
#[derive(Default)]
pub(super) struct MoveStack(Vec<i32>);

/// Where one position's moves begin.
#[derive(Clone, Copy)]
pub(super) struct Untried(usize);

const CELL_BITS: u32 = 10;

impl MoveStack {
    /// `first` is tried first if it is among the cells, and the rest by their priority.
    #[inline]
    pub fn open(&mut self, cells: Cells, first: Option<usize>, priority: impl Fn(usize) -> i32) -> Untried {
        let start = Untried(self.0.len());
        let rank = |cell| if Some(cell) == first { i32::from(i16::MAX) } else { priority(cell) };
        self.0.extend(cells.iter().map(|cell| rank(cell) << CELL_BITS | cell as i32));
        start
    }

    #[inline]
    pub fn next(&mut self, Untried(start): Untried) -> Option<usize> {
        let best = *self.0[start..].iter().max()?;
        let index = self.0[start..].iter().position(|&entry| entry == best)?;
        Some((self.0.swap_remove(start + index) & ((1 << CELL_BITS) - 1)) as usize)
    }

    #[inline]
    pub fn close(&mut self, Untried(start): Untried) {
        self.0.truncate(start);
    }
}

/// A move as the transposition table keeps it.
pub(super) fn pack(cell: Option<usize>) -> u16 {
    cell.map_or(0, |cell| cell as u16 + 1)
}

pub(super) fn unpack(packed: u16) -> Option<usize> {
    usize::from(packed).checked_sub(1)
}
