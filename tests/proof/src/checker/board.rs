//! The rules of the games for two: grids from scratch, and chess by a library that the server's referee does not use.

use cozy_chess::util::parse_uci_move;
use cozy_chess::{Color, GameStatus};
use turnhall_proto::v1::GameResult;

#[derive(Clone)]
pub enum Board {
    Grid(Grid),
    Chess(cozy_chess::Board),
}

#[derive(Clone)]
pub struct Grid {
    /// From the bottom up.
    rows: Vec<Vec<char>>,
    line: usize,
    turn: i32,
}

const MARKS: [char; 2] = ['x', 'o'];

impl Board {
    pub fn start(game_type: &str) -> Option<Self> {
        let shape = match game_type {
            "chess" => return Some(Self::Chess(cozy_chess::Board::default())),
            "tic-tac-toe" => "3x3-3",
            other => other.strip_prefix("mnk-")?,
        };
        let numbers: Vec<usize> = shape.split(['x', '-']).map(str::parse).collect::<Result<_, _>>().ok()?;
        let [width, height, line] = numbers[..] else { return None };
        Some(Self::Grid(Grid { rows: vec![vec!['.'; width]; height], line, turn: 0 }))
    }

    pub fn turn(&self) -> i32 {
        match self {
            Self::Grid(grid) => grid.turn,
            Self::Chess(board) => (board.side_to_move() == Color::Black).into(),
        }
    }

    /// The board after a legal move, and the result if that ends the game. No game here is long enough for the draws
    /// by repetition, material or the count of moves.
    pub fn after(&self, text: &str) -> Option<(Self, Option<GameResult>)> {
        let win = |reason| Some(win_for(self.turn(), reason));
        match self {
            Self::Grid(grid) => {
                let (grid, has_line) = grid.after(text)?;
                let is_full = grid.rows.iter().flatten().all(|&mark| mark != '.');
                Some((Self::Grid(grid), if has_line { win("line") } else { is_full.then(|| draw("board-full")) }))
            }
            Self::Chess(before) => {
                let mut board = before.clone();
                board.try_play(parse_uci_move(before, text).ok()?).ok()?;
                let result = match board.status() {
                    GameStatus::Won => win("checkmate"),
                    _ => (!board.generate_moves(|_| true)).then(|| draw("stalemate")),
                };
                Some((Self::Chess(board), result))
            }
        }
    }

    /// How a position begins: all of a grid's, and a FEN's pieces, side and castling rights.
    pub fn text(&self) -> String {
        match self {
            Self::Grid(grid) => {
                let rows: Vec<String> = grid.rows.iter().rev().map(String::from_iter).collect();
                format!("{} {}", rows.join("/"), MARKS[grid.turn as usize])
            }
            Self::Chess(board) => board.to_string().split_inclusive(' ').take(3).collect(),
        }
    }
}

impl Grid {
    /// Also says whether the move makes a line.
    fn after(&self, cell: &str) -> Option<(Self, bool)> {
        let (letter, number) = cell.split_at_checked(1)?;
        let column = ('a'..='z').position(|each| letter.starts_with(each))?;
        let row = number.parse::<usize>().ok()?.checked_sub(1)?;
        let (mut grid, mark) = (Self { turn: 1 - self.turn, ..self.clone() }, MARKS[self.turn as usize]);
        *grid.rows.get_mut(row)?.get_mut(column).filter(|old| **old == '.')? = mark;

        let mark_at = |right: isize, up: isize| {
            grid.rows.get(row.checked_add_signed(up)?)?.get(column.checked_add_signed(right)?).copied()
        };
        let run = |right: isize, up: isize| {
            (1..).take_while(|&steps: &isize| mark_at(right * steps, up * steps) == Some(mark)).count()
        };
        let directions = [(1, 0), (0, 1), (1, 1), (1, -1)];
        let has_line = directions.into_iter().any(|(right, up)| 1 + run(right, up) + run(-right, -up) >= self.line);
        Some((grid, has_line))
    }
}

pub fn win_for(seat: i32, reason: &str) -> GameResult {
    GameResult {
        scores: [0, 1].map(|each| f64::from(each == seat)).into(),
        reason: reason.to_owned(),
        points: Vec::new(),
    }
}

pub fn draw(reason: &str) -> GameResult {
    GameResult { scores: vec![0.5, 0.5], reason: reason.to_owned(), points: Vec::new() }
}
