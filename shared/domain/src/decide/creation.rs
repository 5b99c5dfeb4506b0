//! Decides a game's first event, and the one that starts play.

use crate::game::{Event, EventKind, Game, Occupant, Refusal, Secret, Setup, Step};
use crate::game_type::GameType;
use crate::game_type::stored_state::StoredState;
use crate::rules::{Random, RulesFailure};
use crate::time::Moment;

/// Decides the first event of a game.
pub fn creation(setup: Setup, game_type: &GameType, now: Moment) -> Result<Step, Refusal> {
    if setup.seats.len() != game_type.sides().len() {
        return Err(Refusal::SeatCount { needed: game_type.sides().len(), given: setup.seats.len() });
    }
    let invited_once = |seat: &Occupant| {
        !matches!(seat, Occupant::Invited(_)) || setup.seats.iter().filter(|other| *other == seat).count() == 1
    };
    if !setup.seats.iter().all(invited_once) {
        return Err(Refusal::InvitedTwice);
    }
    for seat in &setup.seats {
        match seat {
            Occupant::Bot(_) if game_type.has_free_form_moves() => return Err(Refusal::NoBots),
            Occupant::Bot(level) => _ = level.check(game_type)?,
            _ => {}
        }
    }
    if setup.rated && !setup.can_be_rated(game_type) {
        return Err(Refusal::CannotBeRated);
    }
    let result = setup.imported.as_ref().and_then(|imported| imported.result.clone());
    let mut event = Event { result, ..Event::new(now, EventKind::Created(Box::new(setup.clone()))) };
    if setup.seats.iter().all(Occupant::is_taken) {
        event = starting(&setup, event, game_type)?;
    }
    let game = Game::begin(&event, game_type)?;
    if let Some(outcome) = game.position().outcome().filter(|_| event.result.is_none()) {
        return Err(Refusal::FinishedPosition(outcome.reason));
    }
    Ok(game.into_step(event)?)
}

/// Adds a general game's set-up, with its draws, to the event that fills the last seat. The set-up may end the
/// game.
pub(super) fn starting(setup: &Setup, event: Event, game_type: &GameType) -> Result<Event, RulesFailure> {
    let Some(options) = &setup.options else { return Ok(event) };
    let mut random = Random::system();
    let start = game_type.set_up(options, &mut random)?;
    let event = Event { result: start.outcome(), draws: Secret(random.take_draws()), ..event };
    Ok(event.leading_to(&start, StoredState::of(&start, None, None)))
}
