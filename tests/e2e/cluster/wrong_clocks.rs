//! A machine whose clock is wrong. Every process takes the database's time, so players notice nothing.

use super::{bots_move, bots_turn};
use crate::harness::{Deployment, eventually, moment};

async fn cluster_with(role: &str, error: &'static str) -> Deployment {
    let mut cluster = Deployment::plan(1, "");
    cluster.replica(role, 0).set_clock_error(Some(error));
    cluster.restart().await;
    cluster
}

#[tokio::test]
async fn a_gateway_whose_clock_is_ahead_takes_fresh_tokens() {
    cluster_with("gateway", "+400d").await.assert_it_works().await;
}

#[tokio::test]
async fn a_worker_whose_clock_is_ahead_still_thinks() {
    let cluster = cluster_with("ai-worker", "+1h").await;
    let player = cluster.guest().await;
    // It was ready without an engine, and learns the time a moment after it finds one.
    eventually("a search that takes its time", async || {
        let game = bots_turn(&player, "hard").await;
        bots_move(&player, &game).await;
        let ended = player.resign(&game.id).await.unwrap();
        (moment(ended.end_time) - moment(game.create_time) >= 800).then_some(())
    })
    .await;
}

#[tokio::test]
async fn games_from_an_engine_whose_clock_is_ahead_are_listed_by_age() {
    let mut cluster = cluster_with("game-engine", "+1h").await;
    let player = cluster.guest().await;
    let older = player.practice("chess", "").await;
    cluster.replica("game-engine", 0).set_clock_error(None);
    cluster.replica("game-engine", 0).restart().await;
    let newer = player.practice("chess", "").await;
    let listed: Vec<_> = player.games().await.into_iter().map(|game| game.id).collect();
    assert_eq!(listed, [newer.id, older.id]);
}
