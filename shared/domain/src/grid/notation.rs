//! Cells and positions as text: `b2`, and `..o/.x./... x`.

use super::{Grid, GridState, MARKS};
use crate::rules::{MoveError, quote};

pub(super) fn format_cell(grid: Grid, cell: usize) -> String {
    format!("{}{}", char::from(b'a' + (cell % grid.width()) as u8), cell / grid.width() + 1)
}

pub(super) fn parse_cell(grid: Grid, text: &str) -> Result<usize, MoveError> {
    let range = || format!("from a1 to {}", format_cell(grid, grid.cells() - 1));
    let mut characters = text.chars();
    let letter = characters.next().filter(char::is_ascii_alphabetic);
    let digits = characters.as_str().trim_start();
    let Some(letter) = letter.filter(|_| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())) else {
        let advice = format!("write a column letter and a row number, {}", range());
        return Err(MoveError::Malformed(format!("{} is not a cell; {advice}", quote(text))));
    };
    let column = usize::from(letter.to_ascii_lowercase() as u8 - b'a');
    match digits.parse::<usize>() {
        Ok(row) if column < grid.width() && (1..=grid.height()).contains(&row) => Ok((row - 1) * grid.width() + column),
        _ => Err(MoveError::Illegal(format!("{} is off the board; choose a cell {}", quote(text), range()))),
    }
}

pub(super) fn format_position(state: &GridState) -> String {
    let grid = state.grid();
    let mut text = String::with_capacity(grid.cells() + grid.height() + 5);
    for row in (0..grid.height()).rev() {
        let cells = row * grid.width()..(row + 1) * grid.width();
        text.extend(cells.map(|cell| state.owner(cell).map_or('.', |seat| MARKS[seat])));
        text.push(if row == 0 { ' ' } else { '/' });
    }
    text.push(MARKS[state.turn]);
    // Without this the marks would no longer fit the side to move, and the text could not be read back.
    let withdrawn: String = state.withdrawn_seats().map(|seat| MARKS[seat]).collect();
    if withdrawn.is_empty() { text } else { format!("{text} -{withdrawn}") }
}

pub(super) fn parse_position(grid: Grid, text: &str) -> Result<GridState, String> {
    let (rows, turn, withdrawn) = match text.split_whitespace().take(4).collect::<Vec<_>>()[..] {
        [rows, turn] => (rows, turn, ""),
        [rows, turn, withdrawn] if withdrawn.len() > 1 && withdrawn.starts_with('-') => (rows, turn, &withdrawn[1..]),
        _ => return Err("a position is the rows from the top and the side to move, such as ..o/.x./... x".into()),
    };
    let mut state = parse_rows(grid, rows)?;
    state.turn = turn
        .parse()
        .ok()
        .and_then(|mark| seat_of(grid, mark))
        .ok_or_else(|| format!("{} cannot be the side to move; use one of {}", quote(turn), list_marks(grid)))?;
    for mark in withdrawn.chars() {
        let seat = seat_of(grid, mark).filter(|&seat| seat != state.turn && state.is_playing(seat));
        let seat = seat.ok_or_else(|| format!("{} is not a list of sides that are waiting", quote(withdrawn)))?;
        state.withdrawn[seat] = true;
    }
    if state.seat_after(state.turn) == state.turn {
        return Err("at least two sides must still be playing".into());
    }
    check_counts(&state)?;
    check_win(&state)?;
    Ok(state)
}

fn seat_of(grid: Grid, mark: char) -> Option<usize> {
    MARKS[..grid.players()].iter().position(|known| known.eq_ignore_ascii_case(&mark))
}

fn list_marks(grid: Grid) -> String {
    MARKS[..grid.players()].iter().map(char::to_string).collect::<Vec<_>>().join(", ")
}

fn parse_rows(grid: Grid, rows: &str) -> Result<GridState, String> {
    let (width, height) = (grid.width(), grid.height());
    let found = rows.split('/').count();
    if found != height {
        return Err(format!("the board needs {height} rows separated by /, and has {found}"));
    }
    let mut state = GridState::empty(grid);
    for (row, marks) in rows.rsplit('/').enumerate() {
        let found = marks.chars().count();
        if found != width {
            return Err(format!("row {} needs {width} cells, and has {found}", row + 1));
        }
        for (column, mark) in marks.chars().enumerate().filter(|&(_, mark)| mark != '.') {
            let seat = seat_of(grid, mark).ok_or_else(|| {
                format!("{} is not a mark; use {}, or . for an empty cell", quote(&mark.to_string()), list_marks(grid))
            })?;
            state.place(row * width + column, seat);
        }
    }
    Ok(state)
}

/// Seats before the one to move have had one more turn than the rest. One that withdrew may have had fewer.
fn check_counts(state: &GridState) -> Result<(), String> {
    let grid = state.grid();
    let marks_of = |seat| (0..grid.cells()).filter(|&cell| state.owner(cell) == Some(seat)).count();
    let rounds = marks_of(state.turn);
    for (seat, mark) in MARKS[..grid.players()].iter().enumerate() {
        let (found, turns) = (marks_of(seat), rounds + usize::from(seat < state.turn));
        if found > turns || (found < turns && state.is_playing(seat)) {
            return Err(format!(
                "the marks do not fit the side to move: if {} has {rounds} and moves next, {mark} has {turns}, not {found}",
                MARKS[state.turn]
            ));
        }
    }
    Ok(())
}

/// Play stops at the first line, so the last move must have made every line on the board.
fn check_win(state: &GridState) -> Result<(), String> {
    let Some(winner) = state.winner() else { return Ok(()) };
    let grid = state.grid();
    let mut in_lines = (0..grid.cells()).filter(|&cell| state.line_through(cell).is_some());
    if let Some(other) = in_lines.find_map(|cell| state.owner(cell).filter(|&seat| seat != winner)) {
        return Err(format!("there are two winners: both {} and {} have a line", MARKS[winner], MARKS[other]));
    }
    if !state.is_playing(winner) || state.seat_after(winner) != state.turn {
        return Err(format!("{} has a line, so must have been the last to move", MARKS[winner]));
    }
    let is_open_without = |last: usize| {
        let mut earlier = GridState::empty(grid);
        let winners_cells = (0..grid.cells()).filter(|&cell| cell != last && state.owner(cell) == Some(winner));
        winners_cells.for_each(|cell| earlier.place(cell, winner));
        earlier.winner().is_none()
    };
    if !state.winning_line().into_iter().any(is_open_without) {
        return Err(format!("{} has lines that no single move completes, so the game ended earlier", MARKS[winner]));
    }
    Ok(())
}
