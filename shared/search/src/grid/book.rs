//! The opening book of the common grids, which `turnhall-trainer grid-book` writes.
//!
//! A line is `GAME MARKS SCORE DEPTH MOVE…`, for one of a position's rotations and reflections. MARKS lists the cells of
//! `x` and then, after a slash, those of `o`. Several lines for one position are equally good.

use fastrand::Rng;
use turnhall_domain::grid::{Grid, GridState};
use turnhall_domain::rules::Rules;

use super::Choice;

const BOOK: &str = include_str!("book.txt");
/// No book position has more.
pub const MOST_MARKS: usize = 6;

pub(super) fn look_up(state: &GridState, rng: &mut Rng) -> Option<Choice> {
    let grid = state.grid();
    if (0..grid.cells()).filter_map(|cell| state.owner(cell)).count() > MOST_MARKS {
        return None;
    }
    let mut entries = Vec::new();
    for view in views(grid) {
        let heading = heading(state, &view) + " ";
        entries.extend(BOOK.lines().filter_map(|line| Some((line.strip_prefix(&heading)?, view.clone()))));
    }
    let (entry, view) = rng.choice(entries)?;
    let mut fields = entry.split(' ');
    let (score, depth) = (fields.next()?.parse().ok()?, fields.next()?.parse().ok()?);
    let line = fields.map(|name| Some(view[grid.parse_move(&grid.start(), name).ok()?])).collect::<Option<_>>()?;
    Some(Choice { line, score, depth, nodes: 0 })
}

/// The start of a position's lines in the book, as it stands and then turned or mirrored in every way.
pub fn headings(state: &GridState) -> Vec<String> {
    views(state.grid()).iter().map(|view| heading(state, view)).collect()
}

fn heading(state: &GridState, view: &[usize]) -> String {
    let grid = state.grid();
    let marks_of = |side| {
        let cells = (0..grid.cells()).filter(|&cell| state.owner(view[cell]) == Some(side));
        cells.map(|cell| grid.format_move(&cell)).collect::<Vec<_>>().join(",")
    };
    format!("{} {}/{}", grid.name(), marks_of(0), marks_of(1))
}

/// For each symmetry of the grid, the cell of the real board that is seen at each cell.
fn views(grid: Grid) -> Vec<Vec<usize>> {
    let (width, height) = (grid.width(), grid.height());
    let seen_at = |symmetry: usize, cell: usize| {
        let (column, row) = if symmetry & 4 == 0 { (cell % width, cell / width) } else { (cell / width, cell % width) };
        let column = if symmetry & 1 == 0 { column } else { width - 1 - column };
        let row = if symmetry & 2 == 0 { row } else { height - 1 - row };
        row * width + column
    };
    let symmetries = 0..if width == height { 8 } else { 4 };
    symmetries.map(|symmetry| (0..grid.cells()).map(|cell| seen_at(symmetry, cell)).collect()).collect()
}
