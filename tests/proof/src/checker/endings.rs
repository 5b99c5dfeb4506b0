//! A game ends once, and as its last event says. Whether a move ends it is a matter of legality.

use turnhall_proto::v1::game_event::Kind;
use turnhall_proto::v1::{GameEvent, GameResult, GameState};

use super::Report;
use super::board::{draw, win_for};
use super::case::{is_voiding, summary};
use super::property::BAD_ENDING;
use crate::history::FinalGame;

pub fn check(FinalGame { game, log }: &FinalGame, report: &mut Report) {
    let is_an_end = |event: &&GameEvent| {
        event.result.is_some()
            || event.state() == GameState::Finished
            || matches!(event.kind, Some(Kind::Forfeit(_) | Kind::Ended(_)))
    };
    // Nobody here offers a rematch, so only a voiding can follow an end.
    let mut from_the_end = log.iter().skip_while(|event| !is_an_end(event));
    let Some(end) = from_the_end.next() else { return };
    let mut violate =
        |fault| report.violate(BAD_ENDING, format!("game {} ended with event {}, {fault}", game.id, end.sequence));
    if let Some(more) = from_the_end.find(|event| !is_voiding(event)) {
        violate(format!("and went on with {}", summary(Some(more))));
    }
    if end.state() != GameState::Finished || !end.result.as_ref().is_some_and(|result| fits(end, result)) {
        violate(format!("{}, as {:?} with the result {:?}", summary(Some(end)), end.state(), end.result));
    }
    if (&game.result, game.end_time) != (&end.result, end.time) {
        violate(format!("as {:?}, but is listed as {:?} at {:?}", end.result, game.result, game.end_time));
    }
}

fn fits(end: &GameEvent, result: &GameResult) -> bool {
    match &end.kind {
        Some(Kind::Move(_)) => true,
        // No game here is long enough for a side to be left unable to win.
        Some(Kind::Forfeit(forfeit)) => *result == win_for(1 - forfeit.seat, &forfeit.reason),
        Some(Kind::Accepted(change)) => change.agreed_kind == "draw" && *result == draw("agreement"),
        Some(Kind::Ended(_)) => result.scores.is_empty() && ["no-first-move", "no-show"].contains(&&*result.reason),
        _ => false,
    }
}
