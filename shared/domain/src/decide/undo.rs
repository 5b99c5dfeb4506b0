//! Deciding undo and redo. A step is one of the player's moves, with the bots' replies to it.

use crate::game::{Event, EventKind, Game, Phase, Refusal};
use crate::time::Moment;

pub(super) fn undo(game: &Game, player: &str, steps: usize, now: Moment) -> Result<Event, Refusal> {
    check_solo(game, player)?;
    Ok(Event::new(
        now,
        EventKind::Undone { plies: plies_back_to(game, player, steps).map_err(Refusal::NothingToUndo)? },
    ))
}

pub(super) fn redo(game: &Game, player: &str, steps: usize, now: Moment) -> Result<Event, Refusal> {
    check_solo(game, player)?;
    let line = game.history().redoable();
    let own = line.iter().enumerate().filter(|(_, ply)| game.seats().is_seated(player, ply.seat));
    let own: Vec<usize> = own.map(|(index, _)| index).collect();
    if !(1..=own.len()).contains(&steps) {
        return Err(Refusal::NothingToRedo(own.len()));
    }
    Ok(Event::new(now, EventKind::Redone { plies: own.get(steps).copied().unwrap_or(line.len()) }))
}

/// How many moves go when a player takes back `steps` of their own. The error is how many they have.
pub(super) fn plies_back_to(game: &Game, player: &str, steps: usize) -> Result<usize, usize> {
    let mut own =
        (1..).zip(game.history().undoable().iter().rev()).filter(|(_, ply)| game.seats().is_seated(player, ply.seat));
    let all = own.clone();
    steps.checked_sub(1).and_then(|skipped| own.nth(skipped)).map(|(plies, _)| plies).ok_or_else(|| all.count())
}

fn check_solo(game: &Game, player: &str) -> Result<(), Refusal> {
    game.seat_of(player)?;
    if !game.setup().is_solo() || game.is_in_tournament() {
        return Err(Refusal::UndoNotAllowed);
    }
    if game.game_type().has_secrets() {
        return Err(Refusal::UndoWouldReveal);
    }
    game.require(&[Phase::Active])
}
