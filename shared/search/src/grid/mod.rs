//! Grid games, judged by *windows*: runs of K cells in which only one seat has marks, so that it could still win there.

use std::cmp::Reverse;

use turnhall_domain::grid::{DIRECTIONS, Grid, GridState};
use turnhall_domain::rules::{Outcome, Rules};

use crate::node::Node;

const MOST_SEATS: usize = 4;
/// Up to this many cells every move is searched, so that a solved position is exact.
const SMALL_BOARD: usize = 36;
/// On larger boards, only cells this close to a mark along a line.
const REACH: usize = 2;

#[derive(Clone)]
pub(crate) struct GridNode {
    state: GridState,
    /// The worth of each seat's windows, kept up to date move by move.
    prospects: [i32; MOST_SEATS],
    /// Whether each cell is within reach of a mark.
    in_reach: Vec<bool>,
}

/// What marking one cell would do to the windows through it.
#[derive(Default)]
struct Effect {
    changes: [i32; MOST_SEATS],
    /// The seats that would win by marking it.
    wins_for: [bool; MOST_SEATS],
}

impl GridNode {
    pub(crate) fn new(state: &GridState) -> Self {
        let grid = state.grid();
        let mut node = Self {
            state: state.clone(),
            prospects: [0; MOST_SEATS],
            in_reach: vec![grid.cells() <= SMALL_BOARD; grid.cells()],
        };
        for cell in 0..grid.cells() {
            if state.owner(cell).is_some() {
                node.extend_reach(cell);
            }
            for direction in DIRECTIONS {
                let window: Vec<_> =
                    [cell].into_iter().chain(grid.ray(cell, direction)).take(grid.line_length()).collect();
                let mut marks = [0; MOST_SEATS];
                window.iter().filter_map(|&cell| state.owner(cell)).for_each(|seat| marks[seat] += 1);
                if let Some(seat) = sole_owner(marks).filter(|_| window.len() == grid.line_length()) {
                    node.prospects[seat] += window_worth(grid, marks[seat]);
                }
            }
        }
        node
    }

    fn extend_reach(&mut self, cell: usize) {
        let grid = self.state.grid();
        for direction in DIRECTIONS.into_iter().flat_map(|(right, up)| [(right, up), (-right, -up)]) {
            grid.ray(cell, direction).take(REACH).for_each(|near| self.in_reach[near] = true);
        }
    }

    /// Slides a window along each of the four lines through a free cell.
    fn effect(&self, cell: usize) -> Effect {
        let (grid, mover) = (self.state.grid(), self.turn());
        let length = grid.line_length();
        let mut effect = Effect::default();
        for (right, up) in DIRECTIONS {
            let behind = grid.ray(cell, (-right, -up)).take(length - 1).count();
            let ahead = grid.ray(cell, (right, up)).take(length - 1).count();
            let step = up * grid.width() as isize + right;
            let owner = |at: usize| self.state.owner(cell.wrapping_add_signed((at as isize - behind as isize) * step));
            let mut marks = [0; MOST_SEATS];
            for end in 0..=behind + ahead {
                if let Some(seat) = owner(end) {
                    marks[seat] += 1;
                }
                let Some(start) = (end + 1).checked_sub(length) else { continue };
                effect.add_window(grid, marks, mover);
                if let Some(seat) = owner(start) {
                    marks[seat] -= 1;
                }
            }
        }
        effect
    }

    fn candidates(&self) -> Vec<usize> {
        let grid = self.state.grid();
        let free = || (0..grid.cells()).filter(|&cell| self.state.owner(cell).is_none());
        let near: Vec<_> = free().filter(|&cell| self.in_reach[cell]).collect();
        if !near.is_empty() {
            return near;
        }
        // Only on an empty board is no free cell beside a mark.
        let is_central = |at: usize, side: usize| at.abs_diff(side / 2) <= 1;
        free()
            .filter(|cell| is_central(cell % grid.width(), grid.width()))
            .filter(|cell| is_central(cell / grid.width(), grid.height()))
            .collect()
    }
}

