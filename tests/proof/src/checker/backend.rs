//! The feed has the end of each game once and as it was, and each voiding once. Its follower and its webhook were told
//! just what it has.

use std::collections::{BTreeMap, HashMap, HashSet};

use turnhall_proto::v1::{FeedEvent, FeedPlayer, FeedSeat, Game, GameResult, GameState};

use super::Report;
use super::counts::{ENDS_REPORTED, FOLLOWED, LOOKED_UP, REDELIVERED};
use super::property::{FEED_EARLY, FEED_GAP, FEED_WRONG, STALLED, WEBHOOK_WRONG};
use crate::history::{Backend, Delivery, History, Lookup, finished_game, voided_game};

pub fn check(history: &History, report: &mut Report) {
    let backend = &history.backend;
    backend.failures.iter().for_each(|failure| report.violate(STALLED, format!("the backend failed at {failure}")));
    // The final reading has the last word, since its games are compared with their logs.
    let games = backend.games.iter().chain(history.reading.games.iter().map(|read| &read.game));
    let games: BTreeMap<_, _> = games.map(|game| (game.id.as_str(), game)).collect();
    // A soak has visitors too, whose games may go with their accounts.
    let calls = history.calls.iter().chain(history.cards.iter().flat_map(|cards| &cards.calls));
    let players: HashSet<_> = calls.map(|call| &call.player_id).collect();
    let is_deleted = |event: &FeedEvent| {
        finished_game(event).is_some_and(|id| !games.contains_key(id))
            && seats_in(event).flat_map(|seat| &seat.player).any(|player| !players.contains(&player.id))
    };
    check_feed(backend.feed.iter().filter(|event| !is_deleted(event)), &games, report);
    check_voidings(&backend.feed, &games, report);
    check_follower(backend, report);
    check_webhook(backend, report);

    for Lookup { heard, event, game } in backend.lookups.iter().filter(|it| !is_deleted(&it.event)) {
        report.count(LOOKED_UP);
        let found = game.as_ref().map(|game| (game.state(), game.result.as_ref()));
        if found != Some((GameState::Finished, result_in(event))) {
            let (heard, told) = (history.at(*heard), result_in(event));
            report.violate(
                FEED_EARLY,
                format!("at {heard}, {} told of {told:?}, and a read gave {found:?}", name(event)),
            );
        }
    }
}

fn check_feed<'a>(feed: impl Iterator<Item = &'a FeedEvent>, games: &BTreeMap<&str, &Game>, report: &mut Report) {
    let (mut ids, mut ends) = (HashSet::new(), HashMap::<_, usize>::new());
    for event in feed {
        if !ids.insert(&event.id) {
            report.violate(FEED_WRONG, format!("{} has the id of an earlier event", name(event)));
        }
        let Some(game_id) = finished_game(event) else { continue };
        *ends.entry(game_id).or_default() += 1;
        match games.get(game_id).filter(|game| game.state() == GameState::Finished) {
            None => {
                report.violate(FEED_EARLY, format!("{} is in the feed, and no such game has finished", name(event)))
            }
            Some(game) => check_end(event, game, report),
        }
    }
    for (id, _) in games.iter().filter(|(_, game)| game.state() == GameState::Finished) {
        let times = ends.get(id).copied().unwrap_or_default();
        if times != 1 {
            report.violate(FEED_WRONG, format!("the end of game {id} is in the feed {times} times"));
        }
    }
}

fn check_end(event: &FeedEvent, game: &Game, report: &mut Report) {
    report.count(ENDS_REPORTED);
    let seats = seats_in(event).map(|seat| (seat.player.as_ref().map_or("", |player| &player.id), seat.score));
    let told = (result_in(event), event.time, Vec::from_iter(seats));

    let score = |seat: usize| game.result.as_ref()?.scores.get(seat).copied();
    let seats = game.seats.iter().enumerate().map(|(index, seat)| (seat.player_id.as_str(), score(index)));
    let real = (game.result.as_ref(), game.end_time, Vec::from_iter(seats));
    if told != real {
        report.violate(FEED_WRONG, format!("{} tells of {told:?}, where the game has {real:?}", name(event)));
    }
}

