//! What a game asks of its bots, how long they have, and what their answers do.

use std::time::Duration;

use super::{Event, Game, OfferKind, Phase, Refusal, Step};
use crate::bot_level::BotLevel;
use crate::game_type::Observation;
use crate::rules::MoveError;
use crate::time::Moment;

const MOST_OTHER_MOVES: usize = 8;

/// What a game is waiting for a bot to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BotDuty {
    pub seat: usize,
    pub level: BotLevel,
    /// The offer of a draw that it is to answer. Without one, it is to move.
    pub draw_offer: Option<u32>,
    /// The sequence at which the bot was first asked, which its answer names. Other movers' moves do not change it.
    pub sequence: u32,
}

/// A bot's answer to its [`BotDuty`].
#[derive(Clone, Debug, PartialEq)]
pub enum BotAction {
    Move(String),
    ClaimDraw { with_move: Option<String> },
    AnswerDraw { accept: bool },
}

impl Game {
    /// An offer is answered before a move is made, since the move would decline it. Bots move one at a time.
    pub fn bot_duty(&self) -> Option<BotDuty> {
        let sequence = self.duty_sequence;
        let duty =
            |seat: usize, draw_offer| Some(BotDuty { seat, level: self.seats.get(seat)?.bot()?, draw_offer, sequence });
        let draw = self.offers().iter().find(|offer| offer.kind == OfferKind::Draw);
        draw.and_then(|offer| offer.awaiting.iter().find_map(|&seat| duty(seat, Some(offer.id))))
            .or_else(|| self.movers().find_map(|seat| duty(seat, None)).filter(|_| self.phase() == Phase::Active))
    }

    /// What the bot on duty knows.
    pub fn bot_observation(&self) -> Option<Observation> {
        self.bot_duty().map(|duty| self.position.observation(duty.seat))
    }

    /// How long a bot that is asked `now` has for its duty, where a whole turn may take `longest`.
    pub fn bot_time(&self, duty: BotDuty, longest: Duration, now: Moment) -> Duration {
        let (brief, turn) = (longest / 4, self.turn_of(duty.seat));
        let wanted = match duty.draw_offer {
            Some(_) => brief,
            // A bot is asked again after an offer or a lost job, and then gets only the rest of its turn's time.
            None => longest.saturating_sub(turn.map(|turn| turn.timer.spent_by(now)).unwrap_or_default()).max(brief),
        };
        let is_running = self.phase() == Phase::Active && turn.is_some();
        self.thinking_budget(duty.seat).filter(|_| is_running).map_or(wanted, |budget| budget.min(wanted))
    }

    /// Decides a bot's answer to the game as it was at `sequence`. One that is late, repeated or unasked is `None`.
    pub fn decide_bot_action(&self, sequence: u32, action: &BotAction, now: Moment) -> Result<Option<Step>, Refusal> {
        let now = self.not_before_last_event(now);
        let Some(duty) = self.bot_duty().filter(|duty| duty.sequence == sequence) else { return Ok(None) };
        let own_deadline = || self.turn_deadline(self.turn_of(duty.seat)?);
        let deadline = if duty.draw_offer.is_some() { self.phase_deadline() } else { own_deadline() };
        if deadline.is_some_and(|deadline| deadline <= now) {
            return Ok(None);
        }
        let event = match (action, self.offers().iter().find(|offer| Some(offer.id) == duty.draw_offer)) {
            (BotAction::Move(text), None) => self.bots_move(duty.seat, text, now)?,
            (BotAction::ClaimDraw { with_move }, None) => self.claim_event(duty.seat, with_move.as_deref(), now)?,
            (&BotAction::AnswerDraw { accept }, Some(offer)) => self.answer_event(offer, duty.seat, accept, "", now)?,
            _ => return Ok(None),
        };
        self.step(event).map(Some)
    }

    /// If a script fails on one of its own legal moves, the bot tries a few others. If those fail too, the game cannot
    /// go on.
    fn bots_move(&self, seat: usize, text: &str, now: Moment) -> Result<Event, Refusal> {
        let is_broken = |refusal: &Refusal| match refusal {
            Refusal::Move(MoveError::Failed(failure)) => !failure.is_out_of_time,
            _ => self.game_type().manifest().is_some(),
        };
        let mut others = None;
        let mut played = self.move_event(seat, text, now);
        while played.as_ref().is_err_and(is_broken) {
            let others = others.get_or_insert_with(|| {
                self.position.legal_moves_for(seat).into_iter().filter(|other| other != text).take(MOST_OTHER_MOVES)
            });
            let Some(other) = others.next() else { return Ok(Event::abort(now, "rules-failed")) };
            played = self.move_event(seat, &other, now);
        }
        Ok(played?.0)
    }
}
