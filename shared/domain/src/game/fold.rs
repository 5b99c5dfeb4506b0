//! Applying events. Nothing is judged here: an event is a fact, and so is the result that it carries.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::time::Duration;

use super::history::History;
use super::imported::ImportedEntry;
use super::list::List;
use super::ply::Stamp;
use super::{Effect, Ending, Event, EventKind, Game, LogError, Occupant, Phase, Refusal, Seat, Step, turns};
use crate::game_type::{GameType, stored_state};
use crate::registry::Registry;
use crate::rules::{Random, RulesFailure};

impl Game {
    /// The game after the first event of its log.
    pub fn from_first(event: &Event, registry: &Registry) -> Result<Game, LogError> {
        let EventKind::Created(setup) = &event.kind else { return Err(no_creation()) };
        let resolve = |kind| registry.resolve_version(&setup.game_type, setup.rules_version, kind);
        let game_type = event
            .rules_kind()
            .and_then(resolve)
            .ok_or_else(|| LogError::UnknownRules(setup.game_type.clone(), setup.rules_version))?;
        Self::begin(event, &game_type)
    }

    pub(crate) fn begin(event: &Event, game_type: &GameType) -> Result<Game, LogError> {
        let (EventKind::Created(setup), time) = (&event.kind, event.time) else { return Err(no_creation()) };
        let position = match &setup.start_position {
            Some(text) => game_type.position(text).map_err(|error| LogError::Misfit(1, error.to_string()))?,
            None => game_type.start(),
        };
        // A game of two cannot go on without a seat.
        let may_lack_a_seat = setup.start_position.is_some() && setup.seats.len() > 2;
        let seat = |(index, occupant): (usize, &Occupant)| Seat {
            occupant: occupant.clone(),
            out: false,
            substitute: None,
            withdrawn_at_start: may_lack_a_seat && position.has_withdrawn(index),
        };
        let mut game = Game {
            seats: setup.seats.iter().enumerate().map(seat).collect(),
            setup: Arc::new((**setup).clone()),
            history: History::new(position.clone(), Vec::new()),
            position,
            turns: Default::default(),
            offers: Default::default(),
            opening: Default::default(),
            sequence: 1,
            duty_sequence: 1,
            create_time: time,
            start_time: None,
            last_event_time: time,
            phase_time: time,
            paused: false,
            ending: event.result.clone().map(|outcome| Ending { outcome, time, by_move: false }),
            rematch_id: None,
            is_void: false,
            non_move_events: 0,
            requests: List::new(),
        };
        game.start_if_full(event).map_err(|cause| LogError::Misfit(1, cause))?;
        for entry in setup.imported.iter().flat_map(|imported| &imported.entries) {
            match entry {
                ImportedEntry::Move(text, clock) => {
                    let stamp = Stamp { seat: game.position.turn(), time: None, clock: *clock, timed_out: false };
                    game.history.play(&mut game.position, text, &[], None, stamp)
                }
                ImportedEntry::Withdrawal(seat) => game.withdraw(*seat),
            }
            .map_err(|cause| LogError::Misfit(1, cause))?;
        }
        game.turns = turns::next(&game.turns, game.position.movers(), game.plies().len(), time, |_| false);
        Ok(game)
    }

    /// The game after the next event of its log.
    pub fn after(mut self, event: &Event) -> Result<Game, LogError> {
        self.sequence += 1;
        self.turns.iter_mut().for_each(|turn| turn.timer.waived = Duration::ZERO);
        let (phase, now, is_move) = (self.phase(), event.time, matches!(event.kind, EventKind::Moved { .. }));
        let duty = (is_move && self.turns.len() > 1).then(|| self.bot_duty()).flatten();
        self.apply(event).map_err(|cause| LogError::Misfit(self.sequence, cause))?;
        if let Some(outcome) = &event.result {
            self.ending = Some(Ending { outcome: outcome.clone(), time: now, by_move: is_move });
        }
        if self.phase() != phase {
            self.phase_time = now;
            for turn in &mut self.turns {
                if phase == Phase::Active { turn.timer.settle(now) } else { turn.timer.skip_to(now) }
            }
        }
        let mut offers = std::mem::take(&mut self.offers);
        offers.track(event, &self);
        self.offers = offers;
        let moved = self.plies().last().map(|ply| ply.seat);
        if !duty.is_some_and(|duty| Some(duty.seat) != moved && self.bot_duty() == Some(duty)) {
            self.duty_sequence = self.sequence;
        }
        self.last_event_time = now;
        self.non_move_events += u32::from(!is_move);
        if let Some(request) = &event.request {
            self.requests.push(digest(request));
        }
        Ok(self)
    }

    /// A folded game of a script can be shown and played on only after this, which runs the script.
    pub fn evaluated(self) -> Result<Game, RulesFailure> {
        Ok(match stored_state::evaluated(&self.position)? {
            Some(position) => Game { position, ..self },
            None => self,
        })
    }

