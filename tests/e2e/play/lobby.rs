//! The live list of public rooms.

use serde_json::{Value, json};
use turnhall_sdk::Watch;
use turnhall_sdk::v1::watch_lobby_response::Update;
use turnhall_sdk::v1::*;

use super::NO_SCORES;
use crate::harness::{Deployment, Player, reason, result, script, soon};

async fn next(lobby: &mut Watch<WatchLobbyResponse>) -> Update {
    soon("news of the lobby", lobby.message()).await.unwrap().unwrap().update.unwrap()
}

/// Expects the snapshot to be these rooms.
async fn enter(visitor: &Player, filter: Value, rooms: &[&Game]) -> Watch<WatchLobbyResponse> {
    let mut lobby = visitor.stream::<WatchLobbyRequest>(filter).await.unwrap();
    assert_eq!(next(&mut lobby).await, Update::Lobby(Lobby { rooms: rooms.iter().copied().cloned().collect() }));
    lobby
}

#[tokio::test]
async fn the_lobby_sends_a_snapshot_and_then_each_change() {
    let deployment = Deployment::start().await;
    let players = deployment.guests(3).await;
    let older = players[0].open(json!({})).await.unwrap();
    let newer = players[0].open(json!({"gameType": "gomoku"})).await.unwrap();
    let mut lobby = enter(&deployment.passer_by().await, json!({}), &[&newer, &older]).await;

    let room = players[0].open(json!({"gameType": "mnk-5x5-4-3p"})).await.unwrap();
    assert_eq!(next(&mut lobby).await, Update::Room(room.clone()));
    for step in ["1: join", "1: leave", "2: join"] {
        let changed = script(&players, &room.id, step).await;
        assert_eq!(next(&mut lobby).await, Update::Room(changed), "{step}");
    }
    script(&players, &room.id, "1: join").await;
    assert_eq!(next(&mut lobby).await, Update::RemovedGameId(room.id));

    let emptied = script(&players, &older.id, "0: leave").await;
    assert_eq!(next(&mut lobby).await, Update::Room(emptied));
    script(&players, &older.id, "0: leave").await;
    assert_eq!(next(&mut lobby).await, Update::RemovedGameId(older.id));
}

#[tokio::test]
async fn the_lobby_leaves_out_private_rooms_invitations_full_games_and_other_types() {
    let deployment = Deployment::start().await;
    let (host, visitor) = (deployment.guest().await, deployment.guest().await);
    let open_unlisted_then_listed = async || {
        for settings in [
            json!({"gameType": "gomoku", "private": true}),
            json!({"gameType": "gomoku", "seats": [{"playerId": "me"}, {"playerId": visitor.id}]}),
            json!({"gameType": "gomoku", "seats": [{"playerId": "me"}, {"bot": "easy"}]}),
            json!({"gameType": "chess"}),
        ] {
            host.open(settings).await.unwrap();
        }
        host.open(json!({"gameType": "gomoku"})).await.unwrap()
    };
    let first = open_unlisted_then_listed().await;
    let mut lobby = enter(&visitor, json!({"gameType": "mnk-15x15-5"}), &[&first]).await;
    let second = open_unlisted_then_listed().await;
    assert_eq!(next(&mut lobby).await, Update::Room(second));
    assert_eq!(reason(visitor.stream::<WatchLobbyRequest>(json!({"gameType": "go"})).await), "UNKNOWN_GAME_TYPE");
}

#[tokio::test]
async fn a_room_that_nobody_joins_expires_by_itself_and_leaves_the_lobby() {
    let deployment = Deployment::with_flags("--room-ttl 1s").await;
    let host = deployment.guest().await;
    let room = host.open(json!({})).await.unwrap();
    assert_eq!(result(&host.await_end(&room.id).await), (NO_SCORES, "expired"));
    enter(&host, json!({}), &[]).await;
}
