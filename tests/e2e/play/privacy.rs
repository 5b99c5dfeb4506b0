//! Private games.

use serde_json::{Value, json};
use turnhall_sdk::v1::*;

use crate::harness::{Deployment, Player, reason, script, until, with_fields};

/// What comes of each way to look at a game: a reason, or nothing where it is allowed.
async fn refusals(visitor: &Player, game: Value) -> Vec<Option<String>> {
    let errors = [
        visitor.call::<GetGameRequest>(game.clone()).await.err(),
        visitor.stream::<WatchGameRequest>(game.clone()).await.err(),
        visitor.stream::<WatchGameRequest>(with_fields(game.clone(), json!({"afterSequence": 0}))).await.err(),
        visitor.call::<ListChatMessagesRequest>(game.clone()).await.err(),
        visitor.stream::<WatchChatRequest>(game.clone()).await.err(),
        visitor.call::<ExportGameRequest>(game).await.err(),
    ];
    errors.into_iter().map(|error| error.map(|error| error.reason().to_owned())).collect()
}

#[tokio::test]
async fn a_non_member_can_neither_read_nor_post_in_a_private_room() {
    let deployment = Deployment::shared().await;
    let (players, passer_by) = (deployment.guests(3).await, deployment.passer_by().await);
    let [host, friend, stranger] = &players[..] else { unreachable!() };
    let room = host.open(json!({"private": true})).await.unwrap();
    let another = host.open(json!({"private": true})).await.unwrap();
    assert!(room.private && room.invite_code.len() == 16 && room.invite_code != another.invite_code);
    let with_code = |code: &str| json!({"gameId": room.id, "inviteCode": code});
    let saying = |code| with_fields(with_code(code), json!({"text": "hello"}));

    for started in [false, true] {
        if started {
            friend.call::<JoinGameRequest>(with_code(&room.invite_code)).await.unwrap();
            let outsiders = "e4, 2: e5 -> NOT_SEATED, 2: offer draw -> NOT_SEATED, 2: leave -> NOT_SEATED";
            script(&players, &room.id, outsiders).await;
        }
        for code in ["", &another.invite_code] {
            for visitor in [stranger, &passer_by] {
                assert_eq!(refusals(visitor, with_code(code)).await, vec![Some("GAME_PRIVATE".into()); 6]);
            }
            assert_eq!(reason(stranger.call::<SendChatMessageRequest>(saying(code)).await), "GAME_PRIVATE");
            assert_eq!(reason(stranger.call::<JoinGameRequest>(with_code(code)).await), "GAME_PRIVATE");
        }
    }

    for (visitor, code) in [(host, ""), (friend, ""), (stranger, &*room.invite_code), (&passer_by, &*room.invite_code)]
    {
        assert_eq!(refusals(visitor, with_code(code)).await, vec![None; 6]);
    }
    let said = stranger.call::<SendChatMessageRequest>(saying(&room.invite_code)).await.unwrap().message.unwrap();
    assert_eq!((&said.player_id, &*said.channel, said.sequence), (&stranger.id, "spectators", 1));
}

#[tokio::test]
async fn a_private_game_and_its_rematch_are_listed_only_to_their_players() {
    let deployment = Deployment::start().await;
    let players = deployment.guests(3).await;
    let [host, invited, stranger] = &players[..] else { unreachable!() };
    let room = host.open(json!({"private": true, "seats": [{"playerId": "me"}, {"playerId": invited.id}]})).await;
    let game = script(&players, &room.unwrap().id, "1: join, 0: resign, 0: offer rematch, 1: accept").await;
    assert_eq!(reason(stranger.call::<GetGameRequest>(json!({"gameId": game.rematch_game_id})).await), "GAME_PRIVATE");

    for (reader, filter, expected) in [
        (host, json!({"playerId": "me"}), 2),
        (invited, json!({"playerId": invited.id, "opponentId": host.id}), 2),
        (invited, json!({"playerId": host.id}), 2),
        (stranger, json!({}), 0),
        (stranger, json!({"playerId": host.id}), 0),
        (stranger, json!({"opponentId": host.id}), 0),
        (&deployment.passer_by().await, json!({}), 0),
    ] {
        assert_eq!(reader.call::<ListGamesRequest>(filter.clone()).await.unwrap().games.len(), expected, "{filter}");
    }
}

#[tokio::test]
async fn a_private_games_rating_changes_are_listed_only_to_its_players() {
    let deployment = Deployment::shared().await;
    let players = deployment.guests(3).await;
    let [host, friend, stranger] = &players[..] else { unreachable!() };
    let mut ids = Vec::new();
    for private in [false, true] {
        let settings =
            json!({"rated": true, "private": private, "seats": [{"playerId": "me"}, {"playerId": friend.id}]});
        ids.push(script(&players, &host.open(settings).await.unwrap().id, "1: join, e4 e5, 1: resign").await.id);
    }
    let listed = async |reader: &Player| {
        let changes = reader.call::<ListRatingChangesRequest>(json!({"playerId": host.id})).await.unwrap();
        changes.rating_changes.into_iter().map(|change| change.game_id).collect::<Vec<_>>()
    };
    until("both games to be rated", async || listed(host).await.len() == 2).await;
    assert_eq!(listed(friend).await.len(), 2);
    assert_eq!([listed(stranger).await, listed(&deployment.passer_by().await).await], [&ids[..1]; 2]);
}
