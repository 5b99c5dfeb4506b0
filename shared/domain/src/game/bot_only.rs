//! Bot-only games: those in which no person plays, or none is left. One player answers for each.

use super::Game;

impl Game {
    pub fn is_bot_only(&self) -> bool {
        self.is_full() && self.people_in_play().next().is_none()
    }

    /// The player who may list and stop a bot-only game, and whose limit it counts against.
    pub fn bot_only_owner(&self) -> Option<&str> {
        self.is_bot_only().then(|| self.bot_owner())?
    }

    /// The player for whom the game's bots think: the first who still plays, or else whoever brought the game about.
    pub fn bot_owner(&self) -> Option<&str> {
        let initiator = || self.setup.creator.as_deref().or(self.setup.organiser.as_deref());
        self.people_in_play().next().or_else(initiator).or_else(|| self.members().next())
    }

    fn people_in_play(&self) -> impl Iterator<Item = &str> {
        self.seats.iter().filter(|seat| seat.is_in_play()).filter_map(|seat| seat.occupant.player())
    }
}