impl Effect {
    fn add_window(&mut self, grid: Grid, marks: [usize; MOST_SEATS], mover: usize) {
        let Some(seat) = sole_owner(marks).or((marks == [0; MOST_SEATS]).then_some(mover)) else { return };
        self.wins_for[seat] |= marks[seat] + 1 == grid.line_length();
        let afterwards = if seat == mover { window_worth(grid, marks[seat] + 1) } else { 0 };
        self.changes[seat] += afterwards - window_worth(grid, marks[seat]);
    }

    /// What the mover builds plus what it spoils for the others.
    fn promise(&self) -> i32 {
        self.changes.iter().map(|change| change.abs()).sum()
    }
}

fn sole_owner(marks: [usize; MOST_SEATS]) -> Option<usize> {
    let mut owners = (0..MOST_SEATS).filter(|&seat| marks[seat] > 0);
    owners.next().filter(|_| owners.next().is_none())
}

/// Grows steeply over the last three marks, and gently before that so that long lines have a direction too.
fn window_worth(grid: Grid, marks: usize) -> i32 {
    let urgency = match grid.line_length() - marks {
        _ if marks == 0 => 0,
        0 => 2000,
        1 => 250,
        2 => 50,
        3 => 5,
        _ => 0,
    };
    urgency + (marks * marks) as i32
}

pub(crate) fn choose(state: &GridState, task: crate::Task) -> Option<crate::Answer> {
    crate::alpha_beta::choose(&GridNode::new(state), task)
}

impl Node for GridNode {
    type Move = usize;

    fn players(&self) -> usize {
        self.state.grid().players()
    }

    fn turn(&self) -> usize {
        self.state.grid().turn(&self.state)
    }

    fn outcome(&self) -> Option<Outcome> {
        self.state.grid().outcome(&self.state)
    }

    fn moves(&self) -> Vec<usize> {
        let mover = self.turn();
        let mut moves: Vec<_> = self.candidates().into_iter().map(|cell| (cell, self.effect(cell))).collect();
        let winning_cell = |seat: usize| moves.iter().find(|(_, effect)| effect.wins_for[seat]).map(|&(cell, _)| cell);
        // With more players, somebody else may be the one to block.
        let block = || if self.players() == 2 { winning_cell(1 - mover) } else { None };
        if let Some(forced) = winning_cell(mover).or_else(block) {
            return vec![forced];
        }
        moves.sort_by_key(|(_, effect)| Reverse(effect.promise()));
        moves.into_iter().map(|(cell, _)| cell).collect()
    }

    fn after(&self, &cell: &usize) -> Self {
        let mut next = self.clone();
        for (prospect, change) in next.prospects.iter_mut().zip(self.effect(cell).changes) {
            *prospect += change;
        }
        next.extend_reach(cell);
        self.state.grid().play(&mut next.state, &cell);
        next
    }

    fn evaluate(&self, seat: usize) -> i32 {
        let grid = self.state.grid();
        // Windows are worth more to the seat that can add to them first.
        let standing = |seat: usize| self.prospects[seat] * if seat == self.turn() { 3 } else { 2 } / 2;
        let rivals = (0..grid.players()).filter(|&other| other != seat && grid.can_win(&self.state, other));
        standing(seat) - rivals.map(standing).max().unwrap_or_default()
    }

    fn format_move(&self, cell: &usize) -> String {
        self.state.grid().format_move(cell)
    }
}

#[cfg(test)]
mod tests {
    use turnhall_domain::rules::Registry;

    use super::*;

    #[test]
    fn prospects_kept_move_by_move_equal_a_fresh_count() {
        let mut rng = fastrand::Rng::with_seed(1);
        for name in ["tic-tac-toe", "gomoku", "mnk-7x3-5", "mnk-4x9-4-3p", "mnk-8x8-6-4p"] {
            let start = Registry::standard().resolve(name).unwrap().start();
            let mut node = GridNode::new(start.state().unwrap());
            while node.outcome().is_none() {
                node = node.after(&rng.choice(node.candidates()).unwrap());
                assert_eq!(node.prospects, GridNode::new(&node.state).prospects, "{name}");
            }
        }
    }
}