    /// The same game, for folding later events onto but not for showing. A script's is smaller, without views or legal
    /// moves.
    pub fn unevaluated(self: &Arc<Self>) -> Arc<Game> {
        match stored_state::unevaluated(&self.position) {
            Some(position) => Arc::new(Game { position, ..Game::clone(self) }),
            None => self.clone(),
        }
    }

    /// Makes the game unrated, for a rematch after its rating pool has closed, so that the final leaderboard stands.
    pub fn out_of_season(mut self) -> Self {
        let setup = Arc::make_mut(&mut self.setup);
        (setup.rated, setup.rating_pool) = (false, None);
        self
    }

    /// Leaves `time` out of what a mover's turn has cost, until the next event.
    pub(crate) fn waive(&mut self, seat: usize, time: Duration) {
        self.turns.iter_mut().filter(|turn| turn.seat == seat).for_each(|turn| turn.timer.waived = time);
    }

    pub(crate) fn step(&self, event: Event) -> Result<Step, Refusal> {
        Ok(self.clone().after(&event)?.into_step(event)?)
    }

    /// Makes the step of an event that has just been decided, and has led to this game.
    pub(crate) fn into_step(mut self, mut event: Event) -> Result<Step, RulesFailure> {
        if let Some(position) = event.decided.take() {
            self.position = *position;
        }
        Ok(Step { event: event.in_format_of(self.game_type()), game: self.evaluated()? })
    }

    fn apply(&mut self, event: &Event) -> Result<(), String> {
        let (moves, mut moved) = (self.plies().len(), None);
        match &event.kind {
            EventKind::Created(_) => return Err("the game exists already".to_owned()),
            EventKind::Joined { seat, player, away } => {
                self.seats.seat_mut(*seat)?.occupant = Occupant::Player(player.clone());
                self.opening.awaited.clone_from(away);
                self.start_if_full(event)?;
            }
            EventKind::Left { seat } => self.seats.seat_mut(*seat)?.occupant = Occupant::Open,
            EventKind::Moved { text, seat, timed_out, clock } => {
                let seat = *moved.insert(seat.unwrap_or(self.turn()));
                let limit = self.setup.timing.first_move.zip(self.turn_of(seat));
                let is_late = limit.is_some_and(|(timeout, turn)| turn.timer.spent_by(event.time) >= timeout);
                self.opening.track(seat, is_late, moves);
                let stamp = Stamp { seat, time: Some(event.time), clock: *clock, timed_out: *timed_out };
                let state = event.state.as_ref().map(|state| &state.0);
                self.history.play(&mut self.position, &text.0, &event.draws.0, state, stamp)?
            }
            EventKind::Forfeited { seat, substitute: substitute @ Some(_), .. } if event.result.is_none() => {
                let seat = self.seats.seat_mut(*seat)?;
                (seat.out, seat.substitute) = (true, *substitute);
            }
            EventKind::Forfeited { seat, .. } if event.result.is_none() => self.withdraw(*seat)?,
            EventKind::Undone { plies } => {
                self.position = self.history.undo(*plies).ok_or("those moves cannot be undone")?
            }
            EventKind::Redone { plies } => {
                self.position = self.history.redo(*plies).ok_or("those moves cannot be redone")?
            }
            EventKind::Resumed => self.paused = false,
            EventKind::Voided => self.is_void = true,
            EventKind::Labelled(metadata) => Arc::make_mut(&mut self.setup).metadata = metadata.clone(),
            EventKind::Credited { credit, until, seat } => {
                let credited = self.turns.iter_mut().filter(|turn| seat.is_none_or(|seat| seat == turn.seat));
                credited.for_each(|turn| turn.timer.credit(*credit, *until));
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
        let plies = self.plies().len();
        let goes_on = |turn: &turns::Turn| moved.map_or(plies == moves, |moved| moved != turn.seat);
        self.turns = turns::next(&self.turns, self.position.movers(), plies, event.time, goes_on);
        Ok(())
    }

    /// A general game is set up only now, so that nobody sees a hand and then leaves the room.
    fn start_if_full(&mut self, event: &Event) -> Result<(), String> {
        self.start_time = self.seats.is_full().then_some(event.time);
        if let Some(options) = self.setup.options.as_ref().filter(|_| self.seats.is_full()) {
            self.position = match &event.state {
                Some(state) => stored_state::restore_set_up(self.game_type(), &state.0),
                None => Random::replay(&event.draws.0, |random| self.game_type().set_up(options, random))
                    .map_err(|error| error.to_string())?
                    .map_err(|error| error.to_string())?,
            };
            self.history = History::new(self.position.clone(), event.draws.0.clone());
        }
        Ok(())
    }

    fn withdraw(&mut self, seat: usize) -> Result<(), String> {
        self.seats.seat_mut(seat)?.out = true;
        self.history.withdraw(&mut self.position, seat);
        Ok(())
    }
}

fn no_creation() -> LogError {
    LogError::Misfit(1, "a log begins with the game's creation".to_owned())
}

/// Only ever held in memory, so it need not be the same in another process.
pub(super) fn digest(request_key: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    request_key.hash(&mut hasher);
    hasher.finish()
}
