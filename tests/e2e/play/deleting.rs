//! Deleting imports and practice boards.

use serde_json::{Value, json};
use turnhall_sdk::Result;
use turnhall_sdk::v1::*;

use super::chat::say;
use crate::harness::{Deployment, Player, reason, script, soon, until, with_fields};

async fn import(player: &Player, result: &str, more: Value) -> String {
    let request = with_fields(json!({"text": format!("[White \"Ada\"]\n\n1. e4 e5 {result}")}), more);
    player.call::<ImportGamesRequest>(request).await.unwrap().games.remove(0).id
}

async fn delete(player: &Player, game_id: &str) -> Result<DeleteGameResponse> {
    player.call::<DeleteGameRequest>(json!({"gameId": game_id})).await
}

async fn is_gone(reader: &Player, game_id: &str) -> bool {
    let read = reader.call::<GetGameRequest>(json!({"gameId": game_id})).await;
    read.is_err_and(|error| error.reason() == "GAME_NOT_FOUND")
}

#[tokio::test]
async fn a_deleted_game_is_gone_its_streams_end_and_a_repeat_succeeds() {
    let deployment = Deployment::shared().await;
    let (owner, other) = (deployment.guest().await, deployment.guest().await);
    for id in [
        import(&owner, "1-0", json!({})).await,
        import(&owner, "*", json!({"seats": [{"playerId": "me"}, {"playerId": other.id}]})).await,
        owner.practice("chess", "").await.id,
    ] {
        let (mut events, this_game) = (owner.events(&id).await, json!({"gameId": id}));
        let mut chat = owner.stream::<WatchChatRequest>(this_game).await.unwrap();
        say(&owner, &id, "a note").await.unwrap();
        assert_eq!(reason(delete(&other, &id).await), "CANNOT_DELETE");
        for _ in 0..2 {
            delete(&owner, &id).await.unwrap();
        }
        let ends = async {
            let events = loop {
                let Err(error) = events.message().await else { continue };
                break error;
            };
            loop {
                let Err(chat) = chat.message().await else { continue };
                break [events, chat].map(|error| error.reason().to_owned());
            }
        };
        assert_eq!(soon("the streams to end", ends).await, ["GAME_NOT_FOUND"; 2]);
        assert!(is_gone(&owner, &id).await);
        assert_eq!(reason(delete(&other, &id).await), "GAME_NOT_FOUND");
    }
    assert_eq!((owner.games().await, other.games().await), (vec![], vec![]));
}

#[tokio::test]
async fn imports_go_with_their_account_but_a_game_that_another_person_sits_in_stays() {
    let deployment = Deployment::shared().await;
    let players = deployment.guests(2).await;
    let [owner, friend] = &players[..] else { unreachable!() };
    let seats = |black| json!({"public": true, "seats": [{"playerId": "me"}, black]});
    let shared = import(owner, "*", seats(json!({}))).await;
    script(&players, &shared, "1: join").await;
    let against_a_bot = owner.create("chess", &["me", "easy"], "").await.unwrap().id;
    for id in [&shared, &against_a_bot] {
        assert_eq!(reason(delete(owner, id).await), "CANNOT_DELETE");
    }
    let own = [
        import(owner, "1-0", json!({"public": true})).await,
        import(owner, "*", json!({})).await,
        import(owner, "*", seats(json!({"bot": "easy"}))).await,
        import(owner, "*", json!({"seats": [{}, {"playerId": friend.id}]})).await,
    ];
    owner.call::<DeletePlayerRequest>(json!({"playerId": "me"})).await.unwrap();
    for id in &own {
        until("an import to go", async || is_gone(friend, id).await).await;
    }
    assert_eq!(friend.await_end(&shared).await.moves.len(), 2);
}
