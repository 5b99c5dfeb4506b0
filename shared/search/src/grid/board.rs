//! A two-player grid that keeps every free cell's patterns, and the sums of their worth, up to date move by move.

use fastrand::Rng;
use turnhall_domain::grid::{Grid, GridState};
use turnhall_domain::rules::Rules;

use super::cells::Cells;
use super::features::Patterns;
use super::lines::Lines;
use super::outlook::{Outlooks, THREATS, Threat, WORTH_PER_POINT, outlooks};
use super::pattern::{Classifier, Line};
use crate::score::GUESS_LIMIT;

/// Both sides' [`Patterns`] at a cell, the first side's in the low half. 0 for a taken cell.
type Both = u32;

/// One side's view of the free cells.
#[derive(Clone, Debug, Default, PartialEq)]
struct Prospects {
    /// As the side to move, and as the side that waits.
    worth: [i32; 2],
    cells: [Cells; THREATS],
    counts: [i16; THREATS],
}

pub(super) struct Board {
    grid: Grid,
    lines: Lines,
    classifier: Classifier,
    outlooks: &'static Outlooks,
    patterns: Vec<Both>,
    prospects: [Prospects; 2],
    is_taken: Vec<bool>,
    turn: usize,
    key: u64,
    cell_keys: Vec<[u64; 2]>,
    /// Each move, and the length of `changes` before it.
    moves: Vec<(usize, usize)>,
    changes: Vec<(u16, Both)>,
}

const TURN_KEY: u64 = 0x9e37_79b9_7f4a_7c15;

impl Board {
    pub fn new(state: &GridState) -> Option<Self> {
        let (grid, mut keys) = (state.grid(), Rng::with_seed(0));
        let mut board = Self {
            grid,
            lines: Lines::new(grid),
            classifier: Classifier::new(grid.line_length()),
            outlooks: outlooks()?,
            patterns: vec![0; grid.cells()],
            prospects: Default::default(),
            is_taken: (0..grid.cells()).map(|cell| state.owner(cell).is_some()).collect(),
            turn: grid.turn(state),
            key: TURN_KEY * grid.turn(state) as u64,
            cell_keys: (0..grid.cells()).map(|_| [keys.u64(..), keys.u64(..)]).collect(),
            moves: Vec::new(),
            changes: Vec::new(),
        };
        for (cell, side) in (0..grid.cells()).filter_map(|cell| Some((cell, state.owner(cell)?))) {
            board.lines.toggle(cell, side);
            board.key ^= board.cell_keys[cell][side];
        }
        for cell in (0..grid.cells()).filter(|&cell| state.owner(cell).is_none()) {
            let along = |direction| board.classify(board.lines.around(cell, direction), direction);
            board.set(cell, (0..4).map(along).sum());
        }
        Some(board)
    }

    pub fn place(&mut self, cell: usize) {
        self.moves.push((cell, self.changes.len()));
        self.toggle(cell);
        self.change(cell, 0);
        for direction in 0..4 {
            let others = !(0x000f_000f << (4 * direction));
            for (near, line) in self.lines.neighbours(cell, direction) {
                self.change(near, self.patterns[near] & others | self.classify(line, direction));
            }
        }
        self.pass();
    }

    pub fn undo(&mut self) {
        let Some((cell, kept)) = self.moves.pop() else { return };
        self.pass();
        self.toggle(cell);
        for index in kept..self.changes.len() {
            let (cell, before) = self.changes[index];
            self.set(cell.into(), before);
        }
        self.changes.truncate(kept);
    }

    /// Hands the turn over. A second pass takes the first back.
    pub fn pass(&mut self) {
        self.turn = 1 - self.turn;
        self.key ^= TURN_KEY;
    }

    fn toggle(&mut self, cell: usize) {
        self.lines.toggle(cell, self.turn);
        self.is_taken[cell] ^= true;
        self.key ^= self.cell_keys[cell][self.turn];
    }

    #[inline]
    fn classify(&self, line: Line, direction: usize) -> Both {
        let patterns = Both::from(self.classifier.patterns(line));
        (patterns & 15 | patterns >> 4 << 16) << (4 * direction)
    }

    #[inline]
    fn change(&mut self, cell: usize, patterns: Both) {
        if self.patterns[cell] != patterns {
            self.changes.push((cell as u16, self.patterns[cell]));
            self.set(cell, patterns);
        }
    }

