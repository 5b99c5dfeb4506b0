//! A player's past games.

use serde_json::json;
use turnhall_sdk::v1::*;

use crate::harness::{Deployment, Table, moment, with_fields};

#[tokio::test]
async fn history_is_filtered_and_paged_and_each_game_has_its_moves_and_their_times() {
    let deployment = Deployment::start().await;
    let (ada, bob, cy) = (deployment.guest().await, deployment.guest().await, deployment.guest().await);
    let mut games = Vec::new();
    for (players, settings, steps) in [
        ([&ada, &bob], json!({"rated": true, "timeControl": {"initial": "3600s"}}), "e4 e5 Nf3, 1: resign"),
        ([&cy, &ada], json!({"rated": true, "gameType": "gomoku"}), "h8 i9, 0: resign"),
        ([&bob, &ada], json!({}), "d4, 0: offer pause, 1: accept"),
        ([&bob, &cy], json!({}), "c4"),
    ] {
        let table = Table::seat(players.map(Clone::clone), settings).await;
        table.script(steps).await;
        let game = Game { legal_moves: Vec::new(), ..table.game().await };
        assert_eq!(game.history.iter().map(|made| made.r#move.clone()).collect::<Vec<_>>(), game.moves);
        assert!(
            [game.create_time].into_iter().chain(game.history.iter().map(|made| made.time)).map(moment).is_sorted()
        );
        assert!(game.history.iter().all(|made| made.clock.is_some() == game.time_control.is_some()));
        games.push(game);
    }

    for (filter, expected) in [
        (json!({}), &[2, 1, 0][..]),
        (json!({"opponentId": bob.id}), &[2, 0]),
        (json!({"opponentId": "me"}), &[1]),
        (json!({"opponentId": "nobody"}), &[]),
        (json!({"rated": true}), &[1, 0]),
        (json!({"rated": false}), &[2]),
        (json!({"state": "GAME_STATE_PAUSED"}), &[2]),
        (json!({"state": "GAME_STATE_FINISHED", "gameType": "chess", "opponentId": bob.id}), &[0]),
    ] {
        let mut request = with_fields(json!({"playerId": ada.id, "pageSize": 1}), filter.clone());
        let mut listed = Vec::new();
        while request["pageToken"] != "" {
            let page = cy.call::<ListGamesRequest>(request.clone()).await.unwrap();
            listed.extend(page.games);
            request["pageToken"] = page.next_page_token.into();
        }
        assert_eq!(listed, expected.iter().map(|&index| games[index].clone()).collect::<Vec<_>>(), "{filter}");
    }
}
