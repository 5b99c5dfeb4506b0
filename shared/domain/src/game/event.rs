//! The stored form of a game's log.
//!
//! These types *are* the format: an event is their JSON, and every later release must read it. Add kinds and optional
//! fields; never rename or remove one. Events hold player ids, not names, and outcomes as facts.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{OfferKind, Secret, Setup};
use crate::bot_level::BotLevel;
use crate::game_type::stored_state::StoredState;
use crate::game_type::{GameType, Position, RulesKind};
use crate::metadata::Metadata;
use crate::rules::{Draw, Outcome, RulesFailure};
use crate::time::{Moment, as_millis, as_optional_millis};

/// Each kind of rules has a format of its own, so that a release which would misread its events refuses them.
const FORMATS: [(u32, RulesKind); 4] =
    [(1, RulesKind::Simple), (2, RulesKind::General), (3, RulesKind::Script), (ARRANGED, RulesKind::Simple)];
/// The format of a simple game's first event if 0.1.0 would rate the game wrongly, and so must refuse it.
const ARRANGED: u32 = 4;

/// One thing that happened in a game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    #[serde(rename = "v")]
    pub(crate) format: u32,
    #[serde(rename = "at")]
    pub time: Moment,
    #[serde(rename = "is")]
    pub kind: EventKind,
    /// The request that made it, if that had an id. It names the player and the action too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request: Option<String>,
    /// The result, if it ended the game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub result: Option<Outcome>,
    /// The seat whose invitation was declined, if that ended the game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub declined_seat: Option<usize>,
    /// The seat that aborted a quick match, or let its first move lapse.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) dodging_seat: Option<usize>,
    /// The chance that the rules drew, for a move or to set the game up.
    #[serde(default, skip_serializing_if = "Secret::is_empty")]
    pub(crate) draws: Secret<Vec<Draw>>,
    /// The state that a script's move or set-up led to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) state: Option<Secret<Arc<StoredState>>>,
    /// The same in full, only while the event is being decided. It saves running the script twice.
    #[serde(skip)]
    pub(crate) decided: Option<Box<Position>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum EventKind {
    /// The first event of every log, and no other.
    Created(Box<Setup>),
    Joined {
        seat: usize,
        player: String,
        /// The seats whose players were away as this started a game among friends.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        away: Vec<usize>,
    },
    /// A seat of a room is open again.
    Left {
        seat: usize,
    },
    Moved {
        #[serde(rename = "move")]
        text: Secret<String>,
        /// Absent in a simple game, which has one mover.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        seat: Option<usize>,
        /// Whether the rules made it, because the mover's time had run out.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        timed_out: bool,
        /// The mover's time afterwards.
        #[serde(default, skip_serializing_if = "Option::is_none", with = "as_optional_millis")]
        clock: Option<Duration>,
    },
    /// A seat lost by something other than a move. Without a result, the others play on.
    Forfeited {
        seat: usize,
        reason: String,
        /// The bot that takes the seat over. Without one, the seat is skipped.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        substitute: Option<BotLevel>,
    },
    /// The offer's id is this event's sequence. It has an effect at once if nobody need be asked.
    Offered {
        kind: OfferKind,
        seat: usize,
        expire_time: Moment,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        effect: Option<Effect>,
    },
    /// The last acceptance has the offer's effect.
    Answered {
        offer: u32,
        seat: usize,
        accepted: bool,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        effect: Option<Effect>,
    },
    Lapsed {
        offer: u32,
    },
    Undone {
        plies: usize,
    },
    Redone {
        plies: usize,
    },
    /// A pause ran out.
    Resumed,
    /// The mover is not charged for this much of the time up to `until`, and no clock runs before then. An `until`
    /// from before the clock last started follows a step back of the server's time: the clock runs on from there.
    Credited {
        #[serde(with = "as_millis")]
        credit: Duration,
        until: Moment,
        /// Absent for all the movers.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        seat: Option<usize>,
    },
    /// The admin key changed the metadata to this.
    Labelled(Metadata),
    /// A moderator took the finished game out of the ratings.
    Voided,
    /// Nothing happened but the result: a claim, an abort or an expiry.
    Ended,
}

