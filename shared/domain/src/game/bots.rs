//! What a game asks of its bots, how long they have, and what their answers do.

use std::time::Duration;

use super::{Game, Occupant, OfferKind, Phase, Refusal, Step};
use crate::bot_level::BotLevel;
use crate::time::Moment;

/// What a game is waiting for a bot to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BotDuty {
    pub seat: usize,
    pub level: BotLevel,
    /// The offer of a draw that it is to answer. Without one, it is to move.
    pub draw_offer: Option<u32>,
}

/// A bot's answer to its [`BotDuty`].
#[derive(Clone, Debug, PartialEq)]
pub enum BotAction {
    Move(String),
    ClaimDraw { with_move: Option<String> },
    AnswerDraw { accept: bool },
}

impl Game {
    /// An offer is answered before a move is made, since the move would decline it.
    pub fn bot_duty(&self) -> Option<BotDuty> {
        let duty = |seat: usize, draw_offer| match self.seats.get(seat)?.occupant {
            Occupant::Bot(level) => Some(BotDuty { seat, level, draw_offer }),
            _ => None,
        };
        let draw = self.offers().iter().find(|offer| offer.kind == OfferKind::Draw);
        draw.and_then(|offer| offer.awaiting.iter().find_map(|&seat| duty(seat, Some(offer.id))))
            .or_else(|| duty(self.position.turn(), None).filter(|_| self.phase() == Phase::Active))
    }

    /// How long a bot that is asked `now` has for its duty, where a whole turn may take `longest`.
    pub fn bot_time(&self, duty: BotDuty, longest: Duration, now: Moment) -> Duration {
        let brief = longest / 4;
        let wanted = match duty.draw_offer {
            Some(_) => brief,
            // An offer or a lost job has the bot asked again, which does not start its turn afresh.
            None => longest.saturating_sub(self.timer.spent_by(now)).max(brief),
        };
        let is_running = self.phase() == Phase::Active && duty.seat == self.position.turn();
        self.thinking_budget().filter(|_| is_running).map_or(wanted, |budget| budget.min(wanted))
    }

    /// Decides a bot's answer to the game as it was at `sequence`. One that is late, repeated or unasked is `None`.
    pub fn decide_bot_action(&self, sequence: u32, action: &BotAction, now: Moment) -> Result<Option<Step>, Refusal> {
        let now = self.not_before_last_event(now);
        let out_of_time = self.phase_deadline().is_some_and(|deadline| deadline <= now);
        let Some(duty) = self.bot_duty().filter(|_| sequence == self.sequence && !out_of_time) else { return Ok(None) };
        let event = match (action, self.offers().iter().find(|offer| Some(offer.id) == duty.draw_offer)) {
            (BotAction::Move(text), None) => self.move_event(text, now)?.0,
            (BotAction::ClaimDraw { with_move }, None) => self.claim_event(with_move.as_deref(), now)?,
            (&BotAction::AnswerDraw { accept }, Some(offer)) => self.answer_event(offer, duty.seat, accept, "", now)?,
            _ => return Ok(None),
        };
        self.step(event).map(Some)
    }
}
