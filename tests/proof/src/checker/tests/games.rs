//! Doctored moves, streams, logs and endings.

use turnhall_proto::v1::game_event::Kind;
use turnhall_proto::v1::*;

use super::sample::{edit, game, named, sent};
use super::stage::{Stage, call, result, stamp, watch_game};
use super::{allowed, caught};
use crate::checker::board::{Board, draw, win_for};
use crate::checker::property::*;
use crate::history::{Call, History, SECOND};

fn room(history: &mut History) -> &mut Vec<GameEvent> {
    &mut game(history, "room").log
}

fn move_at(history: &mut History, sequence: usize) -> &mut Move {
    let Some(Kind::Move(made)) = &mut room(history)[sequence - 1].kind else { panic!("not a move") };
    made
}

fn another(history: &mut History) -> Stage<'_> {
    Stage::new(history, 60 * SECOND, ["ann", "bob"], named("another")).created()
}

#[test]
fn a_move_that_was_seen_must_be_in_its_place() {
    caught(MOVE_LOST, "acknowledged move 5 a3", |history| _ = room(history).pop());
    caught(MOVE_LOST, "streamed move 5 a3", |history| _ = room(history).pop());
    caught(MOVE_LOST, "where the final log has [a1 c3]", |history| move_at(history, 6).r#move = "c3".to_owned());
    caught(MOVE_LOST, "game room", |history| history.reading.games.retain(|read| read.game.id != "room"));
    // Lost, and then played again by a client that retried.
    caught(MOVE_LOST, "made at other times", |history| move_at(history, 7).time = stamp(9 * SECOND));
    // A bot's move is only ever streamed.
    caught(MOVE_LOST, "streamed move 4 b2", |history| game(history, "board").log.truncate(4));
}

#[test]
fn a_move_that_was_taken_back_does_not_answer_for_a_later_request() {
    caught(MOVE_LOST, "acknowledged move 2 b1, which the final log lacks between sequences 5 and 6", |history| {
        edit(&mut sent::<MakeMoveRequest>(history, 3).request, |it: &mut MakeMoveRequest| it.r#move = "b1".into());
    });
}

#[test]
fn other_events_that_were_seen_must_be_kept_too() {
    caught(EVENT_LOST, "streamed Some(Forfeit", |history| _ = game(history, "match").log.pop());
    caught(EVENT_LOST, "Resign by table/ann", |history| _ = game(history, "match").log.pop());
    caught(EVENT_LOST, "at the end, ListGames", |history| game(history, "room").game.turn = 0);
}

#[test]
fn a_request_takes_effect_once() {
    let refuse = |call: &mut Call| (call.response, call.reason) = (None, "STALE_MOVE".to_owned());
    // The first a1 is repeated after its undo, and played again.
    caught(NOT_ONCE, "move 1 a1 by player ann is 2 times", |history| {
        sent::<MakeMoveRequest>(history, 2).request = sent::<MakeMoveRequest>(history, 0).request.clone();
    });
    caught(NOT_ONCE, "move 2 b2 by player bob is 1 times", |history| refuse(sent::<MakeMoveRequest>(history, 3)));
    caught(NOT_ONCE, "an undo by player ann is 1 times", |history| history.calls.retain(|it| !it.is::<UndoRequest>()));
    caught(NOT_ONCE, "a resignation by player ann is 0 times", |history| _ = game(history, "match").log.pop());
    caught(NOT_ONCE, "STALE_MOVE, though it had been acknowledged", |history| {
        let mut repeat = Call { sent: 9 * SECOND, ..sent::<MakeMoveRequest>(history, 3).clone() };
        refuse(&mut repeat);
        history.calls.push(repeat);
    });
    caught(NOT_ONCE, "made all of", |history| {
        sent::<CreateGameRequest>(history, 1).request = sent::<CreateGameRequest>(history, 0).request.clone();
    });
}

#[test]
fn a_move_whose_reply_was_lost_may_or_may_not_have_been_played() {
    allowed(|history| sent::<MakeMoveRequest>(history, 3).response = None);
    let request = MakeMoveRequest { game_id: "room".into(), move_number: 2, r#move: "c3".into(), ..Default::default() };
    allowed(|history| history.calls.push(call("bob", SECOND, request, Err("UNAVAILABLE"))));
}

#[test]
fn a_seats_name_and_rating_may_differ_between_readings_but_not_its_player() {
    let with_ann = |kind: fn(&str, Option<i32>) -> Kind, player: &'static str| {
        move |history: &mut History| {
            room(history)[0].kind = Some(kind("ann", None));
            let seen = GameEvent { kind: Some(kind(player, Some(1480))), ..room(history)[0].clone() };
            let update = Some(watch_game_response::Update::Event(seen));
            edit(&mut history.watches[0].received[0].message, |it: &mut WatchGameResponse| it.update = update);
        }
    };
    let created = |player: &str, rating: Option<i32>| {
        let name = rating.map(|_| "Ann".to_owned()).unwrap_or_default();
        let seats = vec![Seat { player_id: player.to_owned(), name, rating, ..Default::default() }];
        Kind::Created(Game { seats, ..Default::default() })
    };
    allowed(with_ann(created, "ann"));
    caught(EVENT_LOST, "streamed the creation", with_ann(created, "bob"));
}

#[test]
fn a_stream_has_no_gap_no_repeat_and_one_order() {
    caught(STREAM_GAP, "sent event 5 after 3", |history| _ = history.watches[1].received.remove(0));
    caught(STREAM_GAP, "sent event 7 after 5", |history| _ = history.watches[0].received.remove(5));
    caught(STREAM_GAP, "sent event 3 after 1", |history| history.watches[0].received.swap(1, 2));
    caught(STREAM_GAP, "sent event 3 after 3", |history| {
        let repeating = watch_game("", "room", 3, &room(history)[2..]);
        history.watches.push(repeating);
    });
    caught(STREAM_GAP, "sent a snapshot at 1 after 3", |history| {
        let first = sent::<CreateGameRequest>(history, 0).reply::<CreateGameRequest>().unwrap().game;
        let update = first.map(watch_game_response::Update::Game);
        edit(&mut history.watches[1].received[0].message, |it: &mut WatchGameResponse| it.update = update);
    });
}

#[test]
fn an_answer_is_no_older_than_what_had_been_seen() {
    caught(STALE_ANSWER, "gave sequence 2, when 9 had been seen", |history| {
        let old = Call { sent: 9 * SECOND, ended: 10 * SECOND, ..sent::<MakeMoveRequest>(history, 0).clone() };
        history.calls.push(old);
    });
}

#[test]
fn a_log_must_be_legal_even_if_everyone_saw_the_same() {
    caught(ILLEGAL_LOG, "against the rules", |history| another(history).plays("a1 a1").watched_by(""));
    caught(ILLEGAL_LOG, "against the rules", |history| another(history).plays("d1").watched_by(""));
    caught(ILLEGAL_LOG, "has the result None", |history| another(history).plays("a1 b1 b2 c1 c3").watched_by(""));
    caught(ILLEGAL_LOG, "and not None", |it| another(it).play("a1", 0, result(&[1.0, 0.0], "line")).watched_by(""));
    caught(ILLEGAL_LOG, "not in play", |history| another(history).forfeit(0, "resignation").plays("a1").watched_by(""));
    caught(ILLEGAL_LOG, "out of turn", |history| move_at(history, 3).seat = 0);
    caught(ILLEGAL_LOG, "wrong number", |history| move_at(history, 3).number = 3);
    caught(ILLEGAL_LOG, "out of sequence", |history| _ = room(history).remove(4));
    caught(ILLEGAL_LOG, "counts 1 moves, and not 0", |history| room(history)[3].move_count = 1);
    caught(ILLEGAL_LOG, "shows .../.../... o", |history| room(history)[1].position = ".../.../... o".to_owned());
}

#[test]
fn the_checker_knows_the_rules() {
    let after = |game_type, moves: &str| {
        let start = (Board::start(game_type).unwrap(), None);
        moves.split(' ').try_fold(start, |(board, _), text| board.after(text)).map(|(_, result)| result)
    };
    let shortest_stalemate =
        "e2e3 a7a5 d1h5 a8a6 h5a5 h7h5 h2h4 a6h6 a5c7 f7f6 c7d7 e8f7 d7b7 d8d3 b7b8 d3h7 b8c8 f7g6 c8e6";
    assert_eq!(after("chess", "f2f3 e7e5 g2g4 d8h4"), Some(Some(win_for(1, "checkmate"))));
    assert_eq!(after("chess", shortest_stalemate), Some(Some(draw("stalemate"))));
    assert_eq!(after("chess", "e2e4 e7e5 g1f3 g8f6 f1c4 f8c5 e1g1"), Some(None));
    assert_eq!(after("chess", "e2e4 f7f6 d1h5 a7a6"), None);
    assert_eq!(after("tic-tac-toe", "b2 a1 a2 c2 b1 b3 a3 c1 c3"), Some(Some(draw("board-full"))));
    assert_eq!(after("mnk-7x6-4", "d6 a1 e5 a2 g3 b1 f4"), Some(Some(win_for(0, "line"))));
    assert_eq!(after("mnk-7x6-4", "f1 a3 g1 b3 a2 g6 b2"), Some(None));
}

#[test]
fn a_game_ends_once_and_as_its_last_event_says() {
    caught(BAD_ENDING, "went on with", |it| {
        another(it).forfeit(0, "resignation").forfeit(1, "resignation").watched_by("")
    });
    caught(BAD_ENDING, "with the result", |history| {
        game(history, "match").log[2].result = result(&[0.0, 1.0], "resignation")
    });
    caught(BAD_ENDING, "is listed as", |history| game(history, "match").game.result = result(&[0.5, 0.5], "agreement"));
    caught(BAD_ENDING, "expired", |history| another(history).abort("expired").watched_by(""));
}
