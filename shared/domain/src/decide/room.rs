//! Taking and leaving a game's seats.

use super::creation::starting;
use super::dodge::abort_by;
use super::forfeit::forfeit;
use super::tournament::walkover;
use crate::game::{Event, EventKind, Game, Occupant, Phase, Refusal, access};
use crate::time::Moment;

pub(super) fn join(
    game: &Game,
    player: &str,
    wanted: Option<usize>,
    invite_code: &str,
    away: &[String],
    now: Moment,
) -> Result<Option<Event>, Refusal> {
    if game.seats().has_player(player) {
        return Ok(None);
    }
    access::admit(game, Some(player), invite_code)?;
    game.require(&[Phase::Waiting, Phase::Active, Phase::Paused])?;
    let seat = match (game.seats().invitation_of(player), game.seats().held_by(&Occupant::Open), wanted) {
        (Some(invited), _, _) => invited,
        (None, None, _) => return Err(Refusal::Full),
        (None, Some(open), None) => open,
        (None, _, Some(wanted)) if game.seats().get(wanted).is_some_and(|seat| seat.occupant == Occupant::Open) => {
            wanted
        }
        (None, _, Some(_)) => return Err(Refusal::SeatTaken),
    };
    let is_last = game.seats().iter().filter(|seat| !seat.occupant.is_taken()).count() == 1;
    let is_away = |&seat: &usize| is_last && away.iter().any(|absent| game.seats().is_seated(absent, seat));
    let away = (0..game.seats().len()).filter(is_away).collect();
    let event = Event::new(now, EventKind::Joined { seat, player: player.to_owned(), away });
    Ok(Some(if is_last { starting(game.setup(), event, game.game_type())? } else { event }))
}

pub(super) fn leave(game: &Game, player: &str, now: Moment) -> Result<Event, Refusal> {
    if game.is_empty_room() && game.setup().creator.as_deref() == Some(player) {
        return Ok(Event::abort(now, "aborted"));
    }
    if access::bot_only_owner(game) == Some(player) {
        game.require(&[Phase::Active, Phase::Paused])?;
        return Ok(Event::abort(now, "aborted"));
    }
    let invited = game.seats().invitation_of(player);
    let seat = invited.map_or_else(|| game.seat_of(player), Ok)?;
    game.require(&[Phase::Waiting, Phase::Active, Phase::Paused])?;
    Ok(match game.phase() {
        // The seat was meant for one person, so it is not thrown open to strangers.
        _ if invited.is_some() => Event { declined_seat: invited, ..Event::abort(now, "declined") },
        Phase::Waiting => Event::new(now, EventKind::Left { seat }),
        _ if game.is_in_tournament() => walkover(game, seat, now),
        _ if game.can_abort() => abort_by(game, seat, "aborted", now),
        _ => forfeit(game, seat, "abandonment", now),
    })
}
