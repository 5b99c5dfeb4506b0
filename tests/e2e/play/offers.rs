//! Draws, takebacks, pauses and rematches by agreement.

use serde_json::json;
use turnhall_sdk::v1::game_event::Kind;
use turnhall_sdk::v1::*;

use super::{DAY, DRAWN, HOUR, MINUTE};
use crate::harness::*;

#[tokio::test]
async fn an_offer_takes_effect_only_once_it_is_accepted() {
    let deployment = Deployment::shared().await;
    let players = [deployment.guest().await, deployment.guest().await];
    let (active, paused, finished) = (GameState::Active, GameState::Paused, GameState::Finished);
    for (steps, state, moves, offers) in [
        ("0: offer draw, 0: offer draw, 0: accept -> OFFER_NOT_FOUND", active, 2, 1),
        ("0: offer draw, 1: accept", finished, 2, 0),
        ("0: offer draw, 1: offer draw", finished, 2, 0),
        ("0: offer draw, Nf3, 1: accept", finished, 3, 0),
        ("0: offer draw, Nf3 Nc6, 1: accept -> OFFER_NOT_FOUND", active, 4, 0),
        ("0: offer draw, 1: decline", active, 2, 0),
        ("0: offer draw, 0: decline", active, 2, 0),
        ("1: offer takeback, 0: accept", active, 1, 0),
        ("0: offer takeback, 1: accept, 0: offer takeback -> OFFER_NOT_ALLOWED", active, 0, 0),
        ("1: offer takeback, 0: decline", active, 2, 0),
        ("1: offer takeback, Nf3", active, 3, 0),
        ("0: offer pause, Nf3", active, 3, 1),
        ("0: offer pause, 1: accept, 0: Nf3 -> GAME_PAUSED, 0: offer takeback -> GAME_PAUSED", paused, 2, 0),
        ("0: offer pause, 1: accept, 1: offer resume, 0: accept, Nf3", active, 3, 0),
        ("0: offer pause, 1: accept, 1: offer draw, 0: accept", finished, 2, 0),
        ("0: offer resume -> OFFER_NOT_ALLOWED, 0: offer rematch -> OFFER_NOT_ALLOWED", active, 2, 0),
        ("0: offer tea -> INVALID_FIELD", active, 2, 0),
    ] {
        let game = Table::seat(players.clone(), json!({})).await.script(&format!("e4 e5, {steps}")).await;
        assert_eq!((game.state(), game.moves.len(), game.offers.len()), (state, moves, offers), "{steps}");
        assert!(state != finished || result(&game) == (DRAWN, "agreement"), "{steps}");
    }
}

#[tokio::test]
async fn offers_cannot_be_used_to_pester() {
    let deployment = Deployment::shared().await;
    let table = deployment.table(json!({})).await;
    let steps = "0: offer draw, 1: decline, 0: offer draw -> TOO_MANY_OFFERS, e4 e5, \
                 0: offer draw, 0: decline, 0: offer draw -> TOO_MANY_OFFERS, d4 d5, \
                 0: offer draw, c4 c5, 0: offer draw -> TOO_MANY_OFFERS, 1: offer draw, 0: accept, \
                 0: offer rematch, 1: decline, 0: offer rematch, 1: decline, 0: offer rematch, 1: decline, \
                 0: offer rematch -> TOO_MANY_OFFERS";
    assert_eq!(result(&table.script(steps).await), (DRAWN, "agreement"));
}

#[tokio::test]
async fn an_offer_that_nobody_answers_lapses() {
    let turnhall = InProcess::start(&[]).await;
    let table = turnhall.table(json!({})).await;
    let mut events = table.players[1].events(&table.id).await;
    for steps in ["e4 e5, 0: offer draw", "1: offer takeback", "0: offer pause", "0: resign, 0: offer rematch"] {
        let offer = table.script(steps).await.offers.remove(0);
        assert_eq!(moment(offer.expire_time), turnhall.now() + 5 * MINUTE);
        turnhall.pass(5 * MINUTE - 1);
        assert_eq!(table.game().await.offers, std::slice::from_ref(&offer));
        turnhall.pass(1);
        let lapsed = await_event(&mut events, "the lapse", |event| matches!(event.kind, Some(Kind::Lapsed(_)))).await;
        assert_eq!(lapsed.offers, []);
        let answer = json!({"gameId": table.id, "offerId": offer.id, "accept": true});
        let asked = &table.players[offer.awaiting_seats[0] as usize];
        assert_eq!(reason(asked.call::<AnswerOfferRequest>(answer).await), "OFFER_NOT_FOUND");
    }
}

