//! Whatever a player was shown of a deal is what their last replay of it shows in that place.

use std::collections::{BTreeMap, BTreeSet};

use prost::Message;
use turnhall_proto::v1::watch_game_response::Update;
use turnhall_proto::v1::{GameEvent, MakeMoveRequest, MakeMoveResponse, WatchGameRequest};

use super::case::{Case, GameFile, move_of};
use super::counts::{CARDS, DICE};
use super::property::{CARD_CHANGED, MOVE_LOST};
use super::{Report, liveness, streams, writes};
use crate::history::{Call, History, Outcome, Watch};

pub fn check(history: &History, report: &mut Report) {
    let case = Case::new(history);
    for game in case.games() {
        streams::check(game, report);
        // A later stream takes the place of an earlier one.
        let replays = game.watches.iter().map(|watch| (&*watch.call.player_id, events(watch)));
        let replays: BTreeMap<_, _> = replays.filter(|(_, log)| is_whole(log)).collect();
        report.count_if(DICE, replays.values().flatten().any(|event| event.position.contains("\"dice\"")));
        check_sightings(game, &replays, report);
        check_deal(game, &replays, report);
    }
    writes::check_creations(&case, report);
    liveness::check(history, report);
}

fn events(watch: &Watch) -> Vec<GameEvent> {
    let event = |update| if let Some(Update::Event(event)) = update { Some(event) } else { None };
    watch.messages::<WatchGameRequest>().filter_map(|(_, message)| event(message.update)).collect()
}

fn is_whole(log: &[GameEvent]) -> bool {
    log.first().is_some_and(|first| first.sequence == 1) && log.last().is_some_and(|last| last.result.is_some())
}

fn check_sightings(game: &GameFile, replays: &BTreeMap<&str, Vec<GameEvent>>, report: &mut Report) {
    // Every reply about a game has the game as its first field.
    let in_reply = |call: &Call| MakeMoveResponse::decode(call.response.as_deref()?).ok()?.game;
    let replies =
        game.calls.iter().filter_map(|&call| in_reply(call).map(|it| (call, call.ended, it.sequence, it.position)));
    let streamed = game.watches.iter().flat_map(|watch| {
        watch.messages::<WatchGameRequest>().filter_map(|(time, message)| match message.update? {
            Update::Game(it) => Some((&watch.call, time, it.sequence, it.position)),
            Update::Event(it) => Some((&watch.call, time, it.sequence, it.position)),
            _ => None,
        })
    });
    for (call, time, sequence, shown) in replies.chain(streamed) {
        report.count(CARDS);
        let log = replays.get(&*call.player_id).map_or(&[][..], Vec::as_slice);
        let logged = log.iter().find(|event| event.sequence == sequence).map(|event| &event.position);
        if logged != Some(&shown) {
            let witness = game.witness(call, time);
            report.violate(
                CARD_CHANGED,
                format!("{witness} showed {shown} at sequence {sequence}, where the replay has {logged:?}"),
            );
        }
    }
    for &call in game.calls.iter().filter(|call| call.outcome() == Outcome::Acknowledged) {
        let Some(sent) = call.request::<MakeMoveRequest>() else { continue };
        let mut logged = replays.get(&*call.player_id).into_iter().flatten().filter_map(move_of);
        if !logged.any(|made| made.r#move == sent.r#move && made.number >= sent.move_number) {
            report.violate(
                MOVE_LOST,
                format!("{} acknowledged {}, which the replay lacks", game.witness(call, call.ended), sent.r#move),
            );
        }
    }
}

/// The players' replays are of one deal: no two were dealt the same card.
fn check_deal(game: &GameFile, replays: &BTreeMap<&str, Vec<GameEvent>>, report: &mut Report) {
    let mut dealt = BTreeSet::new();
    for first in replays.values().filter_map(|log| log.iter().find(|event| !event.position.is_empty())) {
        let view: serde_json::Value = serde_json::from_str(&first.position).unwrap_or_default();
        for card in view["hand"].as_array().into_iter().flatten().filter(|card| !dealt.insert(card.to_string())) {
            report.violate(CARD_CHANGED, format!("game {}: {card} was dealt twice", game.id));
        }
    }
}
