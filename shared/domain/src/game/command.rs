use super::{Event, Game, Refusal, Step, fold};
use crate::time::Moment;

/// Something that a player asks of a game.
#[derive(Clone, Debug, PartialEq)]
pub struct Command {
    pub player: String,
    pub request_id: Option<String>,
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Move { number: usize, text: String, expected_sequence: Option<u32> },
    Resign,
}

impl Command {
    /// What tells this request from every other in the game: who asked, for what, and its id. It is stored.
    fn request_key(&self) -> Option<String> {
        let action = match self.action {
            Action::Move { .. } => "move",
            Action::Resign => "resign",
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
        let now = self.not_before_last_event(now);
        let event = match &command.action {
            Action::Move { number, text, expected_sequence } => {
                if self.has_move(&command.player, *number, text) {
                    return Ok(None);
                }
                self.player_move(&command.player, *number, text, *expected_sequence, now)?
            }
            Action::Resign => self.resignation(&command.player, now)?,
        };
        self.step(Event { request, ..event }).map(Some)
    }

    /// Decides a bot's answer to the game as it was at `sequence`. A late or repeated answer is `None`.
    pub fn decide_bot_move(&self, sequence: u32, text: &str, now: Moment) -> Result<Option<Step>, Refusal> {
        if sequence != self.sequence || self.bot_to_move().is_none() {
            return Ok(None);
        }
        self.step(self.move_event(text, self.not_before_last_event(now))?).map(Some)
    }

    /// Replicas' clocks differ a little, and a log's times must not run backwards.
    fn not_before_last_event(&self, now: Moment) -> Moment {
        now.max(self.last_event_time)
    }

    fn step(&self, event: Event) -> Result<Step, Refusal> {
        Ok(Step { game: self.clone().after(&event)?, event })
    }
}
