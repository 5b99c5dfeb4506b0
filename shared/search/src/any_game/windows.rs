//! A grid as its *windows*: the runs of K cells, each of which a seat can win in until another marks it too.

use std::iter::once;
use std::rc::Rc;

use turnhall_domain::grid::{DIRECTIONS, Grid, GridState};
use turnhall_domain::rules::Rules;

pub(super) const GRID_SEATS: usize = 4;

#[derive(Clone, Copy)]
enum Window {
    Empty,
    Held { seat: u8, marks: u8 },
    Dead,
}

/// What stays the same throughout a search.
struct Layout {
    length: usize,
    is_playing: [bool; GRID_SEATS],
    /// The cells of every window, one window after another.
    cells: Vec<u16>,
    /// The windows through each cell.
    through: Vec<Vec<u16>>,
}

#[derive(Clone)]
pub(super) struct Windows {
    layout: Rc<Layout>,
    windows: Vec<Window>,
    alive: usize,
    /// What each cell is worth to each seat: minus infinity once it is marked.
    pub uses: Vec<[f32; GRID_SEATS]>,
    /// The worth of all of each seat's windows.
    pub prospects: [i32; GRID_SEATS],
    /// Each seat and cell that would complete a line.
    threats: Vec<(usize, usize)>,
    pub winner: Option<usize>,
}

impl Layout {
    fn new(grid: Grid, is_playing: [bool; GRID_SEATS]) -> Self {
        let length = grid.line_length();
        let (mut cells, mut through) = (Vec::new(), vec![Vec::new(); grid.cells()]);
        for (start, direction) in (0..grid.cells()).flat_map(|cell| DIRECTIONS.map(|direction| (cell, direction))) {
            let run = || once(start).chain(grid.ray(start, direction)).take(length);
            if run().count() == length {
                run().for_each(|cell| through[cell].push((cells.len() / length) as u16));
                cells.extend(run().map(|cell| cell as u16));
            }
        }
        Self { length, is_playing, cells, through }
    }

    /// What a window adds to the uses of each of its cells.
    fn uses(&self, window: Window) -> [f32; GRID_SEATS] {
        match window {
            Window::Empty => [1.0; GRID_SEATS],
            Window::Dead => [0.0; GRID_SEATS],
            Window::Held { seat, marks } => {
                let urgency = match self.length - usize::from(marks) {
                    1 | 2 => 40,
                    3 => 6,
                    _ => 0,
                };
                let mut uses = [0.0; GRID_SEATS];
                uses[usize::from(seat)] = f32::from(urgency + 2 * marks + 1);
                uses
            }
        }
    }

    /// Grows steeply over the last marks, and gently before that so that long lines have a direction too.
    fn worth(&self, marks: u8) -> i32 {
        let urgency = match self.length - usize::from(marks) {
            1 => 250,
            2 => 50,
            3 => 5,
            _ => 0,
        };
        urgency + i32::from(marks).pow(2)
    }
}

impl Windows {
    pub fn new(state: &GridState) -> Self {
        let grid = state.grid();
        let layout = Layout::new(grid, std::array::from_fn(|seat| grid.can_win(state, seat)));
        let count = layout.cells.len() / layout.length;
        let mut board = Self {
            windows: vec![Window::Empty; count],
            alive: count,
            uses: layout.through.iter().map(|windows| [windows.len() as f32; GRID_SEATS]).collect(),
            prospects: [0; GRID_SEATS],
            threats: Vec::new(),
            winner: None,
            layout: Rc::new(layout),
        };
        for (cell, seat) in (0..grid.cells()).filter_map(|cell| Some((cell, state.owner(cell)?))) {
            board.mark(cell, seat);
        }
        board
    }

    pub fn is_playing(&self, seat: usize) -> bool {
        self.layout.is_playing[seat]
    }

    /// Whether nobody can make a line any more.
    pub fn is_dead(&self) -> bool {
        self.alive == 0
    }

    /// The cells on which `seat` would win.
    pub fn threats(&self, seat: usize) -> impl Iterator<Item = usize> {
        self.threats.iter().filter(move |threat| threat.0 == seat).map(|&(_, cell)| cell)
    }

    pub fn mark(&mut self, cell: usize, seat: usize) {
        let layout = &*self.layout;
        self.uses[cell] = [f32::NEG_INFINITY; GRID_SEATS];
        self.threats.retain(|&(_, threatened)| threatened != cell);
        for index in layout.through[cell].iter().map(|&index| usize::from(index)) {
            let before = self.windows[index];
            let after = match before {
                Window::Dead => continue,
                Window::Empty if layout.is_playing[seat] => Window::Held { seat: seat as u8, marks: 1 },
                Window::Empty => Window::Dead,
                Window::Held { seat: holder, marks } => {
                    self.prospects[usize::from(holder)] -= layout.worth(marks);
                    if holder == seat as u8 { Window::Held { seat: holder, marks: marks + 1 } } else { Window::Dead }
                }
            };
            self.windows[index] = after;
            let cells = layout.cells[index * layout.length..][..layout.length].iter().map(|&cell| usize::from(cell));
            let (lost, gained) = (layout.uses(before), layout.uses(after));
            for cell in cells.clone() {
                let uses = self.uses[cell];
                self.uses[cell] = std::array::from_fn(|seat| uses[seat] + (gained[seat] - lost[seat]));
            }
            let Window::Held { marks, .. } = after else {
                self.alive -= 1;
                continue;
            };
            self.prospects[seat] += layout.worth(marks);
            match layout.length - usize::from(marks) {
                0 => self.winner = Some(seat),
                1 => {
                    let gap = cells.clone().find(|&cell| self.uses[cell][0].is_finite()).map(|cell| (seat, cell));
                    self.threats.extend(gap.filter(|threat| !self.threats.contains(threat)));
                }
                _ => {}
            }
        }
    }
}
