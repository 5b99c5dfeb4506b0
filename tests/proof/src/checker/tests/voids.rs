//! Voided games, and doctored refunds.

use turnhall_proto::v1::game_event::Kind;
use turnhall_proto::v1::*;

use super::backend::told_of;
use super::sample::{edit, game, named, sent};
use super::stage::{Stage, call};
use super::{allowed, caught};
use crate::checker::property::*;
use crate::history::{FinalGame, FinalPlayer, History, SECOND};

/// Voids a game twice, and lists the refunds that take Ann and Bob from one rating to another.
fn void(history: &mut History, id: &str, refunds: [(i32, i32); 2]) {
    let FinalGame { game: shown, log } = game(history, id);
    (shown.sequence, shown.voided) = (shown.sequence + 1, true);
    log.push(GameEvent {
        sequence: shown.sequence,
        kind: Some(Kind::Voided(Voided {})),
        ..log.last().unwrap().clone()
    });
    let reply = VoidGameResponse { game: Some(shown.clone()) };
    for request_id in ["1", "2"] {
        let request = VoidGameRequest { game_id: id.into(), request_id: request_id.into(), ..Default::default() };
        history.calls.push(call("", 9 * SECOND, request, Ok(reply.clone())));
    }
    for (read, (rating_before, rating_after)) in history.reading.players.iter_mut().zip(refunds) {
        let change = read.rating_changes.iter().find(|change| change.game_id == id).unwrap().clone();
        read.rating_changes.insert(0, RatingChange { rating_before, rating_after, refund: true, ..change });
    }
    history.backend = told_of(history);
}

/// Ann and Bob have this one rating each, and the leaderboard agrees.
fn show(history: &mut History, ratings: [Rating; 2]) {
    let reading = &mut history.reading;
    for ((read, entry), rating) in reading.players.iter_mut().zip(&mut reading.leaderboards[0].entries).zip(ratings) {
        (entry.rating, entry.games) = (rating.rating, rating.games);
        read.player.ratings = vec![rating];
    }
}

/// A rating after one game, which was won or lost.
fn after_one(rating: i32, won: bool) -> Rating {
    let (rating_pool, wins, losses) = ("pool".to_owned(), i32::from(won), i32::from(!won));
    let (streak, best_streak) = (wins - losses, wins);
    Rating { rating_pool, rating, games: 1, wins, losses, draws: 0, provisional: true, streak, best_streak }
}

/// Ann gives back the 20 points of her win, and keeps the later loss as it was.
fn void_room(history: &mut History) {
    void(history, "room", [(1498, 1478), (1502, 1522)]);
    show(history, [after_one(1478, false), after_one(1522, true)]);
}

fn void_both(history: &mut History) {
    void_room(history);
    void(history, "match", [(1478, 1500), (1522, 1500)]);
    history.reading.players.iter_mut().for_each(|read| read.player.ratings.clear());
    let leaderboard = &mut history.reading.leaderboards[0];
    (leaderboard.entries, leaderboard.total_players) = (Vec::new(), 0);
}

#[track_caller]
fn caught_after(voiding: fn(&mut History), property: &str, words: &str, doctor: impl FnOnce(&mut History)) {
    caught(property, words, |history| {
        voiding(history);
        doctor(history);
    });
}

#[track_caller]
fn miscounted(words: &str, doctor: impl FnOnce(&mut FinalPlayer)) {
    caught_after(void_room, MISCOUNTED, words, |history| doctor(&mut history.reading.players[0]));
}

#[test]
fn sound_refunds_pass() {
    allowed(void_room);
    allowed(void_both);
}

#[test]
fn a_game_after_a_refund_starts_from_what_is_left() {
    allowed(|history| {
        void_both(history);
        let stage = Stage::new(history, 10 * SECOND, ["ann", "bob"], Game { rated: true, ..named("new") }).created();
        stage.plays("a1 b1").forfeit(0, "resignation").watched_by("");
        let leaderboard = &mut history.reading.leaderboards[0];
        for (read, (score, rating_after, rank)) in
            history.reading.players.iter_mut().zip([(0.0, 1480, 2), (1.0, 1520, 1)])
        {
            let (game_id, rating_pool) = ("new".to_owned(), "pool".to_owned());
            let change =
                RatingChange { game_id, rating_pool, score, rating_before: 1500, rating_after, ..Default::default() };
            read.rating_changes.insert(0, change);
            leaderboard.entries.push(LeaderboardEntry {
                rank,
                player_id: read.player.id.clone(),
                ..Default::default()
            });
        }
        leaderboard.total_players = 2;
        show(history, [after_one(1480, false), after_one(1520, true)]);
    });
}

