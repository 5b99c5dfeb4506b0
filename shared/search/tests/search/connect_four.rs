//! A game for the search to play as a plug-in.

use turnhall_domain::game_type::Position;
use turnhall_domain::registry::Registry;
use turnhall_domain::rules::{MoveError, Outcome, PositionError, Rules};

const COLUMNS: u32 = 7;
const ROWS: u32 = 6;
/// A spare bit above each column keeps lines from running into the next.
const STRIDE: u32 = ROWS + 1;

struct ConnectFour;

fn height([first, second]: &[u64; 2], column: u32) -> u32 {
    ((first | second) >> (column * STRIDE)).trailing_ones()
}

fn has_four(discs: u64) -> bool {
    [1, STRIDE - 1, STRIDE, STRIDE + 1].into_iter().any(|step| {
        let pairs = discs & (discs >> step);
        pairs & (pairs >> (2 * step)) != 0
    })
}

impl Rules for ConnectFour {
    /// Each seat's discs, column by column.
    type State = [u64; 2];
    type Move = u32;

    fn name(&self) -> String {
        "connect-four".into()
    }
    fn title(&self) -> String {
        "Connect Four".into()
    }
    fn sides(&self) -> Vec<String> {
        vec!["red".into(), "yellow".into()]
    }
    fn start(&self) -> [u64; 2] {
        [0, 0]
    }
    fn parse_position(&self, _: &str) -> Result<[u64; 2], PositionError> {
        Err(PositionError::new("play from the start"))
    }
    fn format_position(&self, discs: &[u64; 2]) -> String {
        format!("{discs:?}")
    }
    fn turn(&self, [first, second]: &[u64; 2]) -> usize {
        (first | second).count_ones() as usize % 2
    }
    fn legal_moves(&self, discs: &[u64; 2]) -> Vec<u32> {
        (0..COLUMNS).filter(|&column| height(discs, column) < ROWS).collect()
    }
    fn parse_move(&self, _: &[u64; 2], text: &str) -> Result<u32, MoveError> {
        text.parse().map_err(|_| MoveError::Malformed("write a column".into()))
    }
    fn format_move(&self, column: &u32) -> String {
        column.to_string()
    }
    fn play(&self, discs: &mut [u64; 2], &column: &u32) {
        discs[self.turn(discs)] |= 1 << (column * STRIDE + height(discs, column));
    }
    fn outcome(&self, discs: &[u64; 2]) -> Option<Outcome> {
        let last = 1 - self.turn(discs);
        let is_full = (discs[0] | discs[1]).count_ones() == COLUMNS * ROWS;
        if has_four(discs[last]) {
            Some(Outcome::win(2, last, "line"))
        } else {
            is_full.then(|| Outcome::draw(2, "full"))
        }
    }
}

pub fn start() -> Position {
    let mut registry = Registry::standard();
    registry.register(ConnectFour).unwrap();
    registry.resolve("connect-four").unwrap().start()
}
