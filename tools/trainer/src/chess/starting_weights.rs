//! The plain values that tuning starts from, and is pulled back towards where the games say little.

use turnhall_search::chess::Weights;
use turnhall_search::chess::terms::{self, Term};

pub fn starting_weights() -> Weights {
    let mut weights = [[0; 2]; terms::COUNT];
    for &term in terms::ALL {
        for offset in 0..term.size() {
            weights[term.start + offset] = value(term, offset);
        }
    }
    weights
}

fn value(term: Term, offset: usize) -> [i16; 2] {
    let step = offset as i16;
    let (rank, file) = (step / 4, step % 4);
    let centrality = rank.min(7 - rank) + file - 3;
    let above_half = step - term.size() as i16 / 2;
    match term {
        terms::MATERIAL => [[85, 110], [325, 325], [335, 335], [470, 550], [1000, 1000]][offset],
        terms::TEMPO => [15, 10],
        terms::PAWN_SQUARE => [(rank - 1).clamp(0, 3) * file * 2, 0],
        terms::KNIGHT_SQUARE => [7 * centrality; 2],
        terms::BISHOP_SQUARE => [3 * centrality; 2],
        terms::ROOK_SQUARE => [3 * file, if rank == 6 { 15 } else { 0 }],
        terms::QUEEN_SQUARE => [0, 5 * centrality],
        terms::KING_SQUARE => [-15 * rank.min(4) - 15 * (file - 1).max(0), 10 * centrality],
        terms::KNIGHT_MOBILITY | terms::BISHOP_MOBILITY => [5 * above_half; 2],
        terms::ROOK_MOBILITY => [2 * above_half, 4 * above_half],
        terms::QUEEN_MOBILITY => [above_half, 3 * above_half],
        terms::BISHOP_PAIR => [25, 50],
        terms::PAWN_ON_BISHOP_SHADE => [-2, -4],
        terms::OUTPOST => [20, 10],
        terms::MINOR_BEHIND_PAWN => [5, 0],
        terms::ROOK_FILE => [[25, 5], [10, 5]][offset],
        terms::ISOLATED_PAWN | terms::EXPOSED_PAWN => [-8, -8],
        terms::DOUBLED_PAWN => [-10, -20],
        terms::GUARDED_PAWN | terms::PAWN_ABREAST => [4 + step * step; 2],
        terms::PASSER => [2 * step * step, 5 + 4 * step * step],
        terms::BLOCKED_PASSER => [0, -step * step],
        terms::FREE_PASSER => [0, 3 * step * step],
        terms::PASSER_OWN_KING => [0, 2 * step],
        terms::PASSER_OTHER_KING => [0, 4 * step],
        terms::RUNAWAY_PASSER => [0, 200],
        terms::SHELTER_AHEAD | terms::SHELTER_BESIDE => [[10, 15, 5, -5, -15][offset], 0],
        terms::PAWN_STORM => [[0, 0, -15, -5, 0, 0][offset], 0],
        terms::KING_EXPOSURE => [-2, 0],
        terms::KING_ZONE_ATTACK => [3, 0],
        terms::KING_ATTACKERS | terms::KING_WEAK_SQUARES => [4 * step * step, 0],
        terms::SAFE_CHECK => [30, 5],
        terms::PAWN_THREAT => [45, 30],
        terms::PAWN_PUSH_THREAT => [10, 10],
        terms::MINOR_THREAT => [[5, 15, 15, 35, 35][offset]; 2],
        terms::ROOK_THREAT => [[5, 15, 15, 0, 35][offset]; 2],
        terms::HANGING => [10, 15],
        _ => [0, 0],
    }
}
