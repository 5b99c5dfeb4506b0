//! The whole `turnhall` program, with Connect Four added: `cargo run --release -p connect-four`

use turnhall::rules::{MoveError, Outcome, PositionError, Rules};

const COLUMNS: usize = 7;
const ROWS: usize = 6;
const DISCS: [char; 2] = ['r', 'y'];
const EMPTY: char = '.';

fn main() -> std::process::ExitCode {
    turnhall::Server::builder().game(ConnectFour).run_command_line()
}

struct ConnectFour;

/// Rows from the top.
#[derive(Clone)]
struct Board([[char; COLUMNS]; ROWS]);

impl Board {
    fn count(&self, cell: char) -> usize {
        self.0.as_flattened().iter().filter(|&&it| it == cell).count()
    }

    fn has_four(&self, disc: char) -> bool {
        let holds = |row: isize, column: isize| {
            self.0.get(row as usize).and_then(|cells| cells.get(column as usize)) == Some(&disc)
        };
        let starts_a_line = |(row, column): (isize, isize)| {
            let directions = [(0, 1), (1, 0), (1, 1), (1, -1)];
            directions.iter().any(|(down, right)| (0..4).all(|step| holds(row + step * down, column + step * right)))
        };
        (0..ROWS as isize).flat_map(|row| (0..COLUMNS as isize).map(move |column| (row, column))).any(starts_a_line)
    }
}

impl Rules for ConnectFour {
    type State = Board;
    /// A column, from 0.
    type Move = usize;

    fn name(&self) -> String {
        "connect-four".into()
    }

    fn title(&self) -> String {
        "Connect Four".into()
    }

    fn sides(&self) -> Vec<String> {
        vec!["red".into(), "yellow".into()]
    }

    fn start(&self) -> Board {
        Board([[EMPTY; COLUMNS]; ROWS])
    }

    fn parse_position(&self, text: &str) -> Result<Board, PositionError> {
        let row = |text: &str| text.chars().collect::<Vec<_>>().try_into().ok();
        let rows = text.split('/').map(row).collect::<Option<Vec<_>>>().and_then(|rows| rows.try_into().ok());
        let board = Board(rows.ok_or_else(|| PositionError::new("write 6 rows of 7 cells, separated by /"))?);
        let [red, yellow] = DISCS.map(|disc| board.count(disc));
        if red + yellow + board.count(EMPTY) != ROWS * COLUMNS {
            return Err(PositionError::new("a cell is r, y or a full stop"));
        }
        if red != yellow && red != yellow + 1 {
            return Err(PositionError::new("red moves first, and so has as many discs as yellow, or one more"));
        }
        let floats = |rows: &[[char; COLUMNS]]| (0..COLUMNS).any(|at| rows[0][at] != EMPTY && rows[1][at] == EMPTY);
        if board.0.windows(2).any(floats) {
            return Err(PositionError::new("a disc has an empty cell under it"));
        }
        Ok(board)
    }

    fn format_position(&self, board: &Board) -> String {
        board.0.map(String::from_iter).join("/")
    }

    fn turn(&self, board: &Board) -> usize {
        board.count(DISCS[0]) - board.count(DISCS[1])
    }

    fn legal_moves(&self, board: &Board) -> Vec<usize> {
        (0..COLUMNS).filter(|&column| board.0[0][column] == EMPTY).collect()
    }

    fn parse_move(&self, _: &Board, text: &str) -> Result<usize, MoveError> {
        match text.parse::<usize>() {
            Ok(number @ 1..=COLUMNS) => Ok(number - 1),
            _ => Err(MoveError::Malformed("write a column, from 1 to 7".into())),
        }
    }

    fn format_move(&self, column: &usize) -> String {
        (column + 1).to_string()
    }

    fn play(&self, board: &mut Board, &column: &usize) {
        let disc = DISCS[self.turn(board)];
        if let Some(lowest) = board.0.iter_mut().rfind(|row| row[column] == EMPTY) {
            lowest[column] = disc;
        }
    }

    fn outcome(&self, board: &Board) -> Option<Outcome> {
        match DISCS.iter().position(|&disc| board.has_four(disc)) {
            Some(seat) => Some(Outcome::win(2, seat, "line")),
            None => (board.count(EMPTY) == 0).then(|| Outcome::draw(2, "board-full")),
        }
    }
}

#[test]
fn the_rules_conform() -> Result<(), turnhall::rules::Nonconformance> {
    turnhall::rules::check(ConnectFour)
}
