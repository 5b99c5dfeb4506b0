//! Who is at a game, and what becomes of a mover who is not.

use serde_json::json;
use turnhall_sdk::v1::*;

use super::{FIRST_WINS, MINUTE, SECOND_WINS};
use crate::harness::*;

/// A room with a short seat hold, which starts only once the second player joins.
async fn room_with_a_short_hold(deployment: &Deployment) -> Table {
    let players = [deployment.guest().await, deployment.guest().await];
    Table { id: room(&players, json!({"awayTimeout": "3s"})).await, players }
}

#[tokio::test]
async fn the_opponent_sees_the_hold_count_down_and_coming_back_restores_the_whole_game() {
    let deployment = Deployment::shared().await;
    let table = deployment.table(json!({"awayTimeout": "600s", "timeControl": {"initial": "3600s"}})).await;
    let [white, black] = &table.players;
    let (mut staying, leaving) = (white.events(&table.id).await, black.events(&table.id).await);
    await_presence(&mut staying, "both players", |now| now.seats.iter().all(|seat| seat.present)).await;

    drop(leaving);
    let away = await_presence(&mut staying, "Black to go", |now| !now.seats[1].present).await;
    assert_eq!(away.seats, [true, false].map(|present| SeatPresence { present, forfeit_time: None }));
    white.script(&table.id, "e4, 0: offer draw").await;
    let away = await_presence(&mut staying, "Black's hold", |now| now.seats[1].forfeit_time.is_some()).await;
    let read = white.call::<GetGameRequest>(json!({"gameId": table.id})).await.unwrap();
    let left = moment(away.seats[1].forfeit_time) - moment(read.server_time);
    // A gap in the pulse would add ten seconds.
    assert!((9 * MINUTE..=10 * MINUTE + 10_000).contains(&left), "{left} ms");

    let mut back = deployment.tab(black).await.client.watch_game(&table.id).await.unwrap();
    let game = next_snapshot(&mut back).await;
    assert_eq!((&*game.history[0].notation, &*game.offers[0].kind, remaining(&game.clock).len()), ("e4", "draw", 2));
    let together = await_presence(&mut staying, "Black to return", |now| now.seats[1].present).await;
    assert_eq!(together.seats[1].forfeit_time, None);
}

#[tokio::test]
async fn a_player_forfeits_when_the_hold_ends_and_a_return_starts_it_afresh() {
    let turnhall = InProcess::start(&[]).await;
    let table = turnhall.table(json!({"awayTimeout": "60s"})).await;
    let [white, black] = &table.players;
    table.play("e4 e5 Nf3").await;
    let mut staying = white.events(&table.id).await;
    for absence in [MINUTE - 1, MINUTE - 1, MINUTE] {
        let visit = black.events(&table.id).await;
        await_presence(&mut staying, "Black to come", |now| now.seats[1].present).await;
        // Longer than a call counts for, and shorter than a stream's lease.
        turnhall.pass(5500);
        drop(visit);
        let away = await_presence(&mut staying, "Black to go", |now| !now.seats[1].present).await;
        assert_eq!(moment(away.seats[1].forfeit_time), turnhall.now() + MINUTE);
        turnhall.pass(absence);
    }
    let game = white.await_end(&table.id).await;
    assert_eq!((result(&game), moment(game.end_time)), ((FIRST_WINS, "abandonment"), turnhall.now()));
    await_presence(&mut staying, "the countdown to stop", |now| now.seats[1].forfeit_time.is_none()).await;
}

#[tokio::test]
async fn closing_one_of_two_tabs_leaves_the_player_present() {
    let deployment = Deployment::shared().await;
    let table = room_with_a_short_hold(&deployment).await;
    let tabs = [deployment.tab(&table.players[0]).await, deployment.tab(&table.players[0]).await];
    let (mut kept, closed) = (tabs[0].events(&table.id).await, tabs[1].events(&table.id).await);
    drop(closed);
    table.players[1].script(&table.id, "0: join").await;
    // Black's call counts for 3 s, so by the time that it has run out, White's hold would have too.
    await_presence(&mut kept, "Black to come", |now| now.seats[1].present).await;
    let later = await_presence(&mut kept, "Black to go", |now| !now.seats[1].present).await;
    assert_eq!(later.seats[0], SeatPresence { present: true, forfeit_time: None });
    table.play("e4").await;
    let end = await_event(&mut kept, "a forfeit", |event| event.result.is_some()).await;
    assert_eq!(end.result.unwrap().scores, FIRST_WINS);
}

#[tokio::test]
async fn a_client_that_only_polls_rest_counts_as_present() {
    let deployment = Deployment::shared().await;
    let table = room_with_a_short_hold(&deployment).await;
    let poller = deployment.wire(Transport::Rest).with_token(table.players[0].token());
    table.players[1].script(&table.id, "0: join").await;
    let poll = async || poller.call("GetGame", json!({"gameId": table.id})).await.unwrap();
    // Black's call counts for as long as White's hold.
    until("Black's call to run out", async || poll().await["presence"]["seats"][1]["present"] == false).await;
    table.players[0].make_move(&table.id, 1, "e4").await.unwrap();
    let ended = eventually("a forfeit", async || poll().await.pointer("/game/result").cloned());
    assert_eq!(ended.await, json!({"scores": FIRST_WINS, "reason": "abandonment", "points": []}));
}

#[tokio::test]
async fn a_player_who_closes_the_game_but_keeps_the_lobby_open_is_away() {
    let deployment = Deployment::start().await;
    let table = room_with_a_short_hold(&deployment).await;
    let [white, black] = &table.players;
    let _lobby = white.stream::<WatchLobbyRequest>(json!({})).await.unwrap();
    let _another_game = white.events(&white.practice("chess", "").await.id).await;
    let (closed, _kept) = (white.events(&table.id).await, black.events(&table.id).await);
    table.script("1: join, e4 e5").await;
    drop(closed);
    assert_eq!(result(&black.await_end(&table.id).await), (SECOND_WINS, "abandonment"));
}

#[tokio::test]
async fn a_spectator_who_takes_a_seat_is_present_through_the_same_stream() {
    let deployment = Deployment::shared().await;
    let Table { id, players } = room_with_a_short_hold(&deployment).await;
    let (leaving, mut staying) = (players[0].events(&id).await, players[1].events(&id).await);
    await_presence(&mut staying, "the watcher to be counted", |now| now.spectators == 1).await;
    players[1].call::<JoinGameRequest>(json!({"gameId": id})).await.unwrap();
    await_presence(&mut staying, "the watcher to be seated", |now| now.spectators == 0 && now.seats[1].present).await;
    drop(leaving);
    assert_eq!(result(&players[1].await_end(&id).await), (SECOND_WINS, "abandonment"));
}

#[tokio::test]
async fn spectators_join_at_any_time_and_are_counted() {
    let deployment = Deployment::shared().await;
    let table = deployment.table(json!({})).await;
    let mut players_view = table.players[0].events(&table.id).await;
    let mut streams = Vec::new();
    for (moves, text) in (1..).zip(["e4", "e5", "Nf3"]) {
        table.play(text).await;
        for spectator in [deployment.guest().await, deployment.passer_by().await] {
            let mut stream = spectator.client.watch_game(&table.id).await.unwrap();
            assert_eq!(next_snapshot(&mut stream).await.moves.len(), moves);
            streams.push(stream);
        }
    }
    for count in [6, 2, 0] {
        streams.truncate(count);
        await_presence(&mut players_view, "the count", |now| now.spectators as usize == count).await;
    }
}
