//! The clocks that the server keeps.

use futures_util::future::join_all;
use serde_json::json;
use turnhall_sdk::v1::*;

use super::{DAY, DRAWN, FIRST_WINS, NO_SCORES, SECOND_WINS};
use crate::harness::{Deployment, InProcess, Table, await_moment, millis, moment, reason, remaining, result};

const NO_LAG: &[(&str, &str)] = &[("lag-allowance", "0s")];

#[tokio::test]
async fn a_fischer_clock_charges_the_mover_and_adds_the_increment() {
    let turnhall = InProcess::start(NO_LAG).await;
    let control = json!({"initial": "60s", "increment": "2s"});
    let table = turnhall.table(json!({"timeControl": control, "firstMoveTimeout": "30s"})).await;
    // First moves have a timeout of their own, and are off the clock.
    for (thought, text, clocks, running) in [
        (20_000, "e4", [60_000, 60_000], false),
        (25_000, "e5", [60_000, 60_000], true),
        (5_000, "Nf3", [57_000, 60_000], true),
        (1, "Nc6", [57_000, 61_999], true),
    ] {
        turnhall.pass(thought);
        let game = table.play(text).await;
        assert_eq!(remaining(&game.clock), clocks, "{text}");
        let since = game.clock.unwrap().running_since.map(|since| moment(Some(since)));
        assert_eq!(since, running.then(|| turnhall.now()), "{text}");
        assert_eq!(moment(game.deadline) - turnhall.now(), if running { clocks[game.turn as usize] } else { 30_000 });
    }
    turnhall.pass(7_000);
    let clock = table.script("1: resign").await.clock;
    assert_eq!((remaining(&clock), clock.unwrap().running_since), (vec![50_000, 61_999], None));
}

#[tokio::test]
async fn a_move_1_ms_before_the_deadline_stands_and_no_increment_rescues_one_1_ms_after() {
    let turnhall = InProcess::start(NO_LAG).await;
    let spectator = turnhall.guest().await;
    for (thought, swept_first) in [(59_999, false), (60_000, false), (60_001, false), (60_001, true)] {
        let table = turnhall.table(json!({"timeControl": {"initial": "60s", "increment": "30s"}})).await;
        turnhall.pass(thought);
        if swept_first {
            spectator.await_end(&table.id).await;
        }
        let outcome = table.players[0].make_move(&table.id, 1, "e4").await;
        let game = table.game().await;
        assert_eq!(game.sequence, 3, "the move or the flag, and never both");
        if thought < 60_000 {
            assert_eq!((outcome.unwrap().result, remaining(&game.clock)), (None, vec![30_001, 60_000]));
        } else {
            assert_eq!((&*reason(outcome), game.moves.len()), ("GAME_OVER", 0));
            assert_eq!((result(&game), remaining(&game.clock)), ((SECOND_WINS, "timeout"), vec![0, 60_000]));
        }
    }
}

#[tokio::test]
async fn a_move_that_races_the_flag_gives_one_or_the_other() {
    let deployment = Deployment::shared().await;
    let players = [deployment.guest().await, deployment.guest().await];
    let races = (0..20).map(async |race| {
        let table = Table::seat(players.clone(), json!({"timeControl": {"initial": "1s"}})).await;
        // On a slow machine the flag may have fallen already.
        let game = table.game().await;
        await_moment(moment(game.deadline.or(game.end_time)) - 4 * race).await;
        let moved = table.players[0].make_move(&table.id, 1, "e4").await;
        let game = table.players[0].await_end(&table.id).await;
        let expected = if moved.is_ok() { (FIRST_WINS, 1) } else { (SECOND_WINS, 0) };
        assert_eq!((result(&game).0, game.moves.len()), expected, "{moved:?}");
    });
    join_all(races).await;
}

#[tokio::test]
async fn the_lag_allowance_is_not_charged_and_is_never_banked() {
    let turnhall = InProcess::start(&[]).await;
    let table = turnhall.table(json!({"timeControl": {"initial": "10s"}})).await;
    for (thought, text, clocks) in
        [(0, "e4", [10_000, 10_000]), (1100, "e5", [10_000, 9000]), (10_099, "d4", [1, 9000])]
    {
        turnhall.pass(thought);
        assert_eq!(remaining(&table.play(text).await.clock), clocks, "{text}");
    }
    turnhall.pass(9100);
    assert_eq!(result(&table.script("1: d5 -> GAME_OVER").await), (FIRST_WINS, "timeout"));
}

