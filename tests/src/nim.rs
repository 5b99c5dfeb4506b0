//! Nim on three heaps, written against the public rules API alone.
//!
//! A move such as `b2` takes two stones from the second heap. Whoever takes the last stone wins.

use turnhall::rules::{MoveError, Outcome, PositionError, Rules};

const HEAP_NAMES: [char; 3] = ['a', 'b', 'c'];

pub struct Nim;

#[derive(Clone)]
pub struct Table {
    heaps: [u8; 3],
    turn: usize,
}

#[derive(PartialEq)]
pub struct Take {
    heap: usize,
    stones: u8,
}

impl Rules for Nim {
    type State = Table;
    type Move = Take;

    fn name(&self) -> String {
        "nim".into()
    }

    fn title(&self) -> String {
        "Nim".into()
    }

    fn sides(&self) -> Vec<String> {
        vec!["first".into(), "second".into()]
    }

    fn start(&self) -> Table {
        Table { heaps: [1, 2, 4], turn: 0 }
    }

    fn parse_position(&self, text: &str) -> Result<Table, PositionError> {
        match text.split(' ').map(str::parse).collect::<Result<Vec<u8>, _>>().as_deref() {
            Ok(&[a, b, c, turn @ 0..=1]) => Ok(Table { heaps: [a, b, c], turn: turn.into() }),
            _ => Err(PositionError::new("write three heaps and the seat to move, such as `1 2 4 0`")),
        }
    }

    fn format_position(&self, &Table { heaps: [a, b, c], turn }: &Table) -> String {
        format!("{a} {b} {c} {turn}")
    }

    fn turn(&self, table: &Table) -> usize {
        table.turn
    }

    fn legal_moves(&self, table: &Table) -> Vec<Take> {
        let takes = |(heap, size)| (1..=size).map(move |stones| Take { heap, stones });
        table.heaps.into_iter().enumerate().flat_map(takes).collect()
    }

    fn parse_move(&self, _: &Table, text: &str) -> Result<Take, MoveError> {
        let read = |(heap, name)| Some(Take { heap, stones: text.strip_prefix::<char>(name)?.parse().ok()? });
        let take = HEAP_NAMES.into_iter().enumerate().find_map(read);
        take.ok_or_else(|| MoveError::Malformed("write a heap and a number of stones, such as b2".into()))
    }

    fn format_move(&self, take: &Take) -> String {
        format!("{}{}", HEAP_NAMES[take.heap], take.stones)
    }

    fn play(&self, table: &mut Table, take: &Take) {
        table.heaps[take.heap] -= take.stones;
        table.turn = 1 - table.turn;
    }

    fn outcome(&self, table: &Table) -> Option<Outcome> {
        (table.heaps == [0; 3]).then(|| Outcome::win(2, 1 - table.turn, "last-stone"))
    }
}
