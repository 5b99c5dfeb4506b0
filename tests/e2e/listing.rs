//! ListGames.

use turnhall_sdk::Client;
use turnhall_sdk::v1::{GameState, ListGamesRequest};

use crate::harness::{Deployment, reason};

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
        ids.push(player.create(game_type, &["me", "easy"], "").await.unwrap().id);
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
    let oldest = player.practice("chess", "").await;
    player.practice("chess", "").await;
    let first_page = ListGamesRequest { page_size: 1, ..Default::default() };
    let page_token = player.client.call(first_page.clone()).await.unwrap().next_page_token;
    player.practice("chess", "").await;
    assert_eq!(pages(&player.client, ListGamesRequest { page_token, ..first_page.clone() }).await, [[oldest.id]]);

    let made_up = ListGamesRequest { page_token: "page 2".into(), ..first_page };
    assert_eq!(reason(player.client.call(made_up).await), "INVALID_FIELD");
}
