//! What a bot's answer does.

use std::time::Duration;

use super::moves::{claim_event, move_event};
use super::offers::answer_event;
use crate::clocks;
use crate::game::{Event, Game, Refusal, Step};
use crate::rules::{MoveError, Overrun};
use crate::time::Moment;

const MOST_OTHER_MOVES: usize = 8;
/// A move that uses up the script's CPU time aborts the game only after this wait, since another try may succeed.
const PATIENCE: Duration = Duration::from_secs(60);
const RULES_FAILED: &str = "rules-failed";

/// A bot's answer to its [duty](Game::bot_duty).
#[derive(Clone, Debug, PartialEq)]
pub enum BotAction {
    Move(String),
    ClaimDraw { with_move: Option<String> },
    AnswerDraw { accept: bool },
}

/// Decides a bot's answer to the game as it was at `sequence`. One that is late, repeated or unasked is `None`.
pub fn bot_action(game: &Game, sequence: u32, action: &BotAction, now: Moment) -> Result<Option<Step>, Refusal> {
    let now = game.not_before_last_event(now);
    let Some(duty) = game.bot_duty().filter(|duty| duty.sequence == sequence) else { return Ok(None) };
    let own_deadline = || clocks::turn_deadline(game, game.turn_of(duty.seat)?);
    let deadline = if duty.draw_offer.is_some() { clocks::phase_deadline(game) } else { own_deadline() };
    if deadline.is_some_and(|deadline| deadline <= now) {
        return Ok(None);
    }
    let event = match (action, game.offers().iter().find(|offer| Some(offer.id) == duty.draw_offer)) {
        (BotAction::Move(text), None) => bots_move(game, duty.seat, text, now)?,
        (BotAction::ClaimDraw { with_move }, None) => claim_event(game, duty.seat, with_move.as_deref(), now)?,
        (&BotAction::AnswerDraw { accept }, Some(offer)) => answer_event(game, offer, duty.seat, accept, "", now)?,
        _ => return Ok(None),
    };
    game.step(event).map(Some)
}

/// If a script fails on one of its own legal moves, the bot tries a few others. If those fail too, the game cannot
/// go on.
fn bots_move(game: &Game, seat: usize, text: &str, now: Moment) -> Result<Event, Refusal> {
    let is_broken = |refusal: &Refusal| match refusal {
        Refusal::Move(MoveError::Failed(failure)) => failure.overrun.is_none(),
        _ => game.game_type().manifest().is_some(),
    };
    let mut others = None;
    let mut played = move_event(game, seat, text, now);
    while played.as_ref().is_err_and(is_broken) {
        let others = others.get_or_insert_with(|| {
            game.position().legal_moves_for(seat).into_iter().filter(|other| other != text).take(MOST_OTHER_MOVES)
        });
        let Some(other) = others.next() else { return Ok(Event::abort(now, RULES_FAILED)) };
        played = move_event(game, seat, &other, now);
    }
    match played {
        // Without this, an endless loop in a script would hold the game and use up a core for ever.
        Err(Refusal::Move(MoveError::Failed(failure)))
            if failure.overrun == Some(Overrun::CpuTime) && now.since(game.last_event_time()) >= PATIENCE =>
        {
            Ok(Event::abort(now, RULES_FAILED))
        }
        played => Ok(played?.0),
    }
}