/// What an offer did once everyone had agreed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    /// The event carries the result.
    Drawn,
    TakenBack {
        plies: usize,
    },
    Paused,
    Resumed,
    Rematch {
        game_id: String,
    },
}

/// Why a log cannot be folded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LogError {
    #[error("an event is in a form that this release does not know: {0}")]
    UnknownForm(String),
    #[error("version {1} of the rules of {0} is not registered")]
    UnknownRules(String, u32),
    #[error("event {0} does not fit the game: {1}")]
    Misfit(u32, String),
    #[error("its script cannot show it: {}", .0.cause)]
    Script(RulesFailure),
}

impl Event {
    pub(crate) fn new(time: Moment, kind: EventKind) -> Self {
        Self {
            format: FORMATS[0].0,
            time,
            kind,
            request: None,
            result: None,
            declined_seat: None,
            dodging_seat: None,
            draws: Secret::default(),
            state: None,
            decided: None,
        }
    }

    pub(super) fn in_format_of(self, game_type: &GameType) -> Self {
        let format = FORMATS.iter().find(|(_, kind)| *kind == game_type.kind()).map_or(self.format, |it| it.0);
        let is_arranged =
            matches!(&self.kind, EventKind::Created(it) if it.rating_pool.is_some() || it.tag.is_some() || it.by_admin);
        Self { format: if is_arranged && game_type.kind() == RulesKind::Simple { ARRANGED } else { format }, ..self }
    }

    pub(super) fn rules_kind(&self) -> Option<RulesKind> {
        FORMATS.iter().find(|(format, _)| *format == self.format).map(|&(_, kind)| kind)
    }

    /// Adds the state that a script's event leads to. Other games' events have none.
    pub(crate) fn leading_to(self, position: &Position, stored: Option<StoredState>) -> Self {
        let decided = stored.is_some().then(|| Box::new(position.clone()));
        Self { state: stored.map(|stored| Secret(Arc::new(stored))), decided, ..self }
    }

    /// The name and version of the script whose game this event creates, if it is such an event.
    pub fn script(&self) -> Option<(&str, u32)> {
        let EventKind::Created(setup) = &self.kind else { return None };
        (self.rules_kind() == Some(RulesKind::Script)).then_some((&setup.game_type, setup.rules_version))
    }

    /// Ends a game with no scores.
    pub(crate) fn abort(time: Moment, reason: &str) -> Self {
        Self { result: Some(Outcome::new(Vec::new(), reason)), ..Self::new(time, EventKind::Ended) }
    }

    pub fn effect(&self) -> Option<&Effect> {
        match &self.kind {
            EventKind::Offered { effect, .. } | EventKind::Answered { effect, .. } => effect.as_ref(),
            _ => None,
        }
    }

    /// For the log alone, since it holds secrets.
    pub fn encode(&self) -> String {
        // Only a map with keys that are not text could fail, and there is none.
        serde_json::to_string(self).unwrap_or_default()
    }

    /// Whether a stored event is from a script's game. It costs far less than decoding an import.
    pub fn is_of_a_script(text: &str) -> bool {
        #[derive(Deserialize)]
        struct Format {
            v: u32,
        }
        serde_json::from_str(text).is_ok_and(|Format { v }| FORMATS.contains(&(v, RulesKind::Script)))
    }

    pub fn decode(text: &str) -> Result<Self, LogError> {
        match serde_json::from_str::<Self>(text) {
            Ok(event) if event.rules_kind().is_some() => Ok(event),
            Ok(event) => Err(LogError::UnknownForm(format!("format {}", event.format))),
            Err(error) => Err(LogError::UnknownForm(error.to_string())),
        }
    }
}
