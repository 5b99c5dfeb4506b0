//! `botAfter` on a ticket.

use serde_json::json;
use turnhall_sdk::v1::*;

use crate::harness::{Deployment, InProcess, eventually, pool, reason};

#[tokio::test]
async fn a_bot_plays_an_unrated_game_when_nobody_comes() {
    let deployment = Deployment::with_flags("--bot-think-time 100ms").await;
    let player = deployment.guest().await;
    for (level, expected) in [("", "1500"), ("easy", "easy"), ("800", "800")] {
        let bot_after = Some(turnhall_sdk::Duration { seconds: 0, nanos: 200_000_000 });
        let request = JoinQueueRequest { bot_after, bot_level: level.into(), ..pool("tic-tac-toe") };
        let game = player.play_out(&player.client.quick_match(request).await.unwrap().id).await;
        assert!(!game.rated && game.seats.iter().any(|seat| seat.bot == expected), "{game:?}");
    }
    for (expected, request) in [
        ("UNKNOWN_BOT_LEVEL", json!({"gameType": "chess", "botAfter": "1s", "botLevel": "grandmaster"})),
        ("INVALID_FIELD", json!({"gameType": "chess", "botAfter": "-1s"})),
    ] {
        assert_eq!(reason(player.call::<JoinQueueRequest>(request).await), expected);
    }
}

#[tokio::test]
async fn a_person_who_comes_within_the_wait_is_played_instead_and_rated() {
    let turnhall = InProcess::start(&[]).await;
    let (early, late) = (turnhall.guest().await, turnhall.guest().await);
    let request = json!({"gameType": "chess", "rated": true, "botAfter": "20s"});
    let ticket = early.call::<JoinQueueRequest>(request).await.unwrap().ticket.unwrap();
    turnhall.pass(19_999);
    let game = late.quick_match("chess").await;
    assert!(game.rated && game.seats.iter().any(|seat| seat.player_id == early.id), "{game:?}");
    eventually("the ticket", async || (early.ticket(&ticket.id).await.game_id == game.id).then_some(())).await;
}
