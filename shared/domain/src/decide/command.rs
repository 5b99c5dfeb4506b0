//! What a player or an admin can ask of a game, and which decision each request goes to.

use super::forfeit::resignation;
use super::moves::{check_turn, claim, has_move, move_event};
use super::offers::{answer, offer};
use super::room::{join, leave};
use super::undo::{redo, undo};
use crate::clocks;
use crate::game::{Event, EventKind, Game, OfferKind, Phase, Refusal, Step};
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

/// Decides what a command does. `None` is a success that changes nothing, because it has been done already.
pub fn command(game: &Game, command: &Command, now: Moment) -> Result<Option<Step>, Refusal> {
    let request = command.request_key();
    if request.as_deref().is_some_and(|key| game.has_request(key)) {
        return Ok(None);
    }
    let (player, now) = (command.player.as_str(), game.not_before_last_event(now));
    let event = match &command.action {
        Action::Join { seat, invite_code, away } => join(game, player, *seat, invite_code, away, now)?,
        Action::Leave { abort_only } => match leave(game, player, now)? {
            Event { kind: EventKind::Forfeited { .. }, .. } if *abort_only => return Err(Refusal::CannotAbort),
            event => Some(event),
        },
        Action::Move { seat, number, text, .. } if has_move(game, player, *seat, *number, text) => None,
        Action::Move { seat, number, text, expected_sequence } => {
            let seat = check_turn(game, player, *seat, *number, *expected_sequence)?;
            Some(move_event(game, seat, text, now)?.0)
        }
        Action::Abort => {
            game.require(&[Phase::Waiting, Phase::Active, Phase::Paused])?;
            Some(Event::abort(now, "aborted-by-admin"))
        }
        Action::Label(edit) => {
            let metadata = game.setup().metadata.edited(Edit::clone(edit))?;
            (metadata != game.setup().metadata).then(|| Event::new(now, EventKind::Labelled(metadata)))
        }
        Action::Void => void(game, now)?,
        Action::Resign => Some(resignation(game, player, now)?),
        Action::ClaimDraw { with_move } => Some(claim(game, player, with_move.as_ref(), now)?),
        Action::Offer { kind, rematch_id } => offer(game, player, *kind, rematch_id, now)?,
        Action::Answer { offer, accept, rematch_id } => answer(game, player, *offer, *accept, rematch_id, now)?,
        Action::Undo { steps } => Some(undo(game, player, *steps, now)?),
        Action::Redo { steps } => Some(redo(game, player, *steps, now)?),
    };
    let Some(event) = event else { return Ok(None) };
    let prolongs = matches!(
        command.action,
        Action::Join { .. } | Action::Offer { .. } | Action::Undo { .. } | Action::Redo { .. } | Action::Label(_)
    );
    if prolongs && game.non_move_events() >= MOST_NON_MOVE_EVENTS {
        return Err(Refusal::TooManyNonMoveEvents);
    }
    if clocks::next_deadline(game).is_some_and(|deadline| deadline <= now) {
        return Err(Refusal::Overdue);
    }
    game.step(Event { request, ..event }).map(Some)
}

pub(super) fn void(game: &Game, now: Moment) -> Result<Option<Event>, Refusal> {
    let has_scores = game.ending().as_ref().is_some_and(|ending| !ending.outcome.scores.is_empty());
    if has_scores {
        Ok((!game.is_void()).then(|| Event::new(now, EventKind::Voided)))
    } else {
        Err(Refusal::CannotVoid)
    }
}
