//! A move as a game keeps it. Every running game holds all its moves, so rarely used fields are boxed to save space.

use std::sync::Arc;
use std::time::Duration;

use super::Secret;
use crate::game_type::Position;
use crate::game_type::stored_state::StoredState;
use crate::rules::{Draw, MoveDetails, MoveView, PlayedMove};
use crate::time::Moment;

/// One move. What it was is [for each viewer to see](super::GameView).
#[derive(Clone, Debug, PartialEq)]
pub struct Ply {
    pub seat: usize,
    /// Unknown for an imported move.
    pub time: Option<Moment>,
    /// The mover's time afterwards.
    pub clock: Option<Duration>,
    pub(crate) timed_out: bool,
    text: Secret<Box<str>>,
    /// Absent if they say no more than the text.
    details: Secret<Option<Box<MoveDetails>>>,
    extras: Secret<Option<Box<Extras>>>,
}

/// The public facts of a move.
pub(super) struct Stamp {
    pub seat: usize,
    pub time: Option<Moment>,
    pub clock: Option<Duration>,
    pub timed_out: bool,
}

/// What it takes to come back to the position after a move, besides its text.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Replay {
    pub draws: Box<[Draw]>,
    pub state: Option<Arc<StoredState>>,
    pub checkpoint: Option<Position>,
}

#[derive(Clone, Default, PartialEq)]
struct Extras {
    views: Option<Box<[MoveView]>>,
    replay: Replay,
}

/// A move, as far as a viewer may see it.
pub struct SeenMove<'a> {
    pub text: &'a str,
    pub(super) shown: Option<&'a Ply>,
}

impl SeenMove<'_> {
    /// Absent unless the whole move is shown.
    pub fn details(&self) -> Option<MoveDetails> {
        self.shown.map(Ply::details)
    }
}

impl Ply {
    pub(super) fn new(stamp: Stamp, played: PlayedMove, replay: Replay) -> Self {
        let (Stamp { seat, time, clock, timed_out }, PlayedMove { text, details, views }) = (stamp, played);
        let details = Secret((details != MoveDetails::plain(&text)).then(|| details.into()));
        let extras = Secret(Some(Extras { views, replay }).filter(|it| *it != Extras::default()).map(Box::new));
        Self { seat, time, clock, timed_out, text: Secret(text.into()), details, extras }
    }

    pub(crate) fn text(&self) -> &str {
        &self.text.0
    }

    pub(super) fn replay(&self) -> Option<&Replay> {
        self.extras.0.as_ref().map(|extras| &extras.replay)
    }

    pub(super) fn draws(&self) -> &[Draw] {
        self.replay().map_or(&[], |replay| &replay.draws)
    }

    pub(super) fn seen_by(&self, seats: impl Iterator<Item = usize>) -> SeenMove<'_> {
        let view = MoveView::most(self.extras.0.as_ref().and_then(|extras| extras.views.as_deref()), seats);
        SeenMove { text: view.text(self.text()), shown: (*view == MoveView::Shown).then_some(self) }
    }

    pub(super) fn details(&self) -> MoveDetails {
        self.details.0.as_deref().cloned().unwrap_or_else(|| MoveDetails::plain(self.text()))
    }
}
