//! Hearts, through the Rust SDK.

use futures_util::future::join_all;
use serde_json::json;
use turnhall_sdk::v1::*;

use crate::harness::{Deployment, Player, reason, script, soon};

/// Follows a game to its end, and plays the first legal card whenever it can.
async fn play(player: &Player, id: &str) -> Game {
    let request = WatchGameRequest { game_id: id.into(), include_legal_moves: true, ..Default::default() };
    let (mut games, mut awaited) = (player.client.follow_game(request).await.unwrap(), 0);
    loop {
        let game = soon("an event", games.message()).await.unwrap().unwrap();
        if game.result.is_some() {
            return game;
        }
        if let Some(card) = game.legal_moves.first().filter(|_| game.sequence >= awaited) {
            awaited = player.client.play_move(id, game.moves.len() as i32 + 1, card).await.unwrap();
        }
    }
}

#[tokio::test]
async fn four_strangers_meet_and_a_bot_plays_on_for_the_one_who_leaves() {
    let deployment = Deployment::with_flags("--bot-think-time 100ms").await;
    let mut players = deployment.guests(4).await;
    let game = join_all(players.iter().map(|player| player.quick_match("hearts"))).await.remove(0);
    players.sort_by_key(|player| game.seats.iter().position(|seat| seat.player_id == player.id));
    let abort = players[1].call::<LeaveGameRequest>(json!({"gameId": game.id, "abortOnly": true})).await;
    assert_eq!((reason(abort), &game.movers[..]), ("CANNOT_ABORT".to_owned(), &[0, 1, 2, 3][..]));
    script(&players, &game.id, "1: leave").await;

    for (player, followed) in players.iter().zip(join_all(players.iter().map(|it| play(it, &game.id))).await) {
        let read = player.game(&game.id).await;
        assert_eq!(
            (&followed.history, &followed.position, &followed.result),
            (&read.history, &read.position, &read.result)
        );
        assert_eq!((followed.moves.iter().filter(|text| *text == "?").count(), &*followed.seats[1].bot), (9, "medium"));
    }
    let GameResult { scores, points, .. } = players[0].game(&game.id).await.result.unwrap();
    assert!(
        [26.0, 78.0].contains(&points.iter().sum()) && scores.iter().filter(|&&it| it < 0.5).eq([&0.0]),
        "{scores:?}"
    );
    assert_eq!(players[1].first_rating().await.rating, 1480);
}

#[tokio::test]
async fn a_retry_or_a_restart_never_changes_a_deal_and_a_rematch_deals_afresh() {
    let mut deployment = Deployment::with_flags("--bot-think-time 100ms").await;
    let player = deployment.guest().await;
    let seats = json!([{"playerId": "me"}, {"bot": "easy"}, {"bot": "novice"}, {"bot": "medium"}]);
    let request = json!({"gameType": "hearts", "seats": seats, "requestId": "deal", "includeLegalMoves": true});
    let tries = join_all([(); 4].map(|()| player.open(request.clone()))).await;
    let Game { id, legal_moves: hand, .. } = tries[0].clone().unwrap();
    assert!(hand.len() == 13 && tries.into_iter().all(|game| game.unwrap().legal_moves == hand));

    deployment.restart().await;
    assert_eq!([player.game(&id).await.legal_moves, player.open(request).await.unwrap().legal_moves], [&hand[..]; 2]);
    player.script(&id, "0: undo -> UNDO_NOT_ALLOWED").await;
    play(&player, &id).await;
    let rematch = player.script(&id, "0: offer rematch").await.rematch_game_id;
    assert_ne!(player.game(&rematch).await.legal_moves, hand);
}
