//! No game is lost on time by a player who moved in time, and no move is charged for a stall.
//!
//! A player's own time runs from when they are first shown their turn until they first send its move. Whatever else
//! the turn took was the server's doing. A bot's own time is its search, which is far shorter than any clock here.

use turnhall_proto::v1::watch_game_response::Update;
use turnhall_proto::v1::{Game, MakeMoveRequest, WatchGameRequest};

use super::Report;
use super::case::{GameFile, instant, length, move_of};
use super::counts::STALLED_MOVES;
use super::property::{FLAGGED_IN_TIME, STALL_CHARGED};
use super::turns::{Turn, turns};
use crate::history::{Call, Fault, FinalGame, Outcome, SECOND, Time, is_token_refusal};

/// The server may charge a delay that is too short for it to notice.
const RESOLUTION: Time = SECOND;
/// A client can take this long to find that a connection is dead.
const AFTERMATH: Time = 10 * SECOND;

pub fn check(file: &GameFile, FinalGame { game, log }: &FinalGame, report: &mut Report) {
    for turn in turns(game, log) {
        if let Some((charged, own)) = charge_in_a_stall(file, game, &turn) {
            report.count(STALLED_MOVES);
            if charged > own + RESOLUTION {
                let (id, sequence, charged, own) = (&game.id, turn.last.sequence, charged / 1000, own / 1000);
                report.violate(STALL_CHARGED, format!("game {id}: event {sequence} cost {charged} ms, and took {own}"));
            }
        }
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

/// What a person's move cost them and what they took, if it met stalls and no other fault.
fn charge_in_a_stall(file: &GameFile, game: &Game, turn: &Turn) -> Option<(Time, Time)> {
    let (made, player) = (move_of(turn.last).filter(|_| turn.is_on_clock)?, file.player_in(turn.mover));
    let faults = || file.history.faults.iter();
    let is_stalled = faults().any(|fault| fault.is_stall && meets(turn, fault, 0));
    let is_disturbed = faults().any(|fault| !fault.is_stall && meets(turn, fault, AFTERMATH));
    if !is_stalled || is_disturbed || had_own_trouble(file, turn, player) {
        return None;
    }
    let charged = turn.allowed? + length(game.time_control?.increment) - length(made.clock);
    Some((charged, own_time(file, turn, player)?))
}

fn meets(turn: &Turn, fault: &Fault, aftermath: Time) -> bool {
    fault.from < instant(turn.last.time) && turn.start < fault.until + aftermath
}

/// None if the player sent no move.
fn own_time(file: &GameFile, turn: &Turn, player: &str) -> Option<Time> {
    let is_the_move = |call: &&Call| {
        let is_next = call.request::<MakeMoveRequest>().is_some_and(|it| it.move_number == turn.first.move_count + 1);
        let was_played = call.outcome() == Outcome::Acknowledged && move_of(turn.last).is_some();
        // Any other answer shows that it was no move for this turn, such as a repeat of one that was taken back.
        is_next && (was_played || call.outcome() == Outcome::Unknown || call.reason == "GAME_OVER")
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
    file.history.faults.iter().any(|fault| fault.on_players_side && meets(turn, fault, AFTERMATH))
        || calls_of(file, turn, player).any(|call| is_token_refusal(&call.reason))
}

fn calls_of<'a>(file: &'a GameFile, turn: &Turn, player: &'a str) -> impl Iterator<Item = &'a Call> {
    let start = turn.start;
    file.calls.iter().copied().filter(move |call| call.player_id == player && call.sent >= start)
}
