//! A script's game gets all that a built-in one has.

use serde_json::{Value, json};
use turnhall_sdk::v1::*;

use super::{LIARS_DICE, Studio, counting};
use crate::harness::{Deployment, InProcess, Table, eventually, next_event, reason, result, watch};
use crate::tournaments::Event;

#[tokio::test]
async fn liars_dice_has_quick_match_ratings_bots_and_tournaments() {
    let studio = Studio::on(Deployment::shared().await).await;
    studio.publish(LIARS_DICE, "").await.unwrap();
    let players = [studio.deployment.guest().await, studio.deployment.guest().await];
    eventually("matchmaking to know it", async || players[0].join("liars-dice-6p").await.ok()).await;
    let table = Table::matched(&studio.deployment, "liars-dice").await;
    let mut watcher = watch(&studio.deployment.client().await, &table.id).await;
    table.script("1: 1x1 -> NOT_YOUR_TURN, 0: liar -> ILLEGAL_MOVE, 10x5").await;
    assert_eq!(next_event(&mut watcher).await.1, "10x5");
    let ended = table.script("liar").await;
    let view: Value = serde_json::from_str(&ended.position).unwrap();
    assert_eq!(view["revealed"][1], view["dice"]);
    assert_eq!(table.players[0].first_rating().await.rating_pool, "liars-dice");

    let against_bots = players[1].create("liars-dice-3p", &["hard", "me", "easy"], "").await.unwrap();
    assert_eq!(result(&players[1].play_out(&against_bots.id).await).0.iter().sum::<f64>(), 1.5);

    let cup =
        Event::open(&players[1], json!({"gameType": "liars-dice", "format": "knockout", "options": {"dice": 1}})).await;
    for level in ["easy", "medium"] {
        cup.add_bot(level).await.unwrap();
    }
    cup.start().await.unwrap();
    assert_eq!(cup.end().await.end_reason, "completed");
}

#[tokio::test]
async fn a_tournament_with_long_moves_is_exported_in_pages_of_a_mebibyte() {
    let studio = Studio::open("").await;
    let long_moves = r#"players: { min: 2, max: 2 }, legalMoves: () => ["x".repeat(4000)],"#;
    studio.publish(&counting(1, long_moves), "").await.unwrap();
    let organiser = studio.deployment.guest().await;
    let league = Event::open(&organiser, json!({"gameType": "counting", "format": "round-robin"})).await;
    for _ in 0..3 {
        league.add_bot("easy").await.unwrap();
    }
    league.start().await.unwrap();
    league.end().await;
    let games: Vec<_> = league.export_pages("").await.iter().map(|page| page.lines().count()).collect();
    assert_eq!(games, [2, 1]);
}

#[tokio::test]
async fn a_game_without_legal_moves_has_no_bots_anywhere() {
    let studio = Studio::open("").await;
    studio.publish(&counting(1, ""), "").await.unwrap();
    let player = studio.deployment.guest().await;
    assert_eq!(reason(player.create("counting", &["me", "easy"], "").await), "INVALID_SEATS");
    assert_eq!(
        reason(player.call::<JoinQueueRequest>(json!({"gameType": "counting", "botAfter": "1s"})).await),
        "INVALID_SEATS"
    );
    assert_eq!(
        reason(Event::open(&player, json!({"gameType": "counting"})).await.add_bot("easy").await),
        "INVALID_SEATS"
    );
}

#[tokio::test]
async fn the_script_moves_for_a_player_whose_time_has_run_out() {
    let turnhall = InProcess::start(&[("games", concat!(env!("CARGO_MANIFEST_DIR"), "/../examples"))]).await;
    let table = turnhall.table(json!({"gameType": "liars-dice", "timeControl": {"perMove": "10s"}})).await;
    table.script("1x2 1x3").await;
    turnhall.pass(11_000);
    assert_eq!(table.players[1].await_end(&table.id).await.moves, ["1x2", "1x3", "liar"]);
}