#[test]
fn a_voided_game_is_refunded_once_and_no_other_is() {
    miscounted("game room refunded player ann's rating 0 times, and not 1", |ann| _ = ann.rating_changes.remove(0));
    miscounted("game room refunded player ann's rating 2 times", |ann| ann.rating_changes.extend_from_within(..1));
    miscounted("game match refunded player ann's rating 1 times, and not 0", |ann| {
        ann.rating_changes.insert(0, RatingChange { refund: true, ..ann.rating_changes[1].clone() });
    });
    miscounted("game room changed player ann's rating 0 times", |ann| _ = ann.rating_changes.pop());
    miscounted("game room was refunded to player ann before it counted", |ann| ann.rating_changes.rotate_left(1));
}

#[test]
fn a_refund_takes_back_just_what_the_game_gave() {
    let words = "the refund of game room gave player ann";
    miscounted(words, |ann| ann.rating_changes[0].rating_after = 1479);
    // As if the later game had never been played.
    miscounted(words, |ann| ann.rating_changes[0].rating_after = 1500);
    miscounted(words, |ann| ann.rating_changes[0].rating_before = 1520);
    miscounted(words, |ann| ann.rating_changes[0].score = 0.0);
    miscounted("rating: 1498", |ann| ann.player.ratings[0].rating = 1498);
    miscounted("wins: 1", |ann| ann.player.ratings[0].wins = 1);
    miscounted("best_streak: 1", |ann| ann.player.ratings[0].best_streak = 1);
    caught_after(void_room, MISCOUNTED, "[(2, 1478, 2)]", |it| it.reading.leaderboards[0].entries[0].games = 2);
}

#[test]
fn a_player_with_no_games_left_has_no_rating() {
    caught_after(void_both, MISCOUNTED, "and a recount gives []", |history| {
        history.reading.players[0].player.ratings.push(Rating { rating: 1500, ..Default::default() });
    });
    caught_after(void_both, MISCOUNTED, "leaderboard pool gives player ann", |history| {
        let entry = LeaderboardEntry { rank: 1, player_id: "ann".into(), rating: 1500, ..Default::default() };
        history.reading.leaderboards[0].entries.push(entry);
    });
}

#[test]
fn an_acknowledged_voiding_is_in_the_game_once() {
    let doctored = |property, words, doctor: fn(&mut History)| caught_after(void_room, property, words, doctor);
    doctored(NOT_ONCE, "its voiding is 0 times in the log", |it| _ = game(it, "room").log.pop());
    doctored(NOT_ONCE, "its voiding is 2 times in the log", |it| game(it, "room").log.extend_from_within(9..));
    doctored(NOT_ONCE, "allow 0 to 0", |it| it.calls.retain(|call| !call.is::<VoidGameRequest>()));
    doctored(EVENT_LOST, "is listed with voided false", |it| game(it, "room").game.voided = false);
    doctored(EVENT_LOST, "showed a game that is not void", |it| {
        let reply = sent::<VoidGameRequest>(it, 0).response.as_mut().unwrap();
        edit(reply, |reply: &mut VoidGameResponse| reply.game.as_mut().unwrap().voided = false);
    });
}

#[test]
fn a_voiding_is_in_the_feed_once() {
    let doctored = |words, doctor: fn(&mut History)| caught_after(void_room, FEED_WRONG, words, doctor);
    doctored("voiding of game room is in the feed 0 times", |it| _ = it.backend.feed.pop());
    doctored("voiding of game room is in the feed 2 times", |it| {
        let twin = FeedEvent { id: "twin".to_owned(), ..it.backend.feed.last().unwrap().clone() };
        it.backend.feed.push(twin);
    });
    doctored("voiding of game match is in the feed 1 times, and not 0", |it| {
        it.backend.feed.last_mut().unwrap().data.as_mut().unwrap().game_id = Some("match".to_owned());
    });
}
