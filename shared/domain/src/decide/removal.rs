//! Removing a banned or deleted player, voiding a game, and ending one before it is deleted.

use super::command::{Action, Command, command};
use crate::game::{Event, Game, Refusal, Step};
use crate::time::Moment;

/// Why a game ended that is about to be deleted.
pub const DELETED: &str = "deleted";

/// Takes a banned or deleted player out of the game, one seat or offer at a time.
pub fn remove_player(game: &Game, player: &str, now: Moment) -> Result<Option<Step>, Refusal> {
    let action = match game.offers().first().filter(|_| game.ending().is_some()) {
        Some(rematch) => Action::Answer { offer: rematch.id, accept: false, rematch_id: String::new() },
        None => Action::Leave { abort_only: false },
    };
    match command(game, &Command { player: player.to_owned(), request_id: None, action }, now) {
        Err(Refusal::NotSeated | Refusal::GameOver(_)) => Ok(None),
        decided => decided,
    }
}

/// Makes sure that a game between people counts for nothing, whether or not it has ended.
pub fn void_or_abort(game: &Game, now: Moment) -> Result<Option<Step>, Refusal> {
    if game.start_time().is_none() || game.setup().is_solo() {
        return Ok(None);
    }
    let action = if game.ending().is_some() { Action::Void } else { Action::Abort };
    match command(game, &Command { player: String::new(), request_id: None, action }, now) {
        Err(Refusal::CannotVoid) => Ok(None),
        decided => decided,
    }
}

/// Ends a game that `player` may delete, unless it is over. After that nobody can join it or move in it.
pub fn end_for_deletion(game: &Game, player: &str, now: Moment) -> Result<Option<Step>, Refusal> {
    let is_alone = game.seats().iter().filter_map(|seat| seat.occupant.player()).all(|seated| seated == player);
    let is_own = game.setup().creator.as_deref() == Some(player);
    if !(is_own && is_alone && (game.setup().imported.is_some() || game.setup().is_practice())) {
        return Err(Refusal::CannotDelete);
    }
    let end = || game.step(Event::abort(game.not_before_last_event(now), DELETED));
    game.ending().is_none().then(end).transpose()
}
