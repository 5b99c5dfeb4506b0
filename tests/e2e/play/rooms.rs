//! Rooms: taking and leaving seats, invitations, expiry and the limit.

use futures_util::future::join_all;
use serde_json::json;
use turnhall_sdk::v1::*;

use super::{HOUR, MINUTE, NO_SCORES, SECOND_WINS};
use crate::harness::{Deployment, InProcess, moment, reason, result, script, with_fields};

fn occupants(game: &Game) -> Vec<(&str, SeatState)> {
    game.seats.iter().map(|seat| (&*seat.player_id, seat.state())).collect()
}

#[tokio::test]
async fn a_room_waits_until_its_last_seat_is_taken() {
    let deployment = Deployment::shared().await;
    let players = deployment.guests(3).await;
    let room = players[0].open(json!({})).await.unwrap();
    assert_eq!(occupants(&room), [(&*players[0].id, SeatState::Taken), ("", SeatState::Open)]);
    let early = "0: e4 -> GAME_NOT_STARTED, 0: resign -> GAME_NOT_STARTED, 0: offer draw -> GAME_NOT_STARTED, \
                 1: leave -> NOT_SEATED, 1: join 0 -> SEAT_TAKEN, 1: join 7 -> SEAT_TAKEN, 0: join";
    let unchanged = script(&players, &room.id, early).await;
    assert_eq!((unchanged.state(), &unchanged), (GameState::Waiting, &room));

    let game = script(&players, &room.id, "1: join 1, 1: join, 2: join -> GAME_FULL, e4 e5").await;
    assert_eq!((game.state(), game.sequence), (GameState::Active, 4));
}

#[tokio::test]
async fn a_leaves_a_seat_c_takes_it_and_a_is_refused_a_move() {
    let deployment = Deployment::shared().await;
    let players = deployment.guests(3).await;
    let room = players[0].open(json!({})).await.unwrap();
    let game = script(&players, &room.id, "0: leave, 2: join 0, 1: join, 0: e4 -> NOT_SEATED, 2: d4").await;
    assert_eq!(game.moves, ["d2d4"]);
    assert_eq!(players[0].games().await, [], "the game is no part of A's history");
}

#[tokio::test]
async fn of_many_who_race_for_the_last_seat_one_gets_it() {
    let deployment = Deployment::shared().await;
    let room = deployment.guest().await.open(json!({})).await.unwrap();
    let racers = deployment.guests(8).await;
    let outcomes = join_all(racers.iter().map(|racer| racer.call::<JoinGameRequest>(json!({"gameId": room.id})))).await;
    let seated = racers[0].game(&room.id).await.seats.remove(1).player_id;
    assert!(racers.iter().any(|racer| racer.id == seated));
    for (racer, outcome) in racers.iter().zip(outcomes) {
        assert_eq!(outcome.as_ref().err().map(|error| error.reason()), (racer.id != seated).then_some("GAME_FULL"));
    }
}

#[tokio::test]
async fn leaving_closes_an_empty_room_aborts_an_unplayed_game_and_forfeits_any_other() {
    let deployment = Deployment::shared().await;
    let players = deployment.guests(2).await;
    for (steps, expected) in [
        ("0: leave, 1: leave -> NOT_SEATED, 0: leave, 1: join -> GAME_OVER", (NO_SCORES, "aborted")),
        ("1: join, e4, 1: leave", (NO_SCORES, "aborted")),
        ("1: join, e4 e5, 0: leave, 1: leave -> GAME_OVER", (SECOND_WINS, "abandonment")),
    ] {
        let room = players[0].open(json!({})).await.unwrap();
        assert_eq!(result(&script(&players, &room.id, steps).await), expected, "{steps}");
    }
}

#[tokio::test]
async fn nobody_is_seated_in_a_rated_game_until_they_accept_the_invitation() {
    let deployment = Deployment::start().await;
    let players = deployment.guests(3).await;
    let [host, invited] = [&players[0], &players[1]];
    let room =
        host.open(json!({"rated": true, "seats": [{"playerId": invited.id}, {"playerId": "me"}]})).await.unwrap();
    assert_eq!(occupants(&room), [(&*invited.id, SeatState::Invited), (&*host.id, SeatState::Taken)]);
    let waiting = json!({"playerId": "me", "state": "GAME_STATE_WAITING"});
    assert_eq!(invited.call::<ListGamesRequest>(waiting).await.unwrap().games, std::slice::from_ref(&room));

    let steps = "1: e4 -> NOT_SEATED, 0: resign -> GAME_NOT_STARTED, 2: join -> GAME_FULL, 1: join, e4 e5, 1: resign";
    assert_eq!(result(&script(&players, &room.id, steps).await), (SECOND_WINS, "resignation"));
    assert_eq!((host.first_rating().await.rating, invited.first_rating().await.rating), (1520, 1480));
}

#[tokio::test]
async fn declining_an_invitation_closes_the_room() {
    let deployment = Deployment::shared().await;
    let players = deployment.guests(3).await;
    let room = players[0].open(json!({"seats": [{"playerId": "me"}, {"playerId": players[1].id}]})).await.unwrap();
    let steps = "1: leave, 1: join -> GAME_OVER, 2: join -> GAME_OVER, 0: offer rematch -> OFFER_NOT_ALLOWED";
    assert_eq!(result(&script(&players, &room.id, steps).await), (NO_SCORES, "declined"));
}

