//! Whether a side could mate by any series of legal moves, with the opponent's help (FIDE 5.1.2 and 6.9).

use std::collections::{HashSet, VecDeque};

use owlchess::movegen::legal;
use owlchess::{Board, Color};

use super::{SEVENTY_FIVE_MOVES, blockade, material};

/// The search gives up when this many positions wait their turn. An open position has more within a few plies.
const MOST_WAITING: usize = 600;
/// It also gives up when it has met this many, which bounds the cost of a cramped position.
const MOST_SEEN: usize = 10_000;

struct Node {
    board: Board,
    plies: u16,
    /// Whether the last move could not be taken back, so that the pieces may be shut in where they were not before.
    is_changed: bool,
}

/// `false` is a proof, by a breadth-first search of every line. `true` means a mate, or that the search gave up.
pub(super) fn may_exist(board: &Board, winner: Color) -> bool {
    let mut seen = HashSet::from([board.zobrist_hash()]);
    let mut waiting = VecDeque::from([Node { board: board.clone(), plies: 0, is_changed: true }]);
    while let Some(Node { board, plies, is_changed }) = waiting.pop_front() {
        if is_changed && (!material::can_mate(&board, winner) || blockade::prevents_mate(&board, winner)) {
            continue;
        }
        let (moves, is_check) = (legal::gen_all(&board), board.is_check());
        if moves.is_empty() && is_check && board.side() != winner {
            return true;
        }
        // Once a line has reset the counter, another line could reach this position with a lower count.
        if board.raw().move_counter >= SEVENTY_FIVE_MOVES.max(plies) {
            continue;
        }
        for next in moves.iter().filter_map(|&mv| board.make_move(mv).ok()) {
            if seen.insert(next.zobrist_hash()) {
                let is_changed = next.raw().move_counter == 0 || is_check || board.raw().ep_source.is_some();
                waiting.push_back(Node { board: next, plies: plies + 1, is_changed });
            }
        }
        if waiting.len() > MOST_WAITING || seen.len() > MOST_SEEN {
            return true;
        }
    }
    false
}
