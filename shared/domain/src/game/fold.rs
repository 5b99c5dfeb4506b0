//! Applying events. Nothing is judged here: an event is a fact, and so is the result that it carries.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::time::Duration;

use super::clock::Timer;
use super::history::History;
use super::list::List;
use super::saved::ImportedEntry;
use super::{Effect, Ending, Event, EventKind, Game, LogError, Occupant, Phase, Seat, Setup};
use crate::rules::{GameType, Outcome, Registry};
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
        Self::begin(Setup::clone(setup), &game_type, event.time, event.result.as_ref())
    }

    pub(super) fn begin(
        setup: Setup,
        game_type: &GameType,
        time: Moment,
        result: Option<&Outcome>,
    ) -> Result<Game, LogError> {
        let position = match &setup.start_position {
            Some(text) => game_type.position(text).map_err(|error| LogError::Misfit(1, error.to_string()))?,
            None => game_type.start(),
        };
        let setup = Arc::new(setup);
        // A game of two cannot go on without a seat.
        let may_lack_a_seat = setup.start_position.is_some() && setup.seats.len() > 2;
        let seat = |(index, occupant): (usize, &Occupant)| Seat {
            occupant: occupant.clone(),
            out: false,
            withdrawn_at_start: may_lack_a_seat && position.has_withdrawn(index),
        };
        let mut game = Game {
            seats: Arc::new(setup.seats.iter().enumerate().map(seat).collect()),
            setup: setup.clone(),
            history: History::new(position.clone()),
            position,
            timer: Timer::starting(time),
            offers: Default::default(),
            opening: Default::default(),
            sequence: 1,
            create_time: time,
            start_time: None,
            last_event_time: time,
            phase_time: time,
            paused: false,
            ending: result.map(|outcome| Ending { outcome: outcome.clone(), time }),
            rematch_id: None,
            non_move_events: 0,
            requests: List::new(),
        };
        game.start_time = game.is_full().then_some(time);
        for entry in setup.imported.iter().flat_map(|imported| &imported.entries) {
            match entry {
                ImportedEntry::Move(text, clock) => game.history.play(&mut game.position, text, None, *clock),
                ImportedEntry::Withdrawal(seat) => game.withdraw(*seat),
            }
            .map_err(|cause| LogError::Misfit(1, cause))?;
        }
        Ok(game)
    }

    /// The game after the next event of its log.
    pub fn after(mut self, event: &Event) -> Result<Game, LogError> {
        self.sequence += 1;
        self.timer.waived = Duration::ZERO;
        let (phase, now) = (self.phase(), event.time);
        self.apply(event).map_err(|cause| LogError::Misfit(self.sequence, cause))?;
        if let Some(outcome) = &event.result {
            self.ending = Some(Ending { outcome: outcome.clone(), time: now });
        }
        if self.phase() != phase {
            self.phase_time = now;
            if phase == Phase::Active { self.timer.settle(now) } else { self.timer.skip_to(now) }
        }
        self.track_offers(event);
        self.last_event_time = now;
        self.non_move_events += u32::from(!matches!(event.kind, EventKind::Moved { .. }));
        if let Some(request) = &event.request {
            self.requests.push(digest(request));
        }
        Ok(self)
    }

    fn apply(&mut self, event: &Event) -> Result<(), String> {
        let (mover, moves) = (self.position.turn(), self.plies().len());
        match &event.kind {
            EventKind::Created(_) => return Err("the game exists already".to_owned()),
            EventKind::Joined { seat, player, away } => {
                self.seat_mut(*seat)?.occupant = Occupant::Player(player.clone());
                self.start_time = self.is_full().then_some(event.time);
                self.opening.awaited.clone_from(away);
            }
            EventKind::Left { seat } => self.seat_mut(*seat)?.occupant = Occupant::Open,
            EventKind::Moved { text, clock } => {
                self.track_opening(event.time);
                self.history.play(&mut self.position, text, Some(event.time), *clock)?
            }
            EventKind::Forfeited { seat, .. } if event.result.is_none() => self.withdraw(*seat)?,
            EventKind::Undone { plies } => {
                self.position = self.history.undo(*plies).ok_or("those moves cannot be undone")?
            }
            EventKind::Redone { plies } => {
                self.position = self.history.redo(*plies).ok_or("those moves cannot be redone")?
            }
            EventKind::Resumed => self.paused = false,
            EventKind::Credited { until, .. } if *until < self.timer.since => self.timer.since = *until,
            EventKind::Credited { credit, until } => {
                self.timer.settle(*until);
                self.timer.spent = self.timer.spent.saturating_sub(*credit);
            }
            EventKind::Forfeited { .. }
            | EventKind::Offered { .. }
            | EventKind::Answered { .. }
            | EventKind::Lapsed { .. }
            | EventKind::Ended => {}
        }
        match event.effect() {
            Some(Effect::TakenBack { plies }) => {
                self.position = self.history.undo(*plies).ok_or("those moves cannot be taken back")?;
                self.history.forget_undone();
            }
            Some(Effect::Paused) => self.paused = true,
            Some(Effect::Resumed) => self.paused = false,
            Some(Effect::Rematch { game_id }) => self.rematch_id = Some(game_id.clone()),
            Some(Effect::Drawn) | None => {}
        }
        if (self.position.turn(), self.plies().len()) != (mover, moves) {
            self.timer.restart(event.time);
        }
        Ok(())
    }

    fn withdraw(&mut self, seat: usize) -> Result<(), String> {
        self.seat_mut(seat)?.out = true;
        self.history.withdraw(&mut self.position, seat);
        Ok(())
    }

    fn seat_mut(&mut self, seat: usize) -> Result<&mut Seat, &'static str> {
        Arc::make_mut(&mut self.seats).get_mut(seat).ok_or("there is no such seat")
    }
}

/// Only ever held in memory, so it need not be the same in another process.
pub(super) fn digest(request_key: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    request_key.hash(&mut hasher);
    hasher.finish()
}
