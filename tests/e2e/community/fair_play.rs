use serde_json::{Value, json};

use crate::accounts::site::{OK, Site, User};
use crate::harness::{eventually, until};

async fn quick_match(one: &User, other: &User, settings: &Value) -> Value {
    let ticket = one.join_queue(settings.clone()).await;
    other.join_queue(settings.clone()).await;
    one.await_match(&ticket).await
}

#[tokio::test]
async fn the_third_abort_earns_a_wait_for_the_one_who_aborted() {
    let site = Site::with_flags("--rate-limits default").await;
    let ([dodger, victim], chess) = (site.two().await, json!({"gameType": "chess"}));
    for way_out in ["LeaveGame", "Resign", "LeaveGame"] {
        let game = quick_match(&dodger, &victim, &chess).await;
        // The first mover is always to blame, however slowly this test runs.
        if game["seats"][0]["playerId"] != dodger.id {
            victim.ok("MakeMove", json!({"gameId": game["id"], "moveNumber": 1, "move": "e4"})).await;
        }
        dodger.ok(way_out, json!({"gameId": game["id"]})).await;
    }
    let gomoku = json!({"gameType": "gomoku"});
    let refusal = eventually("a wait", async || dodger.wire.call("JoinQueue", gomoku.clone()).await.err()).await;
    assert!(refusal.reason == "QUEUE_COOLDOWN" && refusal.message.contains("again at 20"), "{refusal:?}");
    victim.join_queue(chess).await;
}

#[tokio::test]
async fn two_regulars_take_turns_at_the_first_move() {
    let site = Site::start().await;
    let ([ada, bob], mut firsts) = (site.two().await, Vec::new());
    for _ in 0..6 {
        firsts.push(quick_match(&ada, &bob, &json!({"gameType": "chess"})).await["seats"][0]["playerId"].take());
    }
    assert!(firsts.chunks(2).all(|pair| pair[0] != pair[1]), "{firsts:?}");
}

#[tokio::test]
async fn the_last_opponent_is_passed_over_while_another_waits() {
    let site = Site::start().await;
    let ([ada, bob], other) = (site.two().await, site.guest().await);
    let chess = json!({"gameType": "chess"});
    quick_match(&ada, &bob, &chess).await;
    bob.join_queue(chess.clone()).await;
    other.join_queue(json!({"gameType": "chess", "avoidPlayerIds": [bob.id]})).await;
    let game = ada.await_match(&ada.join_queue(chess).await).await;
    assert!(game["seats"].to_string().contains(&other.id), "{game}");
}

#[tokio::test]
async fn a_rated_game_under_way_bars_hints_for_its_type_alone() {
    let site = Site::shared().await;
    let [ada, bob] = site.two().await;
    let hint = async |game_type| ada.outcome("SuggestMove", json!({"gameType": game_type, "level": "easy"})).await;
    let game = ada.invite(&bob).await;
    assert_eq!(hint("chess").await, OK);
    bob.ok("JoinGame", json!({"gameId": game})).await;
    until("a refusal", async || hint("chess").await == "HINT_NOT_ALLOWED").await;
    assert_eq!(hint("tic-tac-toe").await, OK);
    bob.ok("Resign", json!({"gameId": game})).await;
    assert_eq!(hint("chess").await, OK);
}
