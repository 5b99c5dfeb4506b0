//! Bot-only games: those in which no person plays, or none is left. Each has one player as its owner.

use super::Game;

impl Game {
    pub fn is_bot_only(&self) -> bool {
        self.is_full() && self.people_in_play().next().is_none()
    }

    /// The player who may list and stop a bot-only game, and whose limit it counts against.
    pub fn bot_only_owner(&self) -> Option<&str> {
        self.is_bot_only().then(|| self.bot_owner())?
    }

    /// The player whose share of the workers the game's bots use: the first who still plays, or else the game's creator
    /// or organiser, or else its first member.
    pub fn bot_owner(&self) -> Option<&str> {
        let initiator = || self.setup.creator.as_deref().or(self.setup.organiser.as_deref());
        self.people_in_play().next().or_else(initiator).or_else(|| self.members().next())
    }

    fn people_in_play(&self) -> impl Iterator<Item = &str> {
        self.seats.iter().filter(|seat| seat.is_in_play()).filter_map(|seat| seat.occupant.player())
    }
}
