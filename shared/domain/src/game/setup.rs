use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::imported::ImportedEntry;
use super::{Imported, Timing};
use crate::bot_level::BotLevel;
use crate::game_type::{GameType, Position};
use crate::metadata::Metadata;
use crate::record::{Entry, Record};

/// What a game is created with. Only its metadata can change. Part of the [stored format](super::Event).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub game_type: String,
    pub rules_version: u32,
    /// Absent for the standard start.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start_position: Option<String>,
    /// A general game's options, with the defaults filled in. Shared with the game type if they are all defaults.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub options: Option<Arc<Value>>,
    pub seats: Vec<Occupant>,
    pub timing: Timing,
    pub rated: bool,
    /// Absent when a service arranged the game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub creator: Option<String>,
    /// Only a private game has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub invite_code: Option<String>,
    /// The game that this is the rematch of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rematch_of: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub imported: Option<Imported>,
    /// The tournament that arranged the game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tournament_id: Option<String>,
    /// Its round there, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tournament_round: Option<u32>,
    /// That tournament's organiser.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub organiser: Option<String>,
    /// Whether the admin key chose the players.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_admin: bool,
    /// The named queue that it comes from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub queue: Option<String>,
    /// A named queue's rating pool, in place of the game type's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rating_pool: Option<String>,
    /// The tag of its players' tickets.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tag: Option<String>,
    #[serde(default, skip_serializing_if = "Metadata::is_empty")]
    pub metadata: Metadata,
    /// The invited players who had blocked the creator. They hear nothing of the room.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub blocked_by: Vec<String>,
}

/// Who chose a game's players.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    QuickMatch,
    Tournament,
    Admin,
    Player,
    Rematch,
    Import,
}

impl Origin {
    pub fn name(self) -> &'static str {
        match self {
            Self::QuickMatch => "quick-match",
            Self::Tournament => "tournament",
            Self::Admin => "admin",
            Self::Player => "player",
            Self::Rematch => "rematch",
            Self::Import => "import",
        }
    }
}

/// Who a seat belongs to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Occupant {
    Player(String),
    Bot(BotLevel),
    /// Kept for a player who has yet to join.
    Invited(String),
    Open,
}

impl Occupant {
    /// The person who sits in the seat.
    pub fn player(&self) -> Option<&str> {
        if let Self::Player(id) = self { Some(id) } else { None }
    }

    /// Whether a person or a bot sits in the seat.
    pub fn is_taken(&self) -> bool {
        matches!(self, Self::Player(_) | Self::Bot(_))
    }

    /// The person who sits in the seat, or is invited to.
    pub fn member(&self) -> Option<&str> {
        if let Self::Player(id) | Self::Invited(id) = self { Some(id) } else { None }
    }
}

impl Setup {
    /// A public, unrated game from `start`, with no deadline of any kind.
    pub fn new(start: &Position, seats: Vec<Occupant>) -> Self {
        let game_type = start.game_type();
        Self {
            game_type: game_type.name().to_owned(),
            rules_version: game_type.rules_version(),
            start_position: Some(start.text()).filter(|text| *text != game_type.start().text()),
            options: game_type.is_general().then(|| game_type.default_options()),
            seats,
            timing: Timing::default(),
            rated: false,
            creator: None,
            invite_code: None,
            rematch_of: None,
            imported: None,
            tournament_id: None,
            tournament_round: None,
            organiser: None,
            by_admin: false,
            queue: None,
            rating_pool: None,
            tag: None,
            blocked_by: Vec::new(),
            metadata: Metadata::default(),
        }
    }

    /// A game that begins with everything that a record holds.
    pub fn importing(record: Record, seats: Vec<Occupant>) -> Self {
        let entry = |entry| match entry {
            Entry::Move { text, clock } => ImportedEntry::Move(text, clock),
            Entry::Withdrawal { seat } => ImportedEntry::Withdrawal(seat),
        };
        let Record { start, entries, names, result, time_control, tags, .. } = record;
        let imported =
            Imported { entries: entries.into_iter().map(entry).collect(), names, tags, time_control, result };
        Self { imported: Some(imported), ..Self::new(&start, seats) }
    }

    /// Whether at most one person will ever play: a practice board, or a game against bots.
    pub fn is_solo(&self) -> bool {
        let first = self.seats.iter().find(|seat| seat.player().is_some());
        self.seats.iter().all(|seat| matches!(seat, Occupant::Bot(_)) || Some(seat) == first)
    }

    /// Whether one person plays every seat.
    pub fn is_practice(&self) -> bool {
        self.seats.iter().all(|seat| seat.player().is_some() && Some(seat) == self.seats.first())
    }

    /// Whether it is a practice board, or an import that no second person will play.
    pub fn is_study(&self) -> bool {
        self.is_practice() || (self.imported.is_some() && self.is_solo())
    }

    pub fn origin(&self) -> Origin {
        match self {
            Self { rematch_of: Some(_), .. } => Origin::Rematch,
            Self { imported: Some(_), .. } => Origin::Import,
            Self { tournament_id: Some(_), .. } => Origin::Tournament,
            Self { by_admin: true, .. } => Origin::Admin,
            Self { creator: Some(_), .. } => Origin::Player,
            _ => Origin::QuickMatch,
        }
    }

    /// Whether players could choose who would meet, as they can by agreeing on a tag.
    pub fn is_self_arranged(&self) -> bool {
        self.tag.is_some() || !matches!(self.origin(), Origin::QuickMatch | Origin::Admin)
    }

    /// A game with non-default options can be rated only in a named queue's pool.
    pub(crate) fn has_rateable_options(&self, game_type: &GameType) -> bool {
        self.rating_pool.is_some() || self.options.as_ref().is_none_or(|it| *it == game_type.default_options())
    }

    pub(crate) fn can_be_rated(&self, game_type: &GameType) -> bool {
        let members: Vec<_> = self.seats.iter().filter_map(Occupant::member).collect();
        let all_differ = members.iter().enumerate().all(|(index, member)| !members[..index].contains(member));
        let has_a_bot = self.seats.iter().any(|seat| matches!(seat, Occupant::Bot(_)));
        let is_standard =
            self.start_position.is_none() && self.imported.is_none() && self.has_rateable_options(game_type);
        all_differ && !has_a_bot && !self.is_solo() && is_standard
    }
}
