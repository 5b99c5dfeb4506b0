//! A request that was acknowledged took effect once, one that was refused not at all, and nothing happened unasked.

use std::collections::{BTreeMap, BTreeSet};

use turnhall_proto::v1::game_event::Kind;
use turnhall_proto::v1::*;

use super::Report;
use super::case::{Case, GameFile};
use super::counts::{ACKNOWLEDGED, RACES, REPEATED, UNKNOWN};
use super::property::{MOVE_LOST, NOT_ONCE};
use super::sightings::Seen;
use crate::history::{Call, Outcome, is_token_refusal};

const UNDO: &str = "an undo";
const RESIGNATION: &str = "a resignation";
const JOINING: &str = "joining";
const OFFER: &str = "an offer or its answer";

/// The tries of each request. A request has the same bytes in all of them, its id included.
fn by_request<'a>(calls: impl Iterator<Item = &'a Call>) -> impl Iterator<Item = Vec<&'a Call>> {
    let mut requests = BTreeMap::<_, Vec<_>>::new();
    for call in calls {
        requests.entry((&call.player_id, &call.method, &call.request)).or_default().push(call);
    }
    requests.into_values()
}

pub fn check_game(game: &GameFile, seen: &Seen, report: &mut Report) {
    // For each player and deed: how often the log has it, and the requests for it.
    let mut deeds = BTreeMap::<_, (usize, Vec<Vec<&Call>>)>::new();
    for (seat, deed) in game.log().iter().filter_map(deed_of_event) {
        deeds.entry((game.player_in(seat), deed)).or_default().0 += 1;
    }
    let mut contenders = BTreeMap::<_, BTreeSet<_>>::new();
    for tries in by_request(game.calls.iter().copied()) {
        let first = tries[0];
        let Some(deed) = deed_of_call(first) else { continue };
        report.count_if(REPEATED, tries.len() > 1);
        report.count_if(UNKNOWN, tries.iter().any(|call| call.outcome() == Outcome::Unknown));
        if let Some(request) = first.request::<MakeMoveRequest>() {
            check_move(game, seen, &request, &tries, report);
            contenders.entry(request.move_number).or_default().insert(&first.client);
        }
        deeds.entry((&first.player_id, deed)).or_default().1.push(tries);
    }
    contenders.values().for_each(|devices| report.count_if(RACES, devices.len() > 1));

    for ((player, deed), (logged, requests)) in deeds.iter().filter(|((player, _), _)| !player.is_empty()) {
        let with = |outcomes: &[Outcome]| {
            requests.iter().filter(|tries| tries.iter().any(|call| outcomes.contains(&call.outcome()))).count()
        };
        // The other deeds can be acknowledged because they have been done already.
        let least = if [UNDO, RESIGNATION].contains(&deed.as_str()) { with(&[Outcome::Acknowledged]) } else { 0 };
        let most = with(&[Outcome::Acknowledged, Outcome::Unknown]);
        if !(least..=most).contains(logged) {
            let counts = format!("{logged} times in the log, where the requests allow {least} to {most}");
            report.violate(NOT_ONCE, format!("game {}: {deed} by player {player} is {counts}", game.id));
        }
        if let ([tries], 1) = (&requests[..], logged) {
            check_repeats(game, tries, report);
        }
    }
}

/// An acknowledged move stood in its place at some point between the request's first try and the reply.
fn check_move(game: &GameFile, seen: &Seen, request: &MakeMoveRequest, tries: &[&Call], report: &mut Report) {
    let stands_at = |sequence| {
        let made = game.standing(sequence).into_iter().find(|made| made.number == request.move_number);
        made.is_some_and(|made| made.r#move == request.r#move && game.player_in(made.seat) == tries[0].player_id)
    };
    let earliest = seen.before(tries[0].sent);
    for call in tries {
        let Some(reply) = call.reply::<MakeMoveRequest>() else { continue };
        report.count(ACKNOWLEDGED);
        let latest = reply.game.unwrap_or_default().sequence;
        if !(earliest.min(latest)..=latest).rev().any(stands_at) {
            let (witness, number, text) = (game.witness(call, call.ended), request.move_number, &request.r#move);
            let place = format!("the final log lacks between sequences {earliest} and {latest}");
            report.violate(MOVE_LOST, format!("{witness} acknowledged move {number} {text}, which {place}"));
        }
    }
}

/// The request that made an event is never refused when it comes again.
fn check_repeats(game: &GameFile, tries: &[&Call], report: &mut Report) {
    let Some(done) = tries.iter().filter(|call| call.response.is_some()).map(|call| call.ended).min() else { return };
    for call in tries.iter().filter(|call| call.sent > done && call.outcome() == Outcome::Refused) {
        if !is_token_refusal(&call.reason) {
            let witness = game.witness(call, call.ended);
            report.violate(NOT_ONCE, format!("{witness} was {}, though it had been acknowledged", call.reason));
        }
    }
}

/// A request makes one game, ticket, tournament or entry, and every game was asked for.
pub fn check_creations(case: &Case, report: &mut Report) {
    let made = |call: &Call| match call.name() {
        "CreateGame" | "JoinQueue" | "CreateTournament" => call.subject(),
        _ => call.reply::<JoinTournamentRequest>().map(|reply| reply.entrant_id),
    };
    let mut accounted_for = BTreeSet::new();
    for tries in by_request(case.history.calls.iter().filter(|call| made(call).is_some())) {
        let ids: BTreeSet<_> = tries.iter().filter_map(|call| made(call)).collect();
        if ids.len() > 1 {
            let (name, client, sent) = (tries[0].name(), &tries[0].client, case.history.at(tries[0].sent));
            report.violate(NOT_ONCE, format!("one {name} by {client}, first sent at {sent}, made all of {ids:?}"));
        }
        accounted_for.extend(ids);
    }
    accounted_for.extend(super::tickets::sightings(case.history).map(|sighting| sighting.ticket.game_id));
    for game in case.history.reading.games.iter().map(|read| &read.game) {
        if game.tournament_id.is_empty() && !accounted_for.contains(&game.id) {
            report.violate(NOT_ONCE, format!("game {} exists, but no CreateGame and no ticket led to it", game.id));
        }
    }
}

fn move_deed(number: i32, text: &str) -> String {
    format!("move {number} {text}")
}

fn deed_of_call(call: &Call) -> Option<String> {
    Some(match call.name() {
        "Undo" => UNDO.to_owned(),
        "Resign" => RESIGNATION.to_owned(),
        "JoinGame" => JOINING.to_owned(),
        "MakeOffer" | "AnswerOffer" => OFFER.to_owned(),
        _ => call.request::<MakeMoveRequest>().map(|request| move_deed(request.move_number, &request.r#move))?,
    })
}

/// The seat that did something, and what.
fn deed_of_event(event: &GameEvent) -> Option<(i32, String)> {
    Some(match event.kind.as_ref()? {
        Kind::Move(made) => (made.seat, move_deed(made.number, &made.r#move)),
        // An undo goes back to its maker's turn.
        Kind::Undone(_) => (event.turn, UNDO.to_owned()),
        Kind::Forfeit(forfeit) if forfeit.reason == "resignation" => (forfeit.seat, RESIGNATION.to_owned()),
        Kind::Joined(change) => (change.seat, JOINING.to_owned()),
        Kind::Offered(change) | Kind::Accepted(change) | Kind::Declined(change) => (change.seat?, OFFER.to_owned()),
        _ => return None,
    })
}
