//! The m,n,k games: players take turns to mark a cell, and K in a row wins.

mod notation;
mod shape;
mod state;

pub(crate) use shape::NAME_PREFIX;
pub use shape::{DIRECTIONS, Grid};
pub use state::GridState;

use crate::rules::{MoveDetails, MoveError, Outcome, PositionError, Rules};

/// The sides, in seat order.
const MARKS: [char; 4] = ['x', 'o', 'y', 'z'];

impl Rules for Grid {
    type State = GridState;
    /// The index of a cell.
    type Move = usize;

    fn name(&self) -> String {
        let (width, height, length) = (self.width(), self.height(), self.line_length());
        match (*self, self.players()) {
            (Self::TIC_TAC_TOE, _) => "tic-tac-toe".into(),
            (Self::GOMOKU, _) => "gomoku".into(),
            (_, 2) => format!("{NAME_PREFIX}{width}x{height}-{length}"),
            (_, players) => format!("{NAME_PREFIX}{width}x{height}-{length}-{players}p"),
        }
    }

    fn title(&self) -> String {
        let (width, height, length) = (self.width(), self.height(), self.line_length());
        match (*self, self.players()) {
            (Self::TIC_TAC_TOE, _) => "Tic-tac-toe".into(),
            (Self::GOMOKU, _) => "Gomoku".into(),
            (_, 2) => format!("{length} in a row on {width}×{height}"),
            (_, players) => format!("{length} in a row on {width}×{height} for {players} players"),
        }
    }

    fn sides(&self) -> Vec<String> {
        MARKS[..self.players()].iter().map(char::to_string).collect()
    }

    fn start(&self) -> GridState {
        GridState::empty(*self)
    }

    fn parse_position(&self, text: &str) -> Result<GridState, PositionError> {
        notation::parse_position(*self, text).map_err(PositionError::new)
    }

    fn format_position(&self, state: &GridState) -> String {
        notation::format_position(state)
    }

    fn turn(&self, state: &GridState) -> usize {
        state.turn
    }

    fn legal_moves(&self, state: &GridState) -> Vec<usize> {
        (0..self.cells()).filter(|cell| self.is_legal(state, cell)).collect()
    }

    fn is_legal(&self, state: &GridState, &cell: &usize) -> bool {
        state.winning_move.is_none() && cell < self.cells() && state.owner(cell).is_none()
    }

    fn parse_move(&self, state: &GridState, text: &str) -> Result<usize, MoveError> {
        let cell = notation::parse_cell(*self, text)?;
        match state.owner(cell) {
            _ if state.is_over() => Err(MoveError::Illegal("the game is over, so no cell can be marked".into())),
            Some(seat) => Err(MoveError::Illegal(format!(
                "{} is already taken by {}; choose an empty cell",
                self.format_move(&cell),
                MARKS[seat]
            ))),
            None => Ok(cell),
        }
    }

    fn format_move(&self, &cell: &usize) -> String {
        notation::format_cell(*self, cell)
    }

    fn play(&self, state: &mut GridState, &cell: &usize) {
        state.place(cell, state.turn);
        state.pass_turn();
    }

    fn outcome(&self, state: &GridState) -> Option<Outcome> {
        if let Some(seat) = state.winner() {
            return Some(Outcome::win(self.players(), seat, "line"));
        }
        state.is_over().then(|| {
            let mut draw = Outcome::draw(self.players(), "board-full");
            state.withdrawn_seats().for_each(|seat| draw.scores[seat] = 0.0);
            draw
        })
    }

    fn details(&self, before: &GridState, cell: &usize, after: &GridState) -> MoveDetails {
        let winning_line = after.winning_line().iter().map(|cell| self.format_move(cell)).collect();
        let piece = MARKS[self.turn(before)].to_string();
        MoveDetails { notation: self.format_move(cell), piece, winning_line, ..MoveDetails::default() }
    }

    fn can_win(&self, state: &GridState, seat: usize) -> bool {
        state.is_playing(seat)
    }

    fn withdraw(&self, state: &mut GridState, seat: usize) -> bool {
        state.withdraw(seat)
    }
}
