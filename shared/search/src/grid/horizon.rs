//! Judges a position where the search's depth has run out, by looking for a quick forced win first.

use super::board::Board;
use super::moves::Urgency;
use super::outlook::Threat;
use crate::budget::Budget;
use crate::score::WIN;

/// A run of fours rarely wins after more than this many, and the proof search finds those that do.
const MOST_FOURS: i32 = 10;
/// What it costs to have no parry: only a four, if that, puts the loss off.
const UNPARRIED: i32 = 1000;

/// The score of an [open](Urgency::Open) position.
pub(super) fn judge(board: &mut Board, budget: &mut Budget, guess: i32, beta: i32, ply: i32) -> i32 {
    let has_no_parry = board.is_threatened() && board.parries().is_empty();
    if has_no_parry && !has_four(board) {
        return ply + 4 - WIN;
    }
    let guess = if has_no_parry { guess - UNPARRIED } else { guess };
    if guess >= beta {
        return guess;
    }
    let fours = board.cells(board.turn(), Threat::FourAndMore);
    let win = fours.iter().find_map(|cell| win_by_fours(board, budget, cell, MOST_FOURS));
    win.or_else(|| win_by_double_three(board)).map_or(guess, |plies| WIN - ply - plies)
}

fn has_four(board: &Board) -> bool {
    board.count(board.turn(), Threat::Four) + board.count(board.turn(), Threat::FourAndMore) > 0
}

/// The plies to a win that starts with a four on `cell`, where each four is in line with the one before.
fn win_by_fours(board: &mut Board, budget: &mut Budget, cell: usize, fours_left: i32) -> Option<i32> {
    if fours_left == 0 || budget.spend() {
        return None;
    }
    board.place(cell);
    let plies = match board.urgency() {
        Urgency::Loses(_) => Some(3),
        Urgency::MustBlock(block) => {
            board.place(block);
            let plies = follow_up(board, budget, cell, fours_left - 1);
            board.undo();
            plies.map(|plies| plies + 2)
        }
        _ => None,
    };
    board.undo();
    plies
}

fn follow_up(board: &mut Board, budget: &mut Budget, last: usize, fours_left: i32) -> Option<i32> {
    let mover = board.turn();
    match board.urgency() {
        Urgency::Wins(_, plies) => Some(plies),
        Urgency::MustBlock(cell) if board.threat(cell, mover) >= Threat::Four => {
            win_by_fours(board, budget, cell, fours_left)
        }
        Urgency::Open if board.count(mover, Threat::FourAndMore) > 0 => {
            let lines = [0, 1, 2, 3].map(|direction| board.lines().neighbours(last, direction));
            lines.into_iter().flatten().find_map(|(cell, _)| {
                (board.threat(cell, mover) == Threat::FourAndMore)
                    .then(|| win_by_fours(board, budget, cell, fours_left))?
            })
        }
        _ => None,
    }
}

fn win_by_double_three(board: &mut Board) -> Option<i32> {
    if board.count(board.turn(), Threat::DoubleThree) == 0 || board.is_threatened() {
        return None;
    }
    board.cells(board.turn(), Threat::DoubleThree).iter().find_map(|cell| {
        board.place(cell);
        let wins = !has_four(board) && board.parries().is_empty();
        board.undo();
        wins.then_some(5)
    })
}
