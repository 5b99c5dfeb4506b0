//! What a mark on a free cell would make along one line.
//!
//! The names are gomoku's and hold for any K: a *four* is one mark short of a line, and a *three* two short.

use std::sync::OnceLock;

/// Judged by *windows*: runs of K cells through the mark that hold nothing of the other side's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Pattern {
    /// No window is left.
    Dead,
    One,
    OpenOne,
    /// More than one mark, and still further from a line than a two.
    Begun,
    Two,
    /// An open pattern becomes an open four if the other side leaves it alone, and a wide one does so in more ways.
    OpenTwo,
    WideTwo,
    WidestTwo,
    Three,
    OpenThree,
    WideThree,
    Four,
    /// Two cells would each complete a line.
    OpenFour,
    Five,
}

impl Pattern {
    pub const ALL: [Self; 14] = {
        use Pattern::*;
        [Dead, One, OpenOne, Begun, Two, OpenTwo, WideTwo, WidestTwo, Three, OpenThree, WideThree, Four, OpenFour, Five]
    };
}

/// A line as a mask for each side, in which both have the bits beyond the board's edge.
pub(super) type Line = [u64; 2];

/// The free cells of each window through a cell, not counting that cell. Bit `length - 1` of `line` is the cell.
pub(super) fn gaps(line: Line, side: usize, length: usize) -> impl Iterator<Item = u64> {
    let windows = (0..length).map(move |start| ((1 << length) - 1) << start);
    let marked = line[side] | 1 << (length - 1);
    windows.filter(move |window| window & line[1 - side] == 0).map(move |window| window & !marked)
}

fn classify(line: Line, side: usize, length: usize) -> Pattern {
    let Some(missing) = gaps(line, side, length).map(u64::count_ones).min() else { return Pattern::Dead };
    // Two windows that differ in one free cell become an open four when their other cells are marked.
    let (mut ways, mut previous) = (0, None);
    for gap in gaps(line, side, length).filter(|gap| gap.count_ones() == missing) {
        ways += usize::from(previous.replace(gap).is_some_and(|previous: u64| (previous ^ gap).count_ones() == 2));
    }
    match (missing as usize, ways) {
        (0, _) => Pattern::Five,
        (1, 0) => Pattern::Four,
        (1, _) => Pattern::OpenFour,
        (2, 0) => Pattern::Three,
        (2, 1) => Pattern::OpenThree,
        (2, _) => Pattern::WideThree,
        (3, 0) => Pattern::Two,
        (3, 1) => Pattern::OpenTwo,
        (3, 2) => Pattern::WideTwo,
        (3, _) => Pattern::WidestTwo,
        (missing, _) if missing < length - 1 => Pattern::Begun,
        (_, 0) => Pattern::One,
        _ => Pattern::OpenOne,
    }
}

const LONGEST_TABLED: usize = 5;
/// The cells that can share a window with one cell, itself included.
const SPAN: usize = 2 * LONGEST_TABLED - 1;

/// Reads both sides' patterns off a line: from a table up to gomoku's K, beyond which a table would be too large.
#[derive(Clone, Copy)]
pub(super) struct Classifier {
    length: usize,
    span: u64,
    table: Option<&'static [u8]>,
}

impl Classifier {
    pub fn new(length: usize) -> Self {
        static TABLES: [OnceLock<Vec<u8>>; LONGEST_TABLED + 1] = [const { OnceLock::new() }; LONGEST_TABLED + 1];
        let span = (1 << (2 * length - 1)) - 1;
        let tabulate = || {
            let mut table = vec![0; 1 << (2 * SPAN)];
            let masks = || (0..=span).filter(|mask| mask >> (length - 1) & 1 == 0);
            for line in masks().flat_map(|first| masks().map(move |second| [first, second])) {
                table[(line[0] | line[1] << SPAN) as usize] = both(line, length);
            }
            table
        };
        Self { length, span, table: TABLES.get(length).map(|table| table.get_or_init(tabulate).as_slice()) }
    }

    /// The first side's pattern in the low four bits, and the second's above. See [`gaps`] for `line`.
    #[inline]
    pub fn patterns(&self, line: Line) -> u8 {
        match self.table {
            Some(table) => table[(line[0] & self.span | (line[1] & self.span) << SPAN) as usize],
            None => both(line, self.length),
        }
    }
}

fn both(line: Line, length: usize) -> u8 {
    classify(line, 0, length) as u8 | (classify(line, 1, length) as u8) << 4
}

#[cfg(test)]
mod tests {
    use super::Pattern::*;
    use super::*;

    #[test]
    fn patterns_are_read_for_a_mark_in_the_middle() {
        for (text, expected) in [
            ("o..o*..ox", Dead),
            ("...o*....", One),
            ("....*....", OpenOne),
            (".....*x....", Begun),
            ("...o*x...", Two),
            ("x...*...x", Two),
            ("....*..x.", OpenTwo),
            ("....*x...", WidestTwo),
            ("..x.*.x..", Three),
            ("..o.*xx.o", Three),
            (".x.x*.x..", WideThree),
            ("....*x.x.", OpenThree),
            ("...x*x...", WideThree),
            ("...o*xxx.", Four),
            ("..xx*.x..", Four),
            ("...x*xx..", OpenFour),
            (".x.x*x.x.", OpenFour),
            (".xxx*xx..", Five),
            ("..*x.", OpenFour),
        ] {
            let mask = |mark| text.chars().rev().fold(0, |mask, cell| mask << 1 | u64::from(cell == mark));
            let classifier = Classifier::new(text.len().div_ceil(2));
            assert_eq!(classifier.patterns([mask('x'), mask('o')]) & 15, expected as u8, "{text}");
            assert_eq!(classifier.patterns([mask('o'), mask('x')]) >> 4, expected as u8, "{text}");
        }
    }
}
