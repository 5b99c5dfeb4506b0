//! Tic-tac-toe, solved: the score of every position that a game can reach, worked out on first use.

use std::collections::HashMap;
use std::sync::OnceLock;

use fastrand::Rng;
use turnhall_domain::grid::{Grid, GridState};
use turnhall_domain::rules::Rules;

use super::Choice;
use crate::score::{self, WIN};

const GRID: Grid = Grid::TIC_TAC_TOE;

/// Scores for the side to move.
type Scores = HashMap<u32, i32>;

/// The quickest win, a draw or the slowest loss. `None` on any other board.
pub(super) fn look_up(state: &GridState, rng: &mut Rng) -> Option<Choice> {
    if state.grid() != GRID {
        return None;
    }
    let (scores, mut reached, mut line) = (scores(), state.clone(), Vec::new());
    while GRID.outcome(&reached).is_none() {
        let mut moves = GRID.legal_moves(&reached);
        rng.shuffle(&mut moves);
        let best =
            moves.into_iter().max_by_key(|&cell| scores.get(&key(&after(&reached, cell))).map(|&score| -score))?;
        reached = after(&reached, best);
        line.push(best);
    }
    let depth = GRID.legal_moves(state).len() as u32;
    Some(Choice { score: *scores.get(&key(state))?, nodes: line.len() as u64, line, depth })
}

fn scores() -> &'static Scores {
    static SCORES: OnceLock<Scores> = OnceLock::new();
    SCORES.get_or_init(|| {
        let mut scores = Scores::new();
        solve(&GRID.start(), &mut scores);
        scores
    })
}

fn solve(state: &GridState, scores: &mut Scores) -> i32 {
    if let Some(&score) = scores.get(&key(state)) {
        return score;
    }
    let score = match GRID.outcome(state) {
        Some(outcome) if outcome.scores[GRID.turn(state)] == 0.0 => -WIN,
        Some(_) => 0,
        None => {
            let best = GRID.legal_moves(state).into_iter().map(|cell| -solve(&after(state, cell), scores)).max();
            score::recalled(best.unwrap_or_default(), 1)
        }
    };
    scores.insert(key(state), score);
    score
}

fn after(state: &GridState, cell: usize) -> GridState {
    let mut next = state.clone();
    GRID.play(&mut next, &cell);
    next
}

fn key(state: &GridState) -> u32 {
    (0..GRID.cells()).fold(0, |key, cell| 3 * key + state.owner(cell).map_or(0, |seat| seat as u32 + 1))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_table_has_every_position() {
        assert_eq!(super::scores().len(), 5478);
    }
}
