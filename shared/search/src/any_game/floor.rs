//! What every level does however short of time: it takes a win in one, and stops a loss in one.

use fastrand::Rng;

use super::game::{Breadth, Game, Move};
use crate::budget::Budget;

pub(super) enum Floor {
    Win(Move),
    /// To be played if a search finds nothing better. It loses at once only if every move does.
    Fallback(Move),
}

/// A `loose` fallback is any of the game's choices, rather than the likeliest.
pub(super) fn find(game: &impl Game, loose: bool, rng: &mut Rng, budget: &mut Budget) -> Option<Floor> {
    if let Some((mv, _)) = game.winning_move(budget) {
        return Some(Floor::Win(mv));
    }
    let (mut choices, _) = game.choices(Breadth::Wide, rng);
    if loose {
        rng.shuffle(&mut choices);
    }
    let safe = choices.iter().find(|choice| !loses_at_once(game, choice.mv, budget));
    safe.or(choices.first()).map(|choice| Floor::Fallback(choice.mv))
}

fn loses_at_once(game: &impl Game, mv: Move, budget: &mut Budget) -> bool {
    let next = game.after(mv);
    let ending = next.ending().or_else(|| next.winning_move(budget).map(|(_, scores)| scores));
    ending.is_some_and(|scores| scores[game.turn()] == 0)
}
