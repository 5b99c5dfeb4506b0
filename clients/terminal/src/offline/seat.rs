//! Who plays a side.

use std::str::FromStr;

use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::game_type::Position;

use crate::error::{Result, refused};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seat {
    Person,
    Bot(BotLevel),
}

impl Seat {
    /// The name in a saved game, from which loading it seats the same players.
    pub fn name(self) -> String {
        match self {
            Self::Person => "player".into(),
            Self::Bot(level) => format!("{level} bot"),
        }
    }

    pub fn parse_all(names: &[String]) -> Result<Vec<Self>> {
        names.iter().map(|name| name.parse().map_err(refused)).collect()
    }

    pub fn from_name(name: &str) -> Option<Self> {
        let bot = name.strip_suffix(" bot").and_then(|level| level.parse().ok()).map(Self::Bot);
        Some(bot.unwrap_or(Self::Person)).filter(|seat| seat.name() == name)
    }

    /// A person on the side to move, and bots on the others.
    pub fn defaults(position: &Position) -> Vec<Self> {
        let seat = |index| if index == position.turn() { Self::Person } else { Self::Bot(BotLevel::Medium) };
        (0..position.game_type().sides().len()).map(seat).collect()
    }

    /// Refuses the wrong number of seats, and a level that the game lacks.
    pub fn check(seats: &[Self], position: &Position) -> Result {
        for seat in seats {
            if let Self::Bot(level) = seat {
                level.check(position.game_type()).map_err(|error| refused(error.to_string()))?;
            }
        }
        let sides = position.game_type().sides();
        if seats.len() == sides.len() {
            return Ok(());
        }
        let example = format!("me{}", ",hard".repeat(sides.len() - 1));
        Err(refused(format!("name a seat for each of {}, such as {example}", sides.join(", "))))
    }
}

impl FromStr for Seat {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        match text.trim().to_lowercase().as_str() {
            "me" | "human" | "person" | "player" => Ok(Self::Person),
            "bot" => Ok(Self::Bot(BotLevel::Medium)),
            level => level.parse().map(Self::Bot).map_err(|_| {
                let (least, most) = BotLevel::NUMBERS.into_inner();
                format!("a seat is me, easy, novice, medium, advanced or hard, or a level from {least} to {most}")
            }),
        }
    }
}
