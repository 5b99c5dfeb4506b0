//! Doctored feeds, followers and deliveries.

use turnhall_proto::v1::*;

use super::stage::Stage;
use super::{DEMANDS, caught, sample};
use crate::checker::check;
use crate::checker::property::*;
use crate::history::{Backend, Delivery, History, Lookup};

/// What a sound server tells a backend of these games. Each event's first delivery fails.
pub fn told_of(history: &History) -> Backend {
    let games = Vec::from_iter(history.reading.games.iter().map(|read| read.game.clone()));
    let finished = || games.iter().filter(|game| game.result.is_some());
    let feed = Vec::from_iter(finished().map(end_of).chain(finished().filter(|game| game.voided).map(voiding_of)));
    let tries = |event: &FeedEvent| [false, true].map(|accepted| Delivery { event: event.clone(), accepted });
    let lookups = finished().map(|game| Lookup { heard: 0, event: end_of(game), game: Some(game.clone()) }).collect();
    let deliveries = feed.iter().flat_map(tries).collect();
    Backend { followed: feed.clone(), deliveries, lookups, feed, games, ..Default::default() }
}

fn end_of(game: &Game) -> FeedEvent {
    let seat = |(index, seat): (usize, &Seat)| FeedSeat {
        player: seat.bot.is_empty().then(|| FeedPlayer { id: seat.player_id.clone(), ..Default::default() }),
        score: game.result.as_ref().and_then(|result| result.scores.get(index).copied()),
        ..Default::default()
    };
    let seats = game.seats.iter().enumerate().map(seat).collect();
    let shown = FeedGame { seats, result: game.result.clone(), ..Default::default() };
    let data = Some(FeedEventData { game_id: Some(game.id.clone()), game: Some(shown), ..Default::default() });
    FeedEvent { id: format!("{}-end", game.id), r#type: "game.finished".to_owned(), time: game.end_time, data }
}

fn voiding_of(game: &Game) -> FeedEvent {
    FeedEvent { id: format!("{}-void", game.id), r#type: "game.voided".to_owned(), ..end_of(game) }
}

fn shown(event: &mut FeedEvent) -> &mut FeedGame {
    event.data.as_mut().unwrap().game.as_mut().unwrap()
}

/// The sample's first game is `room`, and its second is `match`.
#[track_caller]
fn told(property: &str, words: &str, doctor: impl FnOnce(&mut Backend)) {
    caught(property, words, |history| doctor(&mut history.backend));
}

#[test]
fn the_end_of_each_game_is_in_the_feed_once() {
    told(FEED_WRONG, "game room is in the feed 0 times", |it| _ = it.feed.remove(0));
    told(FEED_WRONG, "game room is in the feed 0 times", |it| *it = Backend::default());
    told(FEED_WRONG, "has the id of an earlier event", |it| it.feed.extend_from_within(..1));
    told(FEED_WRONG, "game room is in the feed 2 times", |it| {
        it.feed.push(FeedEvent { id: "twin".to_owned(), ..it.feed[0].clone() });
    });
    // One that only the admin key lists.
    told(FEED_WRONG, "game deal is in the feed 0 times", |it| {
        it.games.push(Game { id: "deal".to_owned(), ..it.games[0].clone() });
    });
}

#[test]
fn an_event_tells_of_the_real_end() {
    let words = "(game.finished of game room) tells of";
    told(FEED_WRONG, words, |it| shown(&mut it.feed[0]).result.as_mut().unwrap().scores.reverse());
    told(FEED_WRONG, words, |it| shown(&mut it.feed[0]).seats[1].score = Some(1.0));
    told(FEED_WRONG, words, |it| shown(&mut it.feed[0]).seats[0].player = None);
    told(FEED_WRONG, words, |it| it.feed[0].time = None);
}

#[test]
fn no_event_precedes_its_commit() {
    fn read(backend: &mut Backend) -> &mut Game {
        backend.lookups[0].game.as_mut().unwrap()
    }
    told(FEED_EARLY, "a read gave Some((Active", |it| read(it).set_state(GameState::Active));
    told(FEED_EARLY, "[0.0, 1.0]", |it| read(it).result.as_mut().unwrap().scores.reverse());
    told(FEED_EARLY, "a read gave None", |it| it.lookups[0].game = None);
    // The end was seen, and did not last.
    caught(FEED_EARLY, "no such game has finished", |it| sample::game(it, "room").game.set_state(GameState::Active));
    told(FEED_EARLY, "game ghost) is in the feed", |it| {
        it.feed.push(end_of(&Game { id: "ghost".to_owned(), ..it.games[0].clone() }));
    });
}

#[test]
fn a_cursor_neither_skips_nor_repeats() {
    told(FEED_GAP, "in place of event match-end", |it| _ = it.followed.remove(1));
    told(FEED_GAP, "in place of event match-end", |it| it.followed.insert(1, it.feed[0].clone()));
    told(FEED_GAP, "in place of event room-end", |it| it.followed.swap(0, 1));
    told(FEED_GAP, "got nothing in place of", |it| _ = it.followed.pop());
    told(FEED_GAP, "game room) again", |it| it.followed.extend_from_within(..1));
    told(STALLED, "CURSOR_EXPIRED", |it| it.failures.push("following the feed: CURSOR_EXPIRED".to_owned()));
}

#[test]
fn a_receiver_is_sent_each_event_until_it_accepts_it_and_always_the_same() {
    told(WEBHOOK_WRONG, "game room) was never sent", |it| drop(it.deliveries.drain(..2)));
    told(WEBHOOK_WRONG, "game room) failed, and was not sent", |it| _ = it.deliveries.remove(1));
    told(WEBHOOK_WRONG, r#"delivered as FeedEvent { id: "new""#, |it| it.deliveries[0].event.id = "new".to_owned());
    told(WEBHOOK_WRONG, "game room) was delivered as", |it| shown(&mut it.deliveries[0].event).result = None);
    told(WEBHOOK_WRONG, "signature is wrong", |it| it.bad_deliveries.push("its signature is wrong".to_owned()));
}

#[test]
fn repeats_new_names_later_events_and_a_strangers_deleted_game_are_allowed() {
    let mut history = sample::history();
    Stage::new(&mut history, 0, ["stranger", "easy"], sample::named("gone")).forfeit(1, "timeout").watched_by("");
    history.backend = told_of(&history);
    history.watches.pop();
    history.reading.games.pop();
    history.backend.games.pop();
    let Backend { followed, deliveries, .. } = &mut history.backend;
    deliveries.extend_from_within(..);
    shown(&mut followed[0]).seats[0].player.as_mut().unwrap().name = "Ann".to_owned();
    let event = FeedEvent { id: "later".to_owned(), r#type: "rating.changed".to_owned(), ..Default::default() };
    followed.push(event.clone());
    deliveries.push(Delivery { event, accepted: false });
    let report = check(&history, &DEMANDS);
    assert!(report.passed(), "{report}");
}
