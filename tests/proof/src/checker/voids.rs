//! A game is voided once if that was acknowledged, and not at all unless it was asked for.
//!
//! What follows from that is judged with the ratings and with the feed.

use turnhall_proto::v1::VoidGameRequest;

use super::Report;
use super::case::{GameFile, is_voiding};
use super::counts::{VOIDED, VOIDED_AGAIN};
use super::property::{EVENT_LOST, NOT_ONCE};
use crate::history::{FinalGame, Outcome};

pub fn check(file: &GameFile, FinalGame { game, log }: &FinalGame, report: &mut Report) {
    let calls = Vec::from_iter(file.calls.iter().filter(|call| call.is::<VoidGameRequest>()));
    let logged = log.iter().filter(|event| is_voiding(event)).count();
    report.count_if(VOIDED, logged > 0);
    report.count_if(VOIDED_AGAIN, calls.len() > 1);

    let least = usize::from(calls.iter().any(|call| call.outcome() == Outcome::Acknowledged));
    let most = usize::from(calls.iter().any(|call| call.outcome() != Outcome::Refused));
    if !(least..=most).contains(&logged) {
        let counts = format!("{logged} times in the log, where the requests allow {least} to {most}");
        report.violate(NOT_ONCE, format!("game {}: its voiding is {counts}", game.id));
    }
    if game.voided != (logged > 0) {
        let (id, voided) = (&game.id, game.voided);
        report.violate(
            EVENT_LOST,
            format!("game {id} is listed with voided {voided}, and its log has {logged} voidings"),
        );
    }
    for call in calls {
        if call.reply::<VoidGameRequest>().is_some_and(|reply| !reply.game.is_some_and(|game| game.voided)) {
            report.violate(EVENT_LOST, format!("{} showed a game that is not void", file.witness(call, call.ended)));
        }
    }
}
