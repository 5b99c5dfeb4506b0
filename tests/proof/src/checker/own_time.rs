//! No game is lost on time by a player who moved in time.
//!
//! A player's own time runs from when they are first shown their turn until they first send its move. Whatever else
//! the turn took was the server's doing. A bot's own time is its search, which is far shorter than any clock here.

use turnhall_proto::v1::watch_game_response::Update;
use turnhall_proto::v1::{MakeMoveRequest, WatchGameRequest};

use super::Report;
use super::case::{GameFile, instant};
use super::property::FLAGGED_IN_TIME;
use super::turns::{Turn, turns};
use crate::history::{Call, FinalGame, Outcome, SECOND, Time, is_token_refusal};

/// The server may charge a delay that is too short for it to notice.
const RESOLUTION: Time = SECOND;
/// A client can take this long to find that a connection is dead.
const AFTERMATH: Time = 10 * SECOND;

pub fn check(file: &GameFile, FinalGame { game, log }: &FinalGame, report: &mut Report) {
    for turn in turns(game, log) {
        let reason = turn.last.result.as_ref().map_or("", |result| &result.reason);
        if !["timeout", "no-first-move", "no-show"].contains(&reason) {
            continue;
        }
        let fault = match file.player_in(turn.mover) {
            "" => Some("a bot".to_owned()),
            player => own_time(file, &turn, player)
                .zip(turn.allowed)
                .filter(|(own, allowed)| own + RESOLUTION < *allowed && !had_own_trouble(file, &turn, player))
                .map(|(own, allowed)| format!("a player who moved after {} of {} ms", own / 1000, allowed / 1000)),
        };
        if let Some(loser) = fault {
            let (id, sequence, time) = (&game.id, turn.last.sequence, file.history.at(instant(turn.last.time)));
            report
                .violate(FLAGGED_IN_TIME, format!("game {id}: event {sequence}, at {time}, was a {reason} of {loser}"));
        }
    }
}

/// None if the player sent no move.
fn own_time(file: &GameFile, turn: &Turn, player: &str) -> Option<Time> {
    let is_the_move = |call: &&Call| {
        let is_next = call.request::<MakeMoveRequest>().is_some_and(|it| it.move_number == turn.first.move_count + 1);
        // Any other answer shows that it was no move for this turn, such as a repeat of one that was taken back.
        is_next && (call.outcome() == Outcome::Unknown || call.reason == "GAME_OVER")
    };
    let sent = calls_of(file, turn, player).filter(is_the_move).map(|call| call.sent).min()?;
    let shows_the_turn = |update: &Option<Update>| match update {
        Some(Update::Event(event)) => event.sequence >= turn.first.sequence,
        Some(Update::Game(game)) => game.sequence >= turn.first.sequence,
        _ => false,
    };
    let own = file.watches.iter().filter(|watch| watch.call.player_id == player);
    let shown = own.flat_map(|watch| watch.messages::<WatchGameRequest>()).filter(|(_, it)| shows_the_turn(&it.update));
    Some(sent - shown.map(|(time, _)| time).min().filter(|&time| time <= sent).unwrap_or(turn.start))
}

/// A fault of the player's connection, or a token that had expired.
fn had_own_trouble(file: &GameFile, turn: &Turn, player: &str) -> bool {
    let mut faults = file.history.faults.iter().filter(|fault| fault.on_players_side);
    faults.any(|fault| fault.from < instant(turn.last.time) && turn.start < fault.until + AFTERMATH)
        || calls_of(file, turn, player).any(|call| is_token_refusal(&call.reason))
}

fn calls_of<'a>(file: &'a GameFile, turn: &Turn, player: &'a str) -> impl Iterator<Item = &'a Call> {
    let start = turn.start;
    file.calls.iter().copied().filter(move |call| call.player_id == player && call.sent >= start)
}
