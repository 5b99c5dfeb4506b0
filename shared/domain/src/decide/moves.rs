//! Deciding a move, and a claim of a draw.

use super::forfeit::{draw, outcome_of};
use crate::clocks;
use crate::game::{CHECKPOINT_SPACING, Event, EventKind, Game, LogError, Phase, Refusal, Secret};
use crate::game_type::Position;
use crate::game_type::stored_state::StoredState;
use crate::record::MOST_MOVES;
use crate::rules::Random;
use crate::time::Moment;

/// Checks that the player may move, and returns their seat. `number` may date from any time in the seat's turn,
/// since others may have moved meanwhile.
pub(super) fn check_turn(
    game: &Game,
    player: &str,
    seat: Option<usize>,
    number: usize,
    expected_sequence: Option<u32>,
) -> Result<usize, Refusal> {
    let seat = seat.map_or_else(|| game.seat_of(player), Ok)?;
    if game.seats().person_in(seat) != Some(player) {
        return Err(Refusal::NotSeated);
    }
    let (turn, next) = (game.turn_of(seat), game.plies().len() + 1);
    let first = turn.map_or(next, |turn| turn.first_ply + 1);
    // A different move for a number that is taken is stale, even if the move that took it ended the game.
    if number >= first {
        game.require(&[Phase::Active])?;
    }
    if !(first..=next).contains(&number) || expected_sequence.is_some_and(|expected| expected != game.sequence()) {
        return Err(Refusal::StaleMove { move_number: next, sequence: game.sequence() });
    }
    if turn.is_none() {
        let sides = game.movers().filter_map(|mover| game.game_type().sides().get(mover).map(String::as_str));
        return Err(Refusal::NotYourTurn(sides.collect::<Vec<_>>().join(" and ")));
    }
    Ok(seat)
}

/// A mover's move, and the position after it.
pub(super) fn move_event(game: &Game, seat: usize, text: &str, now: Moment) -> Result<(Event, Position), Refusal> {
    let (mut position, mut random) = (game.position().clone(), Random::system());
    let played = position.play_for(seat, text, &mut random)?;
    // A plugged-in game may have no end of its own.
    let too_long = || (game.plies().len() + 1 >= MOST_MOVES).then(|| draw(game, "move-limit"));
    let result = outcome_of(game, &position, None).or_else(too_long);
    if result.is_none() && position.movers().is_empty() {
        return Err(LogError::Misfit(game.sequence() + 1, "there is neither a mover nor an outcome".to_owned()).into());
    }
    let with_snapshot = (game.plies().len() + 1).is_multiple_of(CHECKPOINT_SPACING);
    let stored = StoredState::of(&position, Some(&played), (!with_snapshot).then_some(game.position()));
    let kind = EventKind::Moved {
        text: Secret(played.text),
        seat: game.game_type().is_general().then_some(seat),
        timed_out: false,
        clock: clocks::after_move(game, seat, now),
    };
    let event = Event { result, draws: Secret(random.take_draws()), ..Event::new(now, kind) };
    Ok((event.leading_to(&position, stored), position))
}

/// The move that the rules make for a mover whose time has run out, if they have one.
pub(super) fn timeout_move(game: &Game, seat: usize, now: Moment) -> Option<Event> {
    let (mut event, _) = move_event(game, seat, &game.position().timeout_move(seat)?, now).ok()?;
    if let EventKind::Moved { timed_out, .. } = &mut event.kind {
        *timed_out = true;
    }
    Some(event)
}

/// Whether this move, in any spelling, is the first that one of the player's seats has made from move `number` on.
pub(super) fn has_move(game: &Game, player: &str, wanted: Option<usize>, number: usize, text: &str) -> bool {
    let Some(from) = number.checked_sub(1).filter(|&from| from < game.plies().len()) else { return false };
    // With one mover at a time, a move lands at its number or not at all.
    let until = if game.game_type().is_general() { game.plies().len() } else { number };
    let is_repeat = |seat| {
        let (index, ply) =
            (from..until).find_map(|at| Some((at, game.plies().get(at).filter(|it| it.seat == seat)?)))?;
        // A script's move has one spelling.
        let respelled = || match game.game_type().manifest() {
            Some(_) => Some(text.trim().to_owned()),
            None => game.history().position_after(index)?.canonical_for(seat, text).ok(),
        };
        (ply.text() == text || respelled()? == ply.text()).then_some(())
    };
    let mut seats = (0..game.seats().len())
        .filter(|&seat| game.seats().is_seated(player, seat) && wanted.is_none_or(|it| it == seat));
    seats.any(|seat| is_repeat(seat).is_some())
}

pub(super) fn claim(
    game: &Game,
    player: &str,
    with_move: Option<&(Option<usize>, String)>,
    now: Moment,
) -> Result<Event, Refusal> {
    let seat = game.seat_of(player)?;
    game.require(&[Phase::Active])?;
    if let Some((number, _)) = with_move {
        check_turn(game, player, None, number.unwrap_or(game.plies().len() + 1), None)?;
    }
    claim_event(game, seat, with_move.map(|(_, text)| text.as_str()), now)
}

/// A claim that fails plays no move.
pub(super) fn claim_event(game: &Game, seat: usize, with_move: Option<&str>, now: Moment) -> Result<Event, Refusal> {
    // General games have no claims, since a failed claim would let a player try a move for free.
    if game.game_type().is_general() {
        return Err(Refusal::NoDrawToClaim);
    }
    let (event, reason) = match with_move {
        Some(text) => move_event(game, seat, text, now).map(|(event, position)| (event, position.claimable_draw()))?,
        None => (Event::new(now, EventKind::Ended), game.claimable_draw()),
    };
    let result =
        event.result.clone().or_else(|| reason.map(|reason| draw(game, &reason))).ok_or(Refusal::NoDrawToClaim)?;
    Ok(Event { result: Some(result), ..event })
}