#[tokio::test]
async fn days_for_each_move_do_not_carry_over() {
    let turnhall = InProcess::start(NO_LAG).await;
    let table = turnhall.table(json!({"timeControl": {"perMove": "259200s"}})).await;
    for (thought, text) in [(1, "e4"), (3 * DAY - 1, "e5")] {
        turnhall.pass(thought);
        assert_eq!(remaining(&table.play(text).await.clock), [3 * DAY; 2]);
    }
    turnhall.pass(3 * DAY);
    assert_eq!(result(&table.game().await), (SECOND_WINS, "timeout"));
}

#[tokio::test]
async fn a_game_whose_first_move_never_comes_is_aborted_unrated() {
    let deployment = Deployment::shared().await;
    let unplayed = deployment.table(json!({"rated": true, "firstMoveTimeout": "1s"})).await;
    assert_eq!(result(&unplayed.players[0].await_end(&unplayed.id).await), (NO_SCORES, "no-first-move"));

    // Once a later result has been counted, the earlier one would have been too.
    let played = Table::seat(unplayed.players, json!({"rated": true, "gameType": "gomoku"})).await;
    played.script("a1 a2, 1: resign").await;
    assert_eq!(played.players[0].first_rating().await.rating_pool, "gomoku");
    assert_eq!(played.players[0].ratings().await.len(), 1);
}

#[tokio::test]
async fn the_second_player_has_a_first_move_timeout_too() {
    let turnhall = InProcess::start(&[]).await;
    let table = turnhall.table(json!({"firstMoveTimeout": "20s"})).await;
    table.play("e4").await;
    turnhall.pass(19_999);
    assert_eq!(table.game().await.state(), GameState::Active);
    turnhall.pass(1);
    assert_eq!(result(&table.game().await), (NO_SCORES, "no-first-move"));
}

#[tokio::test]
async fn a_flag_is_a_draw_only_against_a_side_that_cannot_mate() {
    let deployment = Deployment::shared().await;
    for (position, scores, exported) in
        [("4k3/8/8/8/8/8/8/3QK3 w - - 0 1", DRAWN, "1/2-1/2"), ("4kn2/8/8/8/8/8/P7/4K3 w - - 0 1", SECOND_WINS, "0-1")]
    {
        let table = deployment.table(json!({"startPosition": position, "timeControl": {"initial": "1s"}})).await;
        assert_eq!(result(&table.players[1].await_end(&table.id).await), (scores, "timeout"));
        let file = table.players[0].export(&table.id).await;
        assert!(file.contains(&format!("[Result \"{exported}\"]")) && file.trim_end().ends_with(exported), "{file}");
        assert!(file.contains("[Termination \"time forfeit\"]") && file.contains(position), "{file}");
    }
}

#[tokio::test]
async fn the_default_timeouts_suit_the_clock() {
    let deployment = Deployment::shared().await;
    let player = deployment.guest().await;
    let (room, against_a_bot) = (json!([]), json!([{"playerId": "me"}, {"bot": "easy"}]));
    for (control, seats, seconds) in [
        (json!({"initial": "60s"}), &room, [15, 20]),
        (json!({"initial": "300s", "increment": "2s"}), &room, [38, 76]),
        (json!({"initial": "5400s", "increment": "30s"}), &room, [660, 600]),
        (json!({"perMove": "86400s"}), &room, [86_400, 0]),
        (json!(null), &room, [300, 300]),
        (json!({"initial": "60s"}), &against_a_bot, [15, 0]),
        (json!(null), &against_a_bot, [0, 0]),
    ] {
        let game = player.open(json!({"timeControl": control, "seats": seats})).await.unwrap();
        assert_eq!([game.first_move_timeout, game.away_timeout].map(|time| millis(time) / 1000), seconds, "{control}");
    }
}

#[tokio::test]
async fn a_bot_plays_on_the_clock() {
    let deployment = Deployment::shared().await;
    let player = deployment.guest().await;
    let seats = json!([{"bot": "hard"}, {"playerId": "me"}]);
    let game =
        player.open(json!({"gameType": "tic-tac-toe", "seats": seats, "timeControl": {"initial": "3600s"}})).await;
    let game = player.play_out(&game.unwrap().id).await;
    assert!(result(&game).1 == "line" && game.history.iter().all(|made| made.clock.is_some()), "{game:?}");
}
