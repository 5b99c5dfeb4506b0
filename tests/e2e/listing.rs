//! ListGames.

use serde_json::json;
use turnhall_sdk::Client;
use turnhall_sdk::v1::{Game, GameState, ListGamesRequest};

use crate::harness::{Deployment, InProcess, await_moment, moment, reason, script};

/// Returns a game's id once any later game will be listed as newer, whichever engine makes it.
async fn outlived(game: Game) -> String {
    const CLOCKS_AGREE_WITHIN_MILLIS: i64 = 50;
    await_moment(moment(game.create_time) + CLOCKS_AGREE_WITHIN_MILLIS).await;
    game.id
}

/// The ids on each page.
async fn pages(client: &Client, mut request: ListGamesRequest) -> Vec<Vec<String>> {
    let mut pages = Vec::new();
    loop {
        let page = client.call(request.clone()).await.unwrap();
        pages.push(page.games.into_iter().map(|game| game.id).collect());
        if page.next_page_token.is_empty() {
            return pages;
        }
        request.page_token = page.next_page_token;
    }
}

#[tokio::test]
async fn games_are_filtered_and_paged_newest_first() {
    let deployment = Deployment::start().await;
    let (ada, bob) = (deployment.guest().await, deployment.guest().await);
    let mut ids = Vec::new();
    for (player, game_type) in [(&ada, "chess"), (&bob, "chess"), (&ada, "gomoku"), (&ada, "chess"), (&bob, "gomoku")] {
        ids.push(outlived(player.create(game_type, &["me", "easy"], "").await.unwrap()).await);
    }
    ada.resign(&ids[0]).await.unwrap();

    let table: [(&str, GameState, &str, &[usize]); 8] = [
        ("", GameState::Unspecified, "", &[4, 3, 2, 1, 0]),
        ("me", GameState::Unspecified, "", &[3, 2, 0]),
        (&bob.id, GameState::Unspecified, "", &[4, 1]),
        ("", GameState::Finished, "", &[0]),
        ("", GameState::Unspecified, "mnk-15x15-5", &[4, 2]),
        ("me", GameState::Active, "chess", &[3]),
        ("", GameState::Waiting, "", &[]),
        ("nobody", GameState::Unspecified, "", &[]),
    ];
    for (player_id, state, game_type, expected) in table {
        let (player_id, state, game_type) = (player_id.into(), state.into(), game_type.into());
        let request = ListGamesRequest { player_id, state, game_type, page_size: 2, ..Default::default() };
        let pages = pages(&ada.client, request.clone()).await;
        assert_eq!(pages.concat(), expected.iter().map(|&index| &*ids[index]).collect::<Vec<_>>(), "{request:?}");
        assert_eq!(pages.len(), expected.len().div_ceil(2).max(1), "{request:?}");
    }
}

#[tokio::test]
async fn a_new_game_does_not_shift_the_pages_being_read() {
    let deployment = Deployment::start().await;
    let player = deployment.guest().await;
    let oldest = outlived(player.practice("chess", "").await).await;
    outlived(player.practice("chess", "").await).await;
    let first_page = ListGamesRequest { page_size: 1, ..Default::default() };
    let page_token = player.client.call(first_page.clone()).await.unwrap().next_page_token;
    player.practice("chess", "").await;
    assert_eq!(pages(&player.client, ListGamesRequest { page_token, ..first_page.clone() }).await, [[oldest]]);

    let made_up = ListGamesRequest { page_token: "page 2".into(), ..first_page };
    assert_eq!(reason(player.client.call(made_up).await), "INVALID_FIELD");
}

#[tokio::test]
async fn study_boards_and_the_games_that_wait_for_the_caller_are_listed_apart() {
    let turnhall = InProcess::start(&[]).await;
    let table = turnhall.table(json!({})).await;
    let [ada, bob] = &table.players;
    let import =
        async |request| ada.call::<turnhall_sdk::v1::ImportGamesRequest>(request).await.unwrap().games.remove(0).id;
    let ids = [
        table.id.clone(),
        ada.practice("chess", "").await.id,
        import(json!({"text": "1. e4 *", "public": true})).await,
        import(json!({"text": "1. e4 *", "seats": [{"playerId": "me"}, {"playerId": bob.id}]})).await,
        ada.open(json!({})).await.unwrap().id,
    ];
    script(&table.players, &ids[3], "1: join").await;
    table.play("e4 e5").await;
    for (reader, filter, expected) in [
        (ada, json!({"playerId": "me", "study": true}), &[2, 1][..]),
        (ada, json!({"playerId": "me", "study": false}), &[4, 3, 0]),
        (ada, json!({"playerId": "me", "study": false, "states": ["GAME_STATE_WAITING", "GAME_STATE_PAUSED"]}), &[4]),
        (ada, json!({"myTurn": true, "study": false, "pageSize": 1}), &[0]),
        (bob, json!({"playerId": "me", "myTurn": true}), &[3]),
        (bob, json!({"state": "GAME_STATE_ACTIVE"}), &[1, 0]),
        (bob, json!({"playerId": ada.id}), &[4, 3, 2, 1, 0]),
    ] {
        let listed = reader.call::<ListGamesRequest>(filter.clone()).await.unwrap().games;
        let listed: Vec<_> = listed.iter().map(|game| ids.iter().position(|id| *id == game.id).unwrap()).collect();
        assert_eq!(listed, expected, "{filter}");
    }
    let summary = bob.call::<ListGamesRequest>(json!({"opponentId": bob.id, "summary": true})).await.unwrap().games;
    assert_eq!((summary[0].moves.len(), summary[0].history.len()), (2, 0));
}
