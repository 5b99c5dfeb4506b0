use super::{Event, EventKind, Game, OfferKind, Phase, Refusal, Step, fold};
use crate::metadata::Edit;
use crate::time::Moment;

/// Past this many events that are not moves, a game accepts only commands that bring it closer to its end.
const MOST_NON_MOVE_EVENTS: u32 = 2000;

/// Something that a player asks of a game.
#[derive(Clone, Debug, PartialEq)]
pub struct Command {
    pub player: String,
    pub request_id: Option<String>,
    pub action: Action,
}

/// `rematch_id` is the id for a new game, should the action bring about a rematch.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Join {
        seat: Option<usize>,
        invite_code: String,
        /// The seated players who are not at the game.
        away: Vec<String>,
    },
    Leave {
        abort_only: bool,
    },
    Move {
        /// For a player with several seats.
        seat: Option<usize>,
        number: usize,
        text: String,
        expected_sequence: Option<u32>,
    },
    Resign,
    /// An admin's, so it needs no seat.
    Abort,
    /// An admin's too, as is the next.
    Label(Box<Edit>),
    Void,
    /// Optionally with the move that brings the draw about: its number, unless it is simply the next, and its text.
    ClaimDraw {
        with_move: Option<(Option<usize>, String)>,
    },
    Offer {
        kind: OfferKind,
        rematch_id: String,
    },
    Answer {
        offer: u32,
        accept: bool,
        rematch_id: String,
    },
    Undo {
        steps: usize,
    },
    Redo {
        steps: usize,
    },
}

impl Command {
    /// Identifies this request within the game: who asked, for what action, and its id. It is stored with the event.
    fn request_key(&self) -> Option<String> {
        let action = match self.action {
            Action::Join { .. } => "join",
            Action::Leave { .. } => "leave",
            Action::Move { .. } => "move",
            Action::Resign => "resign",
            Action::Abort => "abort",
            Action::Label(_) => "label",
            Action::Void => "void",
            Action::ClaimDraw { .. } => "claim",
            Action::Offer { .. } => "offer",
            Action::Answer { .. } => "answer",
            Action::Undo { .. } => "undo",
            Action::Redo { .. } => "redo",
        };
        self.request_id.as_ref().map(|id| format!("{} {action} {id}", self.player))
    }
}

impl Game {
    /// Decides what a command does. `None` is a success that changes nothing, because it has been done already.
    pub fn decide(&self, command: &Command, now: Moment) -> Result<Option<Step>, Refusal> {
        let request = command.request_key();
        if request.as_deref().is_some_and(|key| self.requests.contains(&fold::digest(key))) {
            return Ok(None);
        }
        let (player, now) = (command.player.as_str(), self.not_before_last_event(now));
        let event = match &command.action {
            Action::Join { seat, invite_code, away } => self.join(player, *seat, invite_code, away, now)?,
            Action::Leave { abort_only } => match self.leave(player, now)? {
                Event { kind: EventKind::Forfeited { .. }, .. } if *abort_only => return Err(Refusal::CannotAbort),
                event => Some(event),
            },
            Action::Move { seat, number, text, .. } if self.has_move(player, *seat, *number, text) => None,
            Action::Move { seat, number, text, expected_sequence } => {
                let seat = self.check_turn(player, *seat, *number, *expected_sequence)?;
                Some(self.move_event(seat, text, now)?.0)
            }
            Action::Abort => {
                self.require(&[Phase::Waiting, Phase::Active, Phase::Paused])?;
                Some(Event::abort(now, "aborted-by-admin"))
            }
            Action::Label(edit) => {
                let metadata = self.setup.metadata.edited(Edit::clone(edit))?;
                (metadata != self.setup.metadata).then(|| Event::new(now, EventKind::Labelled(metadata)))
            }
            Action::Void => self.void(now)?,
            Action::Resign => Some(self.resignation(player, now)?),
            Action::ClaimDraw { with_move } => Some(self.claim(player, with_move.as_ref(), now)?),
            Action::Offer { kind, rematch_id } => self.offer(player, *kind, rematch_id, now)?,
            Action::Answer { offer, accept, rematch_id } => self.answer(player, *offer, *accept, rematch_id, now)?,
            Action::Undo { steps } => Some(self.undo(player, *steps, now)?),
            Action::Redo { steps } => Some(self.redo(player, *steps, now)?),
        };
        let Some(event) = event else { return Ok(None) };
        let prolongs = matches!(
            command.action,
            Action::Join { .. } | Action::Offer { .. } | Action::Undo { .. } | Action::Redo { .. } | Action::Label(_)
        );
        if prolongs && self.non_move_events >= MOST_NON_MOVE_EVENTS {
            return Err(Refusal::TooManyNonMoveEvents);
        }
        if self.next_deadline().is_some_and(|deadline| deadline <= now) {
            return Err(Refusal::Overdue);
        }
        self.step(Event { request, ..event }).map(Some)
    }

    /// Replicas' clocks differ a little, and a log's times must not run backwards.
    pub fn not_before_last_event(&self, now: Moment) -> Moment {
        now.max(self.last_event_time)
    }

    pub(super) fn step(&self, event: Event) -> Result<Step, Refusal> {
        Ok(self.clone().after(&event)?.into_step(event)?)
    }
}