#[tokio::test]
async fn a_room_that_makes_no_sense_is_refused() {
    let deployment = Deployment::shared().await;
    let (host, other) = (deployment.guest().await, json!({"playerId": deployment.guest().await.id}));
    let me = json!({"playerId": "me"});
    for (expected, settings) in [
        ("PLAYER_NOT_FOUND", json!({"seats": [me, {"playerId": "nobody"}]})),
        ("PLAYER_NOT_FOUND", json!({"seats": [me, {"playerId": host.practice("chess", "").await.id}]})),
        ("INVALID_SEATS", json!({"seats": [other, other]})),
        ("INVALID_SEATS", json!({"seats": [me, {"playerId": "me", "bot": "easy"}]})),
        ("CANNOT_BE_RATED", json!({"rated": true, "seats": [{}, {"bot": "easy"}]})),
        (
            "CANNOT_BE_RATED",
            json!({"rated": true, "gameType": "mnk-5x5-4-3p", "seats": [{"playerId": "me"}, {"playerId": "me"}, {}]}),
        ),
        ("CANNOT_BE_RATED", json!({"rated": true, "startPosition": "4k3/8/8/8/8/8/8/3QK3 w - - 0 1"})),
        ("INVALID_FIELD", json!({"awayTimeout": "0.5s"})),
        ("INVALID_FIELD", json!({"firstMoveTimeout": "-1s"})),
        ("INVALID_TIME_CONTROL", json!({"timeControl": {"initial": "60s", "perMove": "5s"}})),
    ] {
        assert_eq!(reason(host.open(settings.clone()).await), expected, "{settings}");
    }
    assert_eq!(host.games().await.len(), 1);
}

#[tokio::test]
async fn a_stale_room_expires_after_an_hour_and_an_empty_one_after_five_minutes() {
    let turnhall = InProcess::start(&[]).await;
    let players = [turnhall.guest().await, turnhall.guest().await];
    for (steps, lifetime) in [("1: join", HOUR), ("0: leave", 5 * MINUTE)] {
        let room = players[0].open(json!({"gameType": "mnk-5x5-4-3p"})).await.unwrap();
        turnhall.pass(HOUR - 1);
        script(&players, &room.id, steps).await;
        turnhall.pass(lifetime - 1);
        assert_eq!(players[0].game(&room.id).await.state(), GameState::Waiting, "{steps}");
        turnhall.pass(1);
        assert_eq!(result(&players[0].game(&room.id).await), (NO_SCORES, "expired"), "{steps}");
    }
}

#[tokio::test]
async fn a_player_has_at_most_twenty_rooms_waiting() {
    let deployment = Deployment::shared().await;
    let players = deployment.guests(2).await;
    let open = async |number: usize| players[0].open(json!({"requestId": number.to_string()})).await;
    let mut rooms = Vec::new();
    for number in 0..20 {
        rooms.push(open(number).await.unwrap());
    }
    assert_eq!(reason(open(20).await), "TOO_MANY_ROOMS");
    assert_eq!(open(0).await.unwrap(), rooms[0], "a repeat opens nothing");
    players[0].practice("chess", "").await;
    players[1].open(json!({})).await.unwrap();

    for (number, steps) in [(0, "1: join"), (1, "0: leave, 0: leave")] {
        script(&players, &rooms[number].id, steps).await;
        open(20 + number).await.unwrap();
        assert_eq!(reason(open(30).await), "TOO_MANY_ROOMS");
    }
}

#[tokio::test]
async fn an_abort_that_comes_too_late_is_refused_and_loses_nothing() {
    let deployment = Deployment::shared().await;
    let table = deployment.table(json!({"rated": true})).await;
    table.play("e4 e5").await;
    let abort = json!({"gameId": table.id, "abortOnly": true});
    assert_eq!(reason(table.players[0].call::<LeaveGameRequest>(abort).await), "CANNOT_ABORT");
    assert_eq!(table.game().await.state(), GameState::Active);
}

#[tokio::test]
async fn a_friend_starts_no_first_move_timer_for_a_host_who_is_away() {
    let turnhall = InProcess::start(&[]).await;
    let (host, friend) = (turnhall.guest().await, turnhall.guest().await);
    let invited = json!({"seats": [{"playerId": "me"}, {"playerId": friend.id}]});
    for (settings, away_for, allowed) in [
        (json!({"private": true}), MINUTE, HOUR),
        (invited.clone(), MINUTE, HOUR),
        (invited, 0, 15_000),
        (json!({}), MINUTE, 15_000),
    ] {
        let room = host.open(with_fields(json!({"timeControl": {"initial": "60s"}}), settings.clone())).await.unwrap();
        turnhall.pass(away_for);
        let join = json!({"gameId": room.id, "inviteCode": room.invite_code});
        let game = friend.call::<JoinGameRequest>(join).await.unwrap().game.unwrap();
        assert_eq!(moment(game.deadline) - turnhall.now(), allowed, "{settings}");
    }
}

#[tokio::test]
async fn an_invitation_that_is_never_accepted_leaves_the_history_of_the_one_invited() {
    let turnhall = InProcess::start(&[]).await;
    let players = [turnhall.guest().await, turnhall.guest().await];
    let invite =
        async || players[0].open(json!({"seats": [{"playerId": "me"}, {"playerId": players[1].id}]})).await.unwrap().id;
    let accepted = script(&players, &invite().await, "1: join, e4 e5, 1: resign").await.id;
    script(&players, &invite().await, "1: leave").await;
    script(&players, &invite().await, "0: leave, 0: leave").await;
    let ignored = invite().await;
    assert_eq!(players[1].games().await.len(), 2);
    turnhall.pass(HOUR);
    assert_eq!(result(&players[1].game(&ignored).await), (NO_SCORES, "expired"));
    for filter in [json!({"playerId": "me"}), json!({"playerId": players[0].id, "opponentId": "me"})] {
        let listed = players[1].call::<ListGamesRequest>(filter).await.unwrap().games;
        assert_eq!(Vec::from_iter(listed.iter().map(|game| &game.id)), [&accepted]);
    }
}
