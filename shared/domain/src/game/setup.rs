use serde::{Deserialize, Serialize};

use super::{Event, EventKind, Game, Refusal, Step};
use crate::bot_level::BotLevel;
use crate::rules::{GameType, Position};
use crate::time::Moment;
use crate::time_control::TimeControl;

/// What is fixed when a game is created. Part of the [stored format](super::Event).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub game_type: String,
    pub rules_version: u32,
    /// Absent for the standard start.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start_position: Option<String>,
    pub seats: Vec<Occupant>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time_control: Option<TimeControl>,
    pub rated: bool,
    /// Absent when a service arranged the game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub creator: Option<String>,
}

/// Who a seat belongs to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Occupant {
    Player(String),
    Bot(BotLevel),
}

impl Occupant {
    /// The person who sits in the seat.
    pub fn player(&self) -> Option<&str> {
        match self {
            Self::Player(id) => Some(id),
            Self::Bot(_) => None,
        }
    }
}

impl Setup {
    /// An untimed, unrated game from `start`.
    pub fn new(start: &Position, seats: Vec<Occupant>) -> Self {
        let game_type = start.game_type();
        Self {
            game_type: game_type.name().to_owned(),
            rules_version: game_type.rules_version(),
            start_position: Some(start.text()).filter(|text| *text != game_type.start().text()),
            seats,
            time_control: None,
            rated: false,
            creator: None,
        }
    }

    /// Decides the first event of a game.
    pub fn create(self, game_type: &GameType, now: Moment) -> Result<Step, Refusal> {
        if self.seats.len() != game_type.sides().len() {
            return Err(Refusal::SeatCount { needed: game_type.sides().len(), given: self.seats.len() });
        }
        if self.rated && !self.can_be_rated() {
            return Err(Refusal::CannotBeRated);
        }
        let game = Game::begin(self.clone(), game_type, now)?;
        if let Some(outcome) = game.position.outcome() {
            return Err(Refusal::FinishedPosition(outcome.reason));
        }
        Ok(Step { event: Event::new(now, EventKind::Created(Box::new(self))), game })
    }

    fn can_be_rated(&self) -> bool {
        let two_people =
            matches!(&self.seats[..], [Occupant::Player(first), Occupant::Player(second)] if first != second);
        two_people && self.start_position.is_none()
    }
}
