//! Once the faults stop, everything moves on, and all that the server made is still there.

use turnhall_proto::v1::game_event::Kind;
use turnhall_proto::v1::{GameState, RefreshSessionRequest};

use super::Report;
use super::case::{instant, summary};
use super::property::{FORGOTTEN, STALLED};
use crate::history::{Call, FinalGame, History, Outcome, SECOND, Time, is_token_refusal};

/// A bot's turn that was lost is asked for again within 3 s.
const LONGEST_BOT_TURN: Time = 10 * SECOND;

/// What play itself brings about. Clients use only ids and credentials that the server gave them, and send nothing
/// malformed, so any other refusal is of something that it has forgotten.
const PART_OF_PLAY: [&str; 11] = [
    "STALE_MOVE",
    "ILLEGAL_MOVE",
    "NOT_YOUR_TURN",
    "GAME_OVER",
    "OFFER_NOT_FOUND",
    "OFFER_NOT_ALLOWED",
    "TOO_MANY_OFFERS",
    "NOTHING_TO_UNDO",
    "NAME_TAKEN",
    "TOKEN_EXPIRED",
    "TOKEN_INVALID",
];

pub fn check(history: &History, report: &mut Report) {
    let calls = || history.calls.iter().chain(history.watches.iter().map(|watch| &watch.call));
    let told = |call: &Call| {
        let (sent, subject) = (history.at(call.sent), call.subject().unwrap_or_default());
        format!("{} {subject} by {}, sent to {} at {sent}", call.name(), call.client, call.route)
    };
    for call in calls().filter(|call| call.outcome() == Outcome::Refused) {
        let lost_session = call.is::<RefreshSessionRequest>() && is_token_refusal(&call.reason);
        if lost_session || !PART_OF_PLAY.contains(&call.reason.as_str()) {
            report.violate(FORGOTTEN, format!("{} was refused with {}", told(call), call.reason));
        }
    }
    for table in &history.stuck {
        let own = || calls().filter(|call| call.client.split('/').next() == Some(table));
        let waiting: Vec<_> = own().filter(|call| call.ended == 0).map(told).collect();
        let last = own().max_by_key(|call| call.ended).map(|call| format!("{} {}", told(call), call.reason));
        report.violate(STALLED, format!("{table} is still waiting for {waiting:?}, after {last:?}"));
    }
    for failure in &history.reading.failures {
        let property = if failure.ends_with("_NOT_FOUND") { FORGOTTEN } else { STALLED };
        report.violate(property, format!("the final reading lacks {failure}"));
    }
    for read @ FinalGame { game, log } in &history.reading.games {
        if game.state() != GameState::Finished {
            let (id, state, mover) = (&game.id, game.state(), game.seats.get(game.turn as usize));
            report.violate(
                STALLED,
                format!("game {id} is {state:?} after {}, with {mover:?} to move", summary(log.last())),
            );
        } else if let Some(idle) = idle_bot(read, history.calm).filter(|&idle| idle > LONGEST_BOT_TURN) {
            report
                .violate(STALLED, format!("the bot in game {} lost by idling for {} ms of calm", game.id, idle / 1000));
        }
    }
}

/// For how long since the calm a bot had been to move, if that is how the game ended.
fn idle_bot(FinalGame { game, log }: &FinalGame, calm: Time) -> Option<Time> {
    let end = log.last().filter(|end| matches!(end.kind, Some(Kind::Forfeit(_) | Kind::Ended(_))))?;
    game.seats.get(end.turn as usize).filter(|seat| !seat.bot.is_empty())?;
    let start = log.iter().rev().take_while(|event| event.move_count == end.move_count).last()?;
    Some(instant(end.time) - instant(start.time).max(calm))
}