#[tokio::test]
async fn a_pause_stops_the_clock_and_the_seat_hold_for_a_day_at_most() {
    let turnhall = InProcess::start(&[("lag-allowance", "0s")]).await;
    let table = turnhall.table(json!({"timeControl": {"initial": "60s"}, "awayTimeout": "30s"})).await;
    for (pause, ending, whites_time) in [(HOUR, "0: offer resume, 1: accept", 50_000), (DAY, "", 40_000)] {
        turnhall.pass(10_000);
        assert_eq!(table.script("0: offer pause, 1: accept").await.clock.unwrap().running_since, None);
        turnhall.pass(pause - 1);
        assert_eq!(table.game().await.state(), GameState::Paused);
        turnhall.pass(1);
        let game = table.script(ending).await;
        assert_eq!((game.state(), moment(game.deadline)), (GameState::Active, turnhall.now() + whites_time));
    }
}

#[tokio::test]
async fn a_takeback_restores_the_clocks_and_a_resent_move_is_not_played_again() {
    let turnhall = InProcess::start(&[("lag-allowance", "0s")]).await;
    let table = turnhall.table(json!({"timeControl": {"initial": "60s", "increment": "10s"}})).await;
    let before = table.play("e4 e5").await;
    let blunder = json!({"gameId": table.id, "moveNumber": 3, "move": "Ba6", "requestId": "once"});
    turnhall.pass(3000);
    table.players[0].call::<MakeMoveRequest>(blunder.clone()).await.unwrap();
    let after = table.script("0: offer takeback, 1: accept").await;
    assert_eq!((&after.position, remaining(&after.clock)), (&before.position, remaining(&before.clock)));
    assert_eq!(table.players[0].call::<MakeMoveRequest>(blunder).await.unwrap().game.unwrap(), after);
}

#[tokio::test]
async fn both_players_ask_for_a_rematch_at_once_and_get_one_game_with_sides_swapped() {
    let deployment = Deployment::shared().await;
    let mut table = deployment.table(json!({"rated": true, "timeControl": {"initial": "3600s"}})).await;
    for games in 2..12 {
        let ended = table.script("e4 e5, 0: resign").await;
        let [white, black] = table.players;
        tokio::join!(white.script(&ended.id, "0: offer rematch"), black.script(&ended.id, "0: offer rematch"));
        let id = white.script(&ended.id, "0: offer rematch").await.rematch_game_id;
        table = Table { id, players: [black, white] };
        let rematch = table.game().await;
        assert!(rematch.seats.iter().zip(&table.players).all(|(seat, player)| seat.player_id == player.id));
        assert_eq!(
            (rematch.state(), rematch.rated, rematch.time_control),
            (GameState::Active, true, ended.time_control)
        );
        assert_eq!(table.players[0].games().await.len(), games);
    }
}

#[tokio::test]
async fn among_three_players_everyone_must_agree() {
    let deployment = Deployment::shared().await;
    let players = deployment.guests(3).await;
    let id = seat(&players, json!({"gameType": "mnk-5x5-4-3p"})).await;
    let game = script(&players, &id, "a1 b1 c1, 0: offer takeback, 1: accept").await;
    assert_eq!((game.moves.len(), &game.offers[0].awaiting_seats), (3, &vec![2]));
    let game = script(&players, &id, "2: decline, 1: offer takeback, 2: accept, 0: accept").await;
    assert_eq!((game.moves, game.offers), (vec!["a1".to_owned()], vec![]));
}

#[tokio::test]
async fn a_bot_agrees_to_anything_but_an_early_draw() {
    let deployment = Deployment::shared().await;
    let player = deployment.guest().await;
    let id = player.create("chess", &["me", "easy"], "").await.unwrap().id;
    player.script(&id, "0: offer pause, 0: e4 -> GAME_PAUSED, 0: offer resume, 0: offer draw, e4").await;
    let game = player.await_game(&id, "the bot's move", |game| game.moves.len() == 2).await;
    assert_eq!((game.result, game.offers), (None, vec![]));
    assert_eq!(player.script(&id, "0: offer takeback").await.moves.len(), 0);
    player.script(&id, "d4").await;
    player.await_game(&id, "the bot's next move", |game| game.moves.len() == 2).await;
    let game = player.script(&id, "0: resign, 0: offer rematch").await;
    player.await_game(&game.rematch_game_id, "the bot to open the rematch", |game| game.moves.len() == 1).await;
}
