//! Applying events. Nothing is judged here: an event is a fact, and so is the result that it carries.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::{Ending, Event, EventKind, Game, LogError, Ply, Seat, Setup};
use crate::rules::{GameType, Registry};
use crate::time::Moment;

impl Game {
    /// The game after the first event of its log.
    pub fn from_first(event: &Event, registry: &Registry) -> Result<Game, LogError> {
        let EventKind::Created(setup) = &event.kind else {
            return Err(LogError::Misfit(1, "a log begins with the game's creation".to_owned()));
        };
        let game_type = registry.resolve_version(&setup.game_type, setup.rules_version);
        let game_type =
            game_type.ok_or_else(|| LogError::UnknownRules(setup.game_type.clone(), setup.rules_version))?;
        Self::begin(Setup::clone(setup), &game_type, event.time)
    }

    pub(super) fn begin(setup: Setup, game_type: &GameType, time: Moment) -> Result<Game, LogError> {
        let position = match &setup.start_position {
            Some(text) => game_type.position(text).map_err(|error| LogError::Misfit(1, error.to_string()))?,
            None => game_type.start(),
        };
        Ok(Game {
            seats: Arc::new(
                setup.seats.iter().map(|occupant| Seat { occupant: occupant.clone(), out: false }).collect(),
            ),
            setup: Arc::new(setup),
            start: Arc::new(position.clone()),
            position,
            plies: Vec::new(),
            sequence: 1,
            create_time: time,
            last_event_time: time,
            ending: None,
            requests: Vec::new(),
        })
    }

    /// The game after the next event of its log.
    pub fn after(mut self, event: &Event) -> Result<Game, LogError> {
        self.sequence += 1;
        self.apply(event).map_err(|cause| LogError::Misfit(self.sequence, cause))?;
        self.last_event_time = event.time;
        self.requests.extend(event.request.as_deref().map(digest));
        if let Some(outcome) = &event.result {
            self.ending = Some(Ending { outcome: outcome.clone(), time: event.time });
        }
        Ok(self)
    }

    fn apply(&mut self, event: &Event) -> Result<(), String> {
        match &event.kind {
            EventKind::Created(_) => return Err("the game exists already".to_owned()),
            EventKind::Moved { text } => {
                let seat = self.position.turn();
                let played = self.position.play(text).map_err(|error| error.to_string())?;
                self.plies.push(Arc::new(Ply { seat, text: played.text, details: played.details, time: event.time }));
            }
            EventKind::Forfeited { seat, .. } if event.result.is_none() => {
                self.position.withdraw(*seat);
                Arc::make_mut(&mut self.seats).get_mut(*seat).ok_or("there is no such seat")?.out = true;
            }
            EventKind::Forfeited { .. } => {}
        }
        Ok(())
    }
}

/// Only ever held in memory, so it need not be the same in another process.
pub(super) fn digest(request_key: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    request_key.hash(&mut hasher);
    hasher.finish()
}
