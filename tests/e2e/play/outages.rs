//! An outage costs nobody a game.

use rustix::process::Signal;
use serde_json::json;
use turnhall_sdk::v1::game_event::Kind;
use turnhall_sdk::v1::*;

use super::{HOUR, NO_SCORES, SECOND_WINS};
use crate::harness::*;

/// A game in which White's five seconds have just begun to run, and a moment well past them.
pub async fn game_on_a_short_clock(deployment: &Deployment) -> (Table, i64) {
    let table = deployment.table(json!({"timeControl": {"initial": "5s"}, "firstMoveTimeout": "3600s"})).await;
    let deadline = moment(table.play("e4 e5").await.deadline);
    (table, deadline + 2000)
}

/// Judges by the log, since the credited time may run out too on a slow machine.
pub async fn assert_credited(table: &Table, down_until: i64) {
    let mut events = table.players[0].events(&table.id).await;
    let decisive = |event: &GameEvent| moment(event.time) > down_until || event.result.is_some();
    let first = await_event(&mut events, "an event after the outage", decisive).await;
    assert!(matches!(first.kind, Some(Kind::Credited(_))) && first.result.is_none(), "{first:?}");
    assert!(moment(first.deadline) > down_until + 10_000, "{first:?}");
    assert_eq!(table.game().await.moves, ["e2e4", "e7e5"]);
}

#[tokio::test]
async fn the_server_is_killed_for_longer_than_the_movers_clock_and_nobody_loses_on_time() {
    let mut deployment = Deployment::start().await;
    let (table, down_until) = game_on_a_short_clock(&deployment).await;
    deployment.kill();
    await_moment(down_until).await;
    deployment.restart().await;
    assert_credited(&table, down_until).await;
}

#[tokio::test]
async fn an_outage_gives_the_mover_back_its_time_and_ten_seconds_to_reconnect() {
    let turnhall = InProcess::start(&[("lag-allowance", "0s")]).await;
    let settings = json!({"timeControl": {"initial": "30s"}});
    let tables = [turnhall.table(settings.clone()).await, turnhall.table(settings).await];
    for table in &tables {
        table.play("e4 e5").await;
    }
    turnhall.pass(12_000);
    // A call shows that the server was up until now.
    tables[0].game().await;

    let turnhall = turnhall.be_down_for(HOUR).await;
    let game = tables[0].game().await;
    assert_eq!((game.state(), game.moves.len(), remaining(&game.clock)), (GameState::Active, 2, vec![18_000, 30_000]));
    assert_eq!(moment(game.clock.unwrap().running_since), turnhall.now() + 10_000);
    turnhall.pass(27_999);
    assert_eq!(remaining(&tables[0].play("Nf3").await.clock), [1, 30_000]);
    turnhall.pass(1);
    assert_eq!(result(&tables[1].game().await), (SECOND_WINS, "timeout"));
}

#[tokio::test]
async fn a_short_outage_is_not_charged_and_makes_no_event() {
    let turnhall = InProcess::start(&[("lag-allowance", "0s")]).await;
    let table = turnhall.table(json!({"timeControl": {"initial": "30s"}})).await;
    turnhall.pass(700);
    let _turnhall = turnhall.be_down_for(1500).await;
    let game = table.play("e4").await;
    assert_eq!((remaining(&game.clock), game.sequence), (vec![29_300, 30_000], 3));
}

#[tokio::test]
async fn short_stops_that_outlast_the_movers_clock_flag_nobody() {
    let deployment = Deployment::start().await;
    let (table, stopped_until) = game_on_a_short_clock(&deployment).await;
    let stop = || deployment.processes.iter().for_each(|process| process.signal(Signal::STOP));
    let go_on = || deployment.processes.iter().for_each(|process| process.signal(Signal::CONT));
    for end in (0..4).rev().map(|later| stopped_until - 1700 * later) {
        stop();
        await_moment(end).await;
        go_on();
        // Long enough for a pulse, so that no gap in them is longer than one stop.
        await_moment(end + 150).await;
    }
    assert_eq!(table.play("Nf3").await.result, None);
}

#[tokio::test]
async fn a_wall_clock_that_jumps_a_day_ahead_and_back_flags_nobody_and_stops_no_clock() {
    let mut deployment = Deployment::alone("").await;
    let wall_clock = deployment.processes[0].wall_clock();
    wall_clock.set("+0");
    deployment.restart().await;
    let table = deployment.table(json!({"timeControl": {"initial": "3600s"}})).await;
    wall_clock.set("+1d");
    deployment.processes[0].await_log("clock has stepped").await;
    let game = table.play("e4 e5").await;
    assert!(moment(game.deadline) - moment(game.create_time) < 2 * HOUR && game.result.is_none(), "{game:?}");

    wall_clock.set("+0");
    let short = Table::seat(table.players, json!({"timeControl": {"initial": "1s"}})).await;
    assert_eq!(result(&short.players[1].await_end(&short.id).await), (SECOND_WINS, "timeout"));
}

#[tokio::test]
async fn an_outage_uses_up_neither_a_first_move_timeout_nor_a_seat_hold() {
    let turnhall = InProcess::start(&[]).await;
    let unplayed = turnhall.table(json!({"firstMoveTimeout": "20s"})).await;
    let deserted = turnhall.table(json!({"awayTimeout": "30s"})).await;
    let spectator = turnhall.guest().await;

    let turnhall = turnhall.be_down_for(HOUR).await;
    // Who was there is lost with the server, and the hold counts from the first look at the game.
    assert_eq!(spectator.game(&deserted.id).await.state(), GameState::Active);
    turnhall.pass(29_999);
    assert_eq!(spectator.game(&unplayed.id).await.state(), GameState::Active);
    turnhall.pass(1);
    assert_eq!(result(&spectator.await_end(&unplayed.id).await), (NO_SCORES, "no-first-move"));
    turnhall.pass(10_000);
    let game = spectator.await_end(&deserted.id).await;
    assert_eq!((result(&game), moment(game.end_time)), ((SECOND_WINS, "abandonment"), turnhall.now()));
}

/// A rated game with a short seat hold, whose players have been watching since before it began.
pub async fn attended_game(deployment: &Deployment) -> (Table, [GameStream; 2]) {
    let players = [deployment.guest().await, deployment.guest().await];
    let table = Table { id: room(&players, json!({"rated": true, "awayTimeout": "3s"})).await, players };
    let streams = [table.players[0].events(&table.id).await, table.players[1].events(&table.id).await];
    table.script("1: join, e4 e5").await;
    (table, streams)
}

pub async fn assert_abandoned_once(deployment: &Deployment, table: &Table) {
    let spectator = deployment.passer_by().await;
    let game = spectator.await_end(&table.id).await;
    assert_eq!((result(&game).1, game.moves.len()), ("abandonment", 2));
    for (player, score) in table.players.iter().zip(result(&game).0) {
        let rating = player.first_rating().await;
        assert_eq!((rating.games, f64::from(rating.wins)), (1, *score));
    }
    assert_eq!(spectator.log(&table.id).await.iter().filter(|event| event.result.is_some()).count(), 1);
}

#[tokio::test]
async fn both_players_vanish_and_the_server_dies_and_the_game_still_ends_once() {
    let mut deployment = Deployment::start().await;
    let (table, streams) = attended_game(&deployment).await;
    deployment.kill();
    drop(streams);
    deployment.restart().await;
    assert_abandoned_once(&deployment, &table).await;
}
