//! Deciding a loss that no move causes.

use crate::bot_level::BotLevel;
use crate::game::{Event, EventKind, Game, Phase, Refusal, Step};
use crate::game_type::Position;
use crate::rules::Outcome;
use crate::time::Moment;

/// The bot that takes over for someone who has left. It should neither spoil the game nor take a thread for long.
const SUBSTITUTE: BotLevel = BotLevel::Medium;

/// Scores every forfeit, whether `seat` resigns, leaves or runs out of time. `playing` are the seats still in play.
///
/// It is a draw if no other seat could ever win (FIDE 5.1.2 and 6.9). Otherwise the last seat left wins. Several play
/// on, which gives no outcome, or draw if the rules cannot go on without the seat.
pub fn score_forfeit(position: &Position, playing: &[usize], seat: usize, reason: &str) -> Option<Outcome> {
    let rivals: Vec<usize> = playing.iter().copied().filter(|&other| other != seat).collect();
    let mut without_seat = position.clone();
    match rivals.len() {
        _ if !rivals.iter().any(|&rival| position.can_win(rival)) => Some(share(position, playing, 0.5, reason)),
        1 => Some(share(position, &rivals, 1.0, reason)),
        _ if without_seat.withdraw(seat) => without_seat.outcome(),
        _ => Some(share(position, &rivals, 0.5, reason)),
    }
}

fn share(position: &Position, between: &[usize], score: f64, reason: &str) -> Outcome {
    let score_of = |seat| if between.contains(&seat) { score } else { 0.0 };
    Outcome::new((0..position.game_type().sides().len()).map(score_of).collect(), reason)
}

pub(super) fn resignation(game: &Game, player: &str, now: Moment) -> Result<Event, Refusal> {
    let seat = game.seat_of(player)?;
    game.require(&[Phase::Active, Phase::Paused])?;
    Ok(forfeit(game, seat, "resignation", now))
}

pub(super) fn forfeit(game: &Game, seat: usize, reason: &str, now: Moment) -> Event {
    let playing = game.seats().in_play();
    let mut without_seat = game.position().clone();
    let game_type = game.game_type();
    let can_go_on = game_type.is_general() && !game_type.has_free_form_moves() && playing.len() > 2;
    let (result, substitute) = match can_go_on {
        true if without_seat.withdraw(seat) => (outcome_of(game, &without_seat, Some(seat)), None),
        true => (None, Some(SUBSTITUTE)),
        false => (score_forfeit(game.position(), &playing, seat, reason), None),
    };
    Event { result, ..Event::new(now, EventKind::Forfeited { seat, reason: reason.to_owned(), substitute }) }
}

/// The rules' outcome. In a general game, those who are out or `leaving` score 0, and the others from 0.5 up.
pub(super) fn outcome_of(game: &Game, position: &Position, leaving: Option<usize>) -> Option<Outcome> {
    let mut outcome = position.outcome()?;
    let has_left = |seat| game.seats().is_out(seat) || Some(seat) == leaving;
    if game.game_type().is_general() && (0..game.seats().len()).any(has_left) {
        for (seat, score) in outcome.scores.iter_mut().enumerate() {
            *score = if has_left(seat) { 0.0 } else { (1.0 + *score) / 2.0 };
        }
    }
    Some(outcome)
}

/// If `event` is a forfeit: the same, but with the other seats drawing instead of playing on.
pub fn ending_with_forfeit(game: &Game, event: &Event) -> Result<Option<Step>, Refusal> {
    let EventKind::Forfeited { seat, reason, .. } = &event.kind else { return Ok(None) };
    let rivals: Vec<usize> = game.seats().in_play().into_iter().filter(|other| other != seat).collect();
    game.step(Event { result: Some(share(game.position(), &rivals, 0.5, reason)), ..event.clone() }).map(Some)
}

/// A draw between the seats that are still in play.
pub(super) fn draw(game: &Game, reason: &str) -> Outcome {
    share(game.position(), &game.seats().in_play(), 0.5, reason)
}