fn check_voidings(feed: &[FeedEvent], games: &BTreeMap<&str, &Game>, report: &mut Report) {
    // For each game: how often it should be there, and how often it is.
    let mut times: BTreeMap<_, _> = games.iter().map(|(&id, game)| (id, (usize::from(game.voided), 0))).collect();
    feed.iter().filter_map(voided_game).for_each(|id| times.entry(id).or_default().1 += 1);
    for (id, (due, told)) in times.into_iter().filter(|(_, (due, told))| due != told) {
        report.violate(FEED_WRONG, format!("the voiding of game {id} is in the feed {told} times, and not {due}"));
    }
}

fn check_follower(Backend { feed, followed, .. }: &Backend, report: &mut Report) {
    for (index, event) in feed.iter().enumerate() {
        let got = followed.get(index);
        if got.map(as_stored) != Some(as_stored(event)) {
            let got = got.map_or("nothing".to_owned(), |got| format!("{:?}", as_stored(got)));
            // All that follows would differ too.
            return report.violate(FEED_GAP, format!("the follower got {got} in place of {}", name(event)));
        }
        report.count(FOLLOWED);
    }
    let ids: HashSet<_> = feed.iter().map(|event| &event.id).collect();
    for event in followed[feed.len()..].iter().filter(|event| ids.contains(&event.id)) {
        report.violate(FEED_GAP, format!("the follower got {} again", name(event)));
    }
}

fn check_webhook(Backend { feed, deliveries, bad_deliveries, .. }: &Backend, report: &mut Report) {
    bad_deliveries.iter().for_each(|fault| report.violate(WEBHOOK_WRONG, format!("a delivery is invalid: {fault}")));
    let by_id: HashMap<_, _> = feed.iter().map(|event| (&event.id, event)).collect();
    let by_game: HashMap<_, _> = feed.iter().filter_map(|event| Some((finished_game(event)?, event))).collect();
    let mut seen = HashSet::new();
    for Delivery { event, .. } in deliveries {
        report.count_if(REDELIVERED, !seen.insert(&event.id));
        // One that the feed lacks may have happened since that was read.
        let in_feed = by_id.get(&event.id).or_else(|| by_game.get(finished_game(event)?));
        if let Some(in_feed) = in_feed.filter(|in_feed| as_stored(in_feed) != as_stored(event)) {
            report.violate(WEBHOOK_WRONG, format!("{} was delivered as {:?}", name(in_feed), as_stored(event)));
        }
    }
    let accepted: HashSet<_> = deliveries.iter().filter(|it| it.accepted).map(|it| &it.event.id).collect();
    for event in feed.iter().filter(|event| !accepted.contains(&event.id)) {
        let fate = if seen.contains(&event.id) { "failed, and was not sent until accepted" } else { "was never sent" };
        report.violate(WEBHOOK_WRONG, format!("{} {fate}", name(event)));
    }
}

fn seats_in(event: &FeedEvent) -> impl Iterator<Item = &FeedSeat> {
    event.data.iter().flat_map(|data| &data.game).flat_map(|game| &game.seats)
}

fn result_in(event: &FeedEvent) -> Option<&GameResult> {
    event.data.as_ref()?.game.as_ref()?.result.as_ref()
}

fn name(event: &FeedEvent) -> String {
    let game = event.data.as_ref().and_then(|data| data.game_id.as_ref()).map(|id| format!(" of game {id}"));
    format!("event {} ({}{})", event.id, event.r#type, game.unwrap_or_default())
}

/// An event keeps only its players' ids. The rest is looked up for each reader.
fn as_stored(event: &FeedEvent) -> FeedEvent {
    let mut event = event.clone();
    if let Some(data) = &mut event.data {
        let seated = data.game.iter_mut().flat_map(|game| &mut game.seats).map(|seat| &mut seat.player);
        let ranked = data.tournament.iter_mut().flat_map(|it| &mut it.standings).map(|standing| &mut standing.player);
        for player in seated.chain(ranked).chain([&mut data.player, &mut data.from_player]).flatten() {
            *player = FeedPlayer { id: std::mem::take(&mut player.id), ..Default::default() };
        }
    }
    event
}
