//! A ticket is settled once, and each person in a quick match came by one ticket.

use std::collections::{BTreeMap, BTreeSet};

use turnhall_proto::v1::*;

use super::Report;
use super::case::Case;
use super::counts::{CANCELLED, MATCHED};
use super::property::{STALLED, TICKET_MISUSED};
use crate::history::{Call, History, Time};

pub struct Sighting<'a> {
    call: &'a Call,
    time: Time,
    pub ticket: Ticket,
}

pub fn sightings(history: &History) -> impl Iterator<Item = Sighting<'_>> {
    let in_replies = history.calls.iter().filter_map(|call| {
        let ticket = (call.reply::<JoinQueueRequest>().map(|reply| reply.ticket))
            .or_else(|| call.reply::<LeaveQueueRequest>().map(|reply| reply.ticket))
            .or_else(|| call.reply::<GetTicketRequest>().map(|reply| reply.ticket));
        Some(Sighting { call, time: call.ended, ticket: ticket?? })
    });
    in_replies.chain(history.watches.iter().flat_map(|watch| {
        let messages = watch.messages::<WatchTicketRequest>();
        messages.filter_map(|(time, message)| Some(Sighting { call: &watch.call, time, ticket: message.ticket? }))
    }))
}

pub fn check(case: &Case, report: &mut Report) {
    let mut tickets = BTreeMap::<_, Vec<_>>::new();
    for sighting in sightings(case.history) {
        tickets.entry(sighting.ticket.id.clone()).or_default().push(sighting);
    }
    // The owners of the tickets that led to each game.
    let mut owners = BTreeMap::<_, Vec<_>>::new();
    for (id, sightings) in &tickets {
        let settled = sightings.iter().filter(|seen| seen.ticket.state() != TicketState::Waiting);
        let Some(first) = settled.min_by_key(|seen| seen.time) else {
            report.violate(STALLED, format!("ticket {id} of {} never stopped waiting", sightings[0].call.client));
            continue;
        };
        report.count_if(MATCHED, first.ticket.state() == TicketState::Matched);
        report.count_if(CANCELLED, first.ticket.state() == TicketState::Cancelled);
        let outcome = |seen: &Sighting| (seen.ticket.state(), seen.ticket.game_id.clone());
        let counts = |seen: &&Sighting| seen.call.sent > first.time || seen.ticket.state() != TicketState::Waiting;
        if let Some(other) = sightings.iter().filter(counts).find(|seen| outcome(seen) != outcome(first)) {
            let [first, other] =
                [first, other].map(|seen| format!("{:?} at {}", outcome(seen), case.history.at(seen.time)));
            report.violate(TICKET_MISUSED, format!("ticket {id} was {first}, and {other}"));
        }
        let matched = sightings.iter().filter(|seen| seen.ticket.state() == TicketState::Matched);
        for game_id in matched.map(|seen| &seen.ticket.game_id).collect::<BTreeSet<_>>() {
            owners.entry(game_id).or_default().push(&first.call.player_id);
        }
    }
    for (game_id, mut owners) in owners {
        let seats = case.read(game_id).into_iter().flat_map(|read| &read.game.seats);
        let mut people: Vec<_> = seats.map(|seat| &seat.player_id).filter(|id| !id.is_empty()).collect();
        people.sort();
        owners.sort();
        if people != owners || owners.windows(2).any(|pair| pair[0] == pair[1]) {
            report.violate(TICKET_MISUSED, format!("game {game_id} seats {people:?}, and has tickets of {owners:?}"));
        }
    }
}
