//! A small neural network, whose output is added to the sum of weights.
//!
//! Each side has the same hidden layer. Its inputs are where every piece stands, and both sides' counts of the
//! [`terms`] from mobility on. The output weighs the hidden units' clipped squares, by the phase of the game.

use std::sync::{Arc, LazyLock};

use cozy_chess::{BitBoard, Board, Color, File, Piece, Square};
use multiversion::multiversion;

use super::{FULL_PHASE, Tally, terms};

/// The units of one side's hidden layer.
pub const HIDDEN: usize = 32;
/// A piece of either colour on one square.
pub const PLACEMENTS: usize = Color::NUM * Piece::NUM * Square::NUM;
/// The terms before this one only say where pieces stand.
pub(in crate::chess) const FIRST_TERM: usize = terms::KNIGHT_MOBILITY.start;
/// How many of the terms' counts are inputs.
pub const TERMS: usize = terms::COUNT - FIRST_TERM;
/// The sum of inputs at which a hidden unit is fully on.
pub const FULLY_ON: i16 = 1024;
/// An output weight is in this many parts of a point.
pub const OUTPUT_GRAIN: i16 = 2;

/// Written by `turnhall-trainer chess-network`.
pub(in crate::chess) static NETWORK: LazyLock<Option<Arc<Network>>> =
    LazyLock::new(|| Network::from_bytes(include_bytes!("network.bin")).map(Arc::new));

type Layer = [i16; HIDDEN];

/// Aligned, so that no vector instruction reads across two cache lines.
#[repr(align(64))]
pub struct Network {
    placements: [Layer; PLACEMENTS],
    /// For the layer of the side that has the term, and for its opponent's.
    terms: [[Layer; 2]; TERMS],
    /// For the middlegame and the endgame: the mover's layer, and the opponent's.
    outputs: [[Layer; 2]; 2],
}

impl Network {
    /// Reads the weights of the placements, the terms and the outputs, as little-endian 16-bit numbers.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (numbers, []) = bytes.as_chunks() else { return None };
        let numbers = Vec::from_iter(numbers.iter().map(|&number| i16::from_le_bytes(number)));
        let (layers, []) = numbers.as_chunks() else { return None };
        let (placements, rest) = layers.split_first_chunk()?;
        let (pairs, []) = rest.as_chunks() else { return None };
        let (terms, outputs) = pairs.split_first_chunk()?;
        Some(Self { placements: *placements, terms: *terms, outputs: outputs.try_into().ok()? })
    }
}

/// The network's terms that one side has, each with its count. A term may be listed more than once.
pub(super) struct Counts<'a> {
    /// Borrowed, so that `length` can stay in a register.
    entries: &'a mut Entries,
    length: u8,
}

/// Sixteen pieces make far fewer.
pub(super) type Entries = [(u8, i8); 256];

impl<'a> Counts<'a> {
    #[inline(always)]
    pub fn new(entries: &'a mut Entries) -> Self {
        Self { entries, length: 0 }
    }

    #[inline(always)]
    pub fn listed(self) -> &'a [(u8, i8)] {
        &self.entries[..self.length.into()]
    }
}

impl Tally for Counts<'_> {
    #[inline(always)]
    fn add(&mut self, index: usize, count: i32) {
        if let Some(term) = index.checked_sub(FIRST_TERM) {
            self.entries[usize::from(self.length)] = (term as u8, count as i8);
            self.length = self.length.wrapping_add((count != 0).into());
        }
    }
}

/// The points to add for the mover, whose `counts` are first.
#[inline]
pub(super) fn output(
    network: &Network,
    placed: &mut PlacementSums,
    board: &Board,
    counts: [&[(u8, i8)]; 2],
    phase: i32,
) -> i32 {
    update(placed, network, board);
    let mut counted = [[[0; HIDDEN]; 2]; 2];
    for (sums, counts) in counted.iter_mut().zip(counts) {
        add_terms(sums, network, counts);
    }
    let [middlegame, endgame] = &network.outputs;
    let [ours, theirs] = [0, 1].map(|side| {
        let placed = &placed.sums[board.side_to_move() as usize ^ side];
        weigh(placed, &counted[side][0], &counted[1 - side][1], &middlegame[side], &endgame[side])
    });
    ((ours[0] + theirs[0]) * phase + (ours[1] + theirs[1]) * (FULL_PHASE - phase))
        / (FULL_PHASE * i32::from(OUTPUT_GRAIN))
}

