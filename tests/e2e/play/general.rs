//! Options, numbers of seats, and what a general game refuses.

use serde_json::json;
use turnhall_sdk::v1::*;

use crate::harness::{Deployment, Player, reason, result, seat};

#[tokio::test]
async fn each_kind_of_bad_input_has_its_own_reason() {
    let deployment = Deployment::start().await;
    let player = deployment.guest().await;
    for (settings, expected, words) in [
        (json!({"gameType": "whispers", "options": {"rounds": 9}}), "INVALID_OPTIONS", "`options/rounds`"),
        (json!({"gameType": "whispers", "options": {"round": 1}}), "INVALID_OPTIONS", "'round'"),
        (json!({"gameType": "whispers", "options": {"leak": "x".repeat(2000)}}), "INVALID_OPTIONS", "1500 bytes"),
        (json!({"gameType": "chess", "options": {"rounds": 1}}), "INVALID_OPTIONS", "has no options"),
        (
            json!({"gameType": "whispers", "options": {"rounds": 1}, "rated": true}),
            "CANNOT_BE_RATED",
            "default options",
        ),
        (json!({"gameType": "whispers-5p"}), "INVALID_SEATS", "2 to 4 players"),
        (json!({"gameType": "hearts-3p"}), "INVALID_SEATS", "for 4 players"),
    ] {
        let cup = crate::harness::with_fields(json!({"name": "Cup", "format": "swiss"}), settings.clone());
        for error in [
            player.open(settings.clone()).await.unwrap_err(),
            player.call::<JoinQueueRequest>(settings).await.unwrap_err(),
            player.call::<CreateTournamentRequest>(cup).await.unwrap_err(),
        ] {
            assert!(error.reason() == expected && error.message().contains(words), "{error:?}");
        }
    }
    assert_eq!(reason(player.open(json!({"gameType": "hearts", "startPosition": "{}"})).await), "INVALID_POSITION");
    assert_eq!(reason(player.call::<SuggestMoveRequest>(json!({"gameType": "hearts"})).await), "INVALID_FIELD");
    let imported = player.import("[GameType \"hearts\"]\n\n1. 2C *").await.unwrap();
    assert!(imported.games.is_empty() && imported.problems[0].message.contains("set up by the server"), "{imported:?}");
}

#[tokio::test]
async fn only_tickets_with_equal_options_meet() {
    let deployment = Deployment::start().await;
    let players = deployment.guests(4).await;
    let asked = [json!({}), json!({"rounds": 3}), json!({"rounds": 2}), json!({"leak": "none", "rounds": 3.0})];
    let mut tickets = Vec::new();
    for (player, options) in players.iter().zip(asked) {
        let joined = player.call::<JoinQueueRequest>(json!({"gameType": "whispers-2p", "options": options})).await;
        tickets.push(joined.unwrap().ticket.unwrap().id);
    }
    for (first, rounds) in [(0, 2), (1, 3)] {
        let game = players[first].game(&players[first].await_match(&tickets[first]).await).await;
        assert_eq!(players[first + 2].await_match(&tickets[first + 2]).await, game.id);
        assert!(
            game.game_type == "whispers" && game.position.contains(&format!(r#""roundsLeft":{rounds}"#)),
            "{game:?}"
        );
    }
}

async fn give(player: &Player, id: &str) -> Game {
    let game = player.game(id).await;
    player.make_move(id, game.moves.len() + 1, &game.legal_moves[0]).await.unwrap()
}

#[tokio::test]
async fn every_mover_is_told_and_listed_and_only_the_order_of_scores_is_rated() {
    let deployment = Deployment::start().await;
    let players = deployment.guests(2).await;
    let id = seat(&players, json!({"gameType": "whispers", "rated": true})).await;
    let awaited =
        async |player: &Player| player.call::<ListGamesRequest>(json!({"myTurn": true})).await.unwrap().games.len();
    for player in &players {
        crate::harness::until("a call to move", async || {
            let inbox = player.call::<ListNotificationsRequest>(json!({})).await.unwrap().notifications;
            inbox.iter().any(|notification| notification.kind == "your-turn")
        })
        .await;
    }
    assert_eq!([awaited(&players[0]).await, awaited(&players[1]).await], [1, 1]);
    give(&players[0], &id).await;
    assert_eq!([awaited(&players[0]).await, awaited(&players[1]).await], [0, 1]);
    assert_eq!(reason(players[0].make_move(&id, 2, "again").await), "NOT_YOUR_TURN");
    give(&players[1], &id).await;
    give(&players[1], &id).await;
    assert_eq!(result(&give(&players[0], &id).await), (&[0.6, 0.5][..], "last-round"));
    assert_eq!([players[0].first_rating().await.rating, players[1].first_rating().await.rating], [1520, 1480]);
}

#[tokio::test]
async fn a_player_with_several_seats_names_the_one_to_look_from_and_to_move() {
    let deployment = Deployment::shared().await;
    let player = deployment.guest().await;
    let id = player.create("whispers-3p", &["me", "me", "easy"], "").await.unwrap().id;
    let look = async |seat| {
        player.call::<GetGameRequest>(json!({"gameId": id, "seat": seat, "includeLegalMoves": true})).await
    };
    let word = look(1).await.unwrap().game.unwrap().legal_moves.remove(0);
    assert_eq!(reason(look(2).await), "NOT_SEATED");
    assert_eq!(reason(player.make_move(&id, 1, &word).await), "ILLEGAL_MOVE");
    let moved = player.call::<MakeMoveRequest>(json!({"gameId": id, "moveNumber": 1, "move": word, "seat": 1})).await;
    let moved = moved.unwrap().game.unwrap();
    assert!(moved.moves.contains(&word) && moved.position.contains(&word) && moved.turn == 0, "{moved:?}");
}