    #[inline(always)]
    fn set(&mut self, cell: usize, patterns: Both) {
        let before = std::mem::replace(&mut self.patterns[cell], patterns);
        for (prospects, shift) in self.prospects.iter_mut().zip([0, 16]) {
            let [old, new] = [before, patterns].map(|both| &self.outlooks[usize::from((both >> shift) as Patterns)]);
            for role in 0..2 {
                prospects.worth[role] += i32::from(new.weight.worth[role] - old.weight.worth[role]);
            }
            if old.threat != new.threat {
                for (threat, change) in [(old.threat, -1), (new.threat, 1)] {
                    prospects.cells[threat as usize].toggle(cell);
                    prospects.counts[threat as usize] += change;
                }
            }
        }
    }

    /// A guess for the side to move.
    pub fn evaluate(&self) -> i32 {
        let guess = self.prospects[self.turn].worth[0] - self.prospects[1 - self.turn].worth[1];
        (guess / WORTH_PER_POINT).clamp(-GUESS_LIMIT / 2, GUESS_LIMIT / 2)
    }

    /// How likely a cell is the best move: what it builds, and what it spoils.
    #[inline]
    pub fn promise(&self, cell: usize) -> i32 {
        let of = |role: usize| self.outlooks[usize::from(self.patterns(cell, self.turn ^ role))].weight.promise[role];
        i32::from(of(0)) + i32::from(of(1))
    }

    #[inline]
    pub fn patterns(&self, cell: usize, side: usize) -> Patterns {
        (self.patterns[cell] >> (16 * side)) as Patterns
    }

    #[inline]
    pub fn threat(&self, cell: usize, side: usize) -> Threat {
        self.outlooks[usize::from(self.patterns(cell, side))].threat
    }

    /// How many cells would make exactly this threat.
    #[inline]
    pub fn count(&self, side: usize, threat: Threat) -> i16 {
        self.prospects[side].counts[threat as usize]
    }

    /// The cells that would make exactly this threat.
    #[inline]
    pub fn cells(&self, side: usize, threat: Threat) -> Cells {
        self.prospects[side].cells[threat as usize]
    }

    /// The cells that would make this threat or a stronger one.
    #[inline]
    pub fn cells_from(&self, side: usize, threat: Threat) -> Cells {
        self.prospects[side].cells[threat as usize..].iter().fold(Cells::default(), |all, &cells| all | cells)
    }

    /// Whether the side can still make a line.
    pub fn has_room(&self, side: usize) -> bool {
        // Every cell starts as dead without being counted, so this count is minus the number of live cells.
        self.count(side, Threat::Dead) < 0
    }

    pub fn is_free(&self, cell: usize) -> bool {
        self.is_taken.get(cell) == Some(&false)
    }

    pub fn free_cells(&self) -> u32 {
        self.is_taken.iter().map(|&is_taken| u32::from(!is_taken)).sum()
    }

    pub fn is_empty(&self) -> bool {
        !self.is_taken.contains(&true)
    }

    pub fn grid(&self) -> Grid {
        self.grid
    }

    pub fn lines(&self) -> &Lines {
        &self.lines
    }

    pub fn turn(&self) -> usize {
        self.turn
    }

    pub fn key(&self) -> u64 {
        self.key
    }
}

#[cfg(test)]
mod tests {
    use turnhall_domain::registry::Registry;

    use super::*;

    #[test]
    fn what_is_kept_move_by_move_equals_a_fresh_count_also_after_an_undo() {
        let mut rng = Rng::with_seed(1);
        for name in ["tic-tac-toe", "gomoku", "mnk-7x3-5", "mnk-4x9-2", "mnk-9x8-7", "mnk-25x4-25"] {
            let mut state: GridState = Registry::standard().resolve(name).unwrap().start().state().cloned().unwrap();
            let (grid, mut board) = (state.grid(), Board::new(&state).unwrap());
            while grid.outcome(&state).is_none() {
                let fresh = Board::new(&state).unwrap();
                board.place(rng.choice(grid.legal_moves(&state)).unwrap());
                board.undo();
                assert!(
                    (&board.patterns, &board.prospects, board.key) == (&fresh.patterns, &fresh.prospects, fresh.key)
                );

                let cell = rng.choice(grid.legal_moves(&state)).unwrap();
                let wins = board.threat(cell, board.turn) == Threat::Five;
                board.place(cell);
                grid.play(&mut state, &cell);
                assert_eq!(wins, grid.outcome(&state).is_some_and(|outcome| outcome.reason == "line"), "{name}");
            }
        }
    }
}