// These are compiled twice, and the processor's vector instructions are chosen at run time. Each stays a small function
// of its own, since the compiler fails to use those instructions when they are merged.

#[multiversion(targets("x86_64+avx2"))]
fn add_terms(sums: &mut [Layer; 2], network: &Network, entries: &[(u8, i8)]) {
    for &(term, count) in entries {
        add(sums.as_flattened_mut(), network.terms[usize::from(term)].as_flattened(), count.into());
    }
}

/// One side's layer, from its three sums of inputs, times the output weights of each phase.
#[multiversion(targets("x86_64+avx2"))]
fn weigh(placed: &Layer, own: &Layer, other: &Layer, middlegame: &Layer, endgame: &Layer) -> [i32; 2] {
    let mut totals = [0; 2];
    for unit in 0..HIDDEN {
        let sum = placed[unit].wrapping_add(own[unit]).wrapping_add(other[unit]);
        let clipped = sum.clamp(0, FULLY_ON - 1) as u16 / (FULLY_ON / 256) as u16;
        let square = i32::from((clipped * clipped / 4) as i16);
        totals[0] += square * i32::from(middlegame[unit]);
        totals[1] += square * i32::from(endgame[unit]);
    }
    [totals[0] / (256 * 256 / 4), totals[1] / (256 * 256 / 4)]
}

#[multiversion(targets("x86_64+avx2+bmi1"))]
fn update(placed: &mut PlacementSums, network: &Network, board: &Board) {
    let views = [View::of(board, Color::White), View::of(board, Color::Black)];
    if views != placed.views {
        *placed = PlacementSums { views, ..PlacementSums::EMPTY };
    }
    for color in Color::ALL {
        for piece in Piece::ALL {
            let now = board.colored_pieces(color, piece);
            for square in now ^ std::mem::replace(&mut placed.pieces[color as usize][piece as usize], now) {
                let sign = if now.has(square) { 1 } else { -1 };
                for (sums, view) in placed.sums.iter_mut().zip(views) {
                    add(sums, &network.placements[view.placement(color, piece, square)], sign);
                }
            }
        }
    }
}

/// What the placements of the last board add to each colour's layer. The next board differs in only a few pieces.
#[derive(Clone)]
pub(super) struct PlacementSums {
    pieces: [[BitBoard; Piece::NUM]; Color::NUM],
    views: [View; Color::NUM],
    sums: [Layer; Color::NUM],
}

impl PlacementSums {
    pub const EMPTY: Self = Self {
        pieces: [[BitBoard::EMPTY; Piece::NUM]; Color::NUM],
        views: [View { color: Color::White, flips: 0 }; Color::NUM],
        sums: [[0; HIDDEN]; Color::NUM],
    };
}

/// The board as one side sees it: from its own first rank, and mirrored so that its king is on the left half.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::chess) struct View {
    color: Color,
    /// The bits to flip in a square's number.
    flips: usize,
}

impl View {
    #[inline(always)]
    pub fn of(board: &Board, color: Color) -> Self {
        Self { color, flips: 0o70 * color as usize + 0o07 * usize::from(board.king(color).file() > File::D) }
    }

    #[inline(always)]
    pub fn placement(self, color: Color, piece: Piece, square: Square) -> usize {
        (usize::from(color != self.color) * Piece::NUM + piece as usize) * Square::NUM + (square as usize ^ self.flips)
    }
}

/// It wraps around, since a set-up position may have far more pieces than any game.
#[inline(always)]
fn add(sums: &mut [i16], weights: &[i16], count: i16) {
    for (sum, weight) in sums.iter_mut().zip(weights) {
        *sum = sum.wrapping_add(weight.wrapping_mul(count));
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_built_in_network_fits_the_terms() {
        assert!(super::NETWORK.is_some(), "train it anew with tools/trainer/train-chess-network");
    }
}
