//! Slow games, whose players close the app.

use serde_json::{Value, json};
use turnhall_sdk::v1::*;

use super::finish;
use crate::accounts::site::{Site, rows};
use crate::harness::{InProcess, moment, until};

const DAY: i64 = 24 * 60 * 60 * 1000;

fn slow() -> Value {
    json!({"gameType": "chess", "timeControl": {"perMove": "86400s"}})
}

#[tokio::test]
async fn an_invitation_lives_as_long_as_suits_its_clock() {
    let turnhall = InProcess::start(&[]).await;
    let (ann, bob) = (turnhall.guest().await, turnhall.guest().await);
    for (per_move, lifetime) in [("60s", DAY / 24), ("600s", DAY), ("86400s", 10 * DAY), ("604800s", 14 * DAY)] {
        let seats = json!([{"playerId": "me"}, {"playerId": bob.id}]);
        let room = ann.open(json!({"seats": seats, "timeControl": {"perMove": per_move}})).await.unwrap();
        assert_eq!(moment(room.deadline) - turnhall.now(), lifetime, "{per_move}");
    }
}

#[tokio::test]
async fn a_slow_ticket_waits_unread_beside_a_live_one() {
    let turnhall = InProcess::start(&[]).await;
    let ann = turnhall.guest().await;
    let waiting = ann.call::<JoinQueueRequest>(slow()).await.unwrap().ticket.unwrap();
    let live = ann.join("gomoku").await.unwrap();
    let listed = async || ann.call::<ListTicketsRequest>(json!({})).await.unwrap().tickets;
    assert_eq!(
        Vec::from_iter(listed().await.into_iter().map(|it| (it.id, it.slow))),
        [(waiting.id.clone(), true), (live.id, false)]
    );

    turnhall.pass(9 * DAY);
    until("the live ticket to expire", async || listed().await.len() == 1).await;
    turnhall.guest().await.call::<JoinQueueRequest>(slow()).await.unwrap();
    let game = ann.game(&ann.await_match(&waiting.id).await).await;
    assert!(game.seats.iter().any(|seat| seat.player_id == ann.id));
}

#[tokio::test]
async fn a_ban_cancels_a_slow_ticket() {
    let site = Site::start().await;
    let ann = site.external("ann").await;
    ann.join_queue(slow()).await;
    site.admin.ok("BanPlayer", json!({"playerId": "ann"})).await;
    // The removal is on its way, and its repeat is what an unban withdraws.
    site.admin.ok("UnbanPlayer", json!({"playerId": "ann"})).await;
    let ann = site.external("ann").await;
    until("no ticket", async || ann.ok("ListTickets", json!({})).await["tickets"] == json!([])).await;
}

#[tokio::test]
async fn an_offer_in_a_slow_game_notifies_and_leaves_the_turn_unread() {
    let site = Site::start().await;
    let [ann, bob] = site.ann_and_bob().await;
    let live = site.start_game(json!({})).await;
    bob.ok("MakeOffer", json!({"gameId": live["id"], "kind": "draw"})).await;
    ann.await_notifications(1).await;
    let game = site.start_game(slow()).await;
    ann.await_notifications(3).await;
    bob.ok("MakeOffer", json!({"gameId": game["id"], "kind": "pause"})).await;
    let expected = json!([["game-started", false, ""], ["your-turn", false, ""], ["pause-offered", false, bob.id]]);
    assert_eq!(rows(&ann.await_notifications(4).await[1..], "kind read fromPlayerId"), expected);

    finish([&ann, &bob], &game).await;
    bob.ok("MakeOffer", json!({"gameId": game["id"], "kind": "rematch"})).await;
    let unread = async || ann.pages("ListNotifications", json!({"unreadOnly": true}), "notifications").await;
    until("a rematch's offer", async || {
        rows(&unread().await, "kind") == json!([["rematch-offered"], ["game-over"], ["game-started"]])
    })
    .await;
}
