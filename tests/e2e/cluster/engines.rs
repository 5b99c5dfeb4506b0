//! Any engine can serve any game.

use std::time::Duration;

use super::{expect_moves, watch};
use crate::harness::long_game::{GAME_TYPE, LAST_MOVE, moves};
use crate::harness::{Deployment, Player, Table, result};

#[tokio::test]
async fn players_on_different_gateways_and_engines_finish_while_either_engine_is_killed() {
    let mut cluster = Deployment::plan(2, "");
    cluster.split_engines();
    cluster.restart_logging().await;
    for victim in 0..2 {
        let table = Table::matched(&cluster, GAME_TYPE).await;
        let mut streams = Vec::new();
        for player in &table.players {
            streams.push(watch(&player.client, &table.id).await);
        }
        let taken = || cluster.replicas("game-engine").map(|engine| engine.calls("MakeMove")).collect::<Vec<_>>();
        let before = taken();
        table.play(&moves(1..=4)).await;
        assert_eq!(taken(), [before[0] + 2, before[1] + 2], "each player has an engine of their own");

        let (rest, killing) = (moves(5..=LAST_MOVE), async {
            expect_moves(&mut streams[victim], 1..=5).await;
            cluster.replica("game-engine", victim).kill();
        });
        let (game, ()) = tokio::join!(table.play(&rest), killing);
        assert_eq!((game.moves.join(" "), result(&game)), (moves(1..=LAST_MOVE), (&[1.0, 0.0][..], "line")));
        expect_moves(&mut streams[victim], 6..=LAST_MOVE).await;
        expect_moves(&mut streams[1 - victim], 1..=LAST_MOVE).await;
        let events = cluster.sql(&format!("SELECT count(*) FROM game_events WHERE game_id = '{}'", table.id));
        assert_eq!(events, (1 + LAST_MOVE).to_string());
        for (player, expected) in table.players.iter().zip([1520, 1480]) {
            let rating = player.first_rating().await;
            assert_eq!((rating.rating, rating.games), (expected, 1));
        }
        cluster.replica("game-engine", victim).restart().await;
    }
}

#[tokio::test]
async fn a_games_calls_prefer_one_engine_and_the_gateway_turns_to_the_other_when_it_dies() {
    let mut cluster = Deployment::plan(2, "");
    cluster.restart_logging().await;
    cluster.replica("gateway", 0).await_log("game-engine: 2 of 2 replicas are ready").await;
    let player = cluster.guest().await;
    let game = player.play(player.practice(GAME_TYPE, "").await, &moves(1..=6)).await;
    let taken: Vec<_> = cluster.replicas("game-engine").map(|engine| engine.calls("MakeMove")).collect();
    let preferred = taken.iter().position(|&calls| calls == 6).unwrap_or_else(|| panic!("spread as {taken:?}"));

    cluster.replica("game-engine", preferred).kill();
    let impatient = Player { client: player.client.with_retry_limit(Duration::ZERO), ..player };
    assert_eq!(impatient.game(&game.id).await.moves, game.moves);
    assert_eq!(result(&impatient.play(game, &moves(7..=LAST_MOVE)).await).1, "line");
}
