//! A log, cut into turns.

use turnhall_proto::v1::{Game, GameEvent, GameState};

use super::case::{instant, length};
use crate::history::Time;

/// A time in which one seat was to move.
pub struct Turn<'a> {
    pub start: Time,
    /// How long it could take, if anything limited it.
    pub allowed: Option<Time>,
    pub is_on_clock: bool,
    pub mover: i32,
    pub first: &'a GameEvent,
    pub last: &'a GameEvent,
}

pub fn turns<'a>(game: &Game, log: &'a [GameEvent]) -> Vec<Turn<'a>> {
    let (mut turns, mut first) = (Vec::new(), None::<&GameEvent>);
    for event in log {
        if let Some(first) = first.take_if(|first| (first.move_count, first.state) != (event.move_count, event.state)) {
            let clock = first.clock.as_ref().filter(|clock| clock.running_since.is_some());
            let on_clock = clock.map(|clock| length(clock.remaining.get(first.turn as usize).copied()));
            let allowed = on_clock.or(first.deadline.map(|_| length(game.first_move_timeout)));
            turns.push(Turn {
                start: instant(first.time),
                allowed,
                is_on_clock: clock.is_some(),
                mover: first.turn,
                first,
                last: event,
            });
        }
        first = first.or(Some(event).filter(|event| event.state() == GameState::Active));
    }
    turns
}
