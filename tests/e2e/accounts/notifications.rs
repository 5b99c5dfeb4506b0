//! Notifications: stored for someone who is away, streamed, resumed and marked as read.

use serde_json::{Value, json};

use super::site::{Site, User, fields, rows, take_turns, text};
use crate::harness::{Transport, until};

/// Notices of different steps may be stored in either order.
fn kinds(notifications: &[Value], game_id: &Value) -> Vec<String> {
    let about_game = notifications.iter().filter(|notification| notification["gameId"] == *game_id);
    let mut kinds: Vec<_> = about_game.map(|notification| text(&notification["kind"])).collect();
    kinds.sort();
    kinds
}

#[tokio::test]
async fn someone_who_was_offline_finds_each_kind_on_return_and_no_turn_of_a_fast_game() {
    let mut site = Site::start().await;
    let (ada, bob) = (site.guest().await, site.guest().await);
    let fast = json!({"gameType": "chess", "timeControl": {"initial": "3000s"}});
    let ticket = ada.ok("JoinQueue", fast.clone()).await["ticket"]["id"].take();
    bob.ok("JoinQueue", fast).await;
    let matched = bob.await_notifications(1).await[0]["gameId"].take();
    ada.ok("Resign", json!({"gameId": matched})).await;

    let slow = ada.invite_to(&bob, json!({"gameType": "chess", "timeControl": {"perMove": "86400s"}})).await;
    bob.ok("JoinGame", json!({"gameId": slow})).await;
    take_turns([&ada, &bob], &slow, "f3 e5 g4 Qh4").await;
    site.deployment.restart().await;

    let (adas, bobs) = (ada.await_notifications(6).await, bob.await_notifications(6).await);
    assert_eq!(ada.ok("GetTicket", json!({"ticketId": ticket})).await["ticket"]["gameId"], matched);
    for inbox in [&adas, &bobs] {
        assert_eq!(kinds(inbox, &matched), ["game-over", "match-found"]);
        for (index, notification) in inbox.iter().enumerate() {
            let from = match notification["kind"].as_str().unwrap() {
                "invitation" => ada.id.as_str(),
                "game-started" => bob.id.as_str(),
                _ => "",
            };
            assert_eq!(fields(notification, "sequence fromPlayerId"), json!([index + 1, from]));
            assert!(notification["createTime"].is_string());
        }
    }
    assert_eq!(kinds(&adas, &json!(slow)), ["game-over", "game-started", "your-turn", "your-turn"]);
    assert_eq!(kinds(&bobs, &json!(slow)), ["game-over", "invitation", "your-turn", "your-turn"]);
}

#[tokio::test]
async fn a_stream_sends_the_unread_and_then_the_new_or_resumes_from_a_cursor() {
    let site = Site::shared().await;
    for transport in Transport::STREAMING {
        let (ada, bob) = (site.guest().await, site.guest().await);
        tokio::join!(ada.invite(&bob), ada.invite(&bob), ada.invite(&bob));
        bob.await_notifications(3).await;
        bob.ok("MarkNotificationsRead", json!({"sequences": [2]})).await;

        let mut streams = Vec::new();
        for (request, stored) in
            [(json!({}), &[1, 3][..]), (json!({"afterSequence": 1}), &[2, 3]), (json!({"afterSequence": 3}), &[])]
        {
            let wire = site.deployment.wire(transport).with_token(bob.token.clone());
            let mut stream = wire.watch("WatchNotifications", request).await;
            for &sequence in stored {
                let message = stream.next().await.unwrap().unwrap();
                assert_eq!(fields(&message["notification"], "sequence read"), json!([sequence, sequence == 2]));
            }
            streams.push(stream);
        }
        let id = ada.invite(&bob).await;
        for stream in &mut streams {
            let message = stream.next().await.unwrap().unwrap();
            assert_eq!(fields(&message["notification"], "sequence kind gameId"), json!([4, "invitation", id]));
        }
    }
}

#[tokio::test]
async fn notifications_are_marked_as_read_singly_up_to_one_or_all_and_only_by_their_owner() {
    let site = Site::shared().await;
    let (ada, bob) = (site.guest().await, site.guest().await);
    futures_util::future::join_all((0..5).map(|_| ada.invite(&bob))).await;
    bob.await_notifications(5).await;
    ada.ok("MarkNotificationsRead", json!({})).await;
    for (request, unread) in [
        (json!({"sequences": [4, 99]}), json!([[5], [3], [2], [1]])),
        (json!({"throughSequence": 2}), json!([[5], [3]])),
        (json!({}), json!([])),
    ] {
        let count = unread.as_array().unwrap().len();
        assert_eq!(bob.ok("MarkNotificationsRead", request).await["unreadCount"], count);
        let listed = bob.pages("ListNotifications", json!({"unreadOnly": true, "pageSize": 3}), "notifications").await;
        assert_eq!(rows(&listed, "sequence"), unread);
        assert_eq!(bob.ok("ListNotifications", json!({"pageSize": 1})).await["unreadCount"], count);
    }
    assert_eq!(bob.await_notifications(5).await.len(), 5);
}

/// Waits until these are the kinds of the user's unread notifications of a game.
async fn await_unread(user: &User, game_id: &str, expected: &[&str]) {
    let unread = async || user.pages("ListNotifications", json!({"unreadOnly": true}), "notifications").await;
    until(&format!("{expected:?}"), async || kinds(&unread().await, &json!(game_id)) == expected).await;
}

#[tokio::test]
async fn a_call_to_a_game_clears_itself_once_it_is_answered() {
    let site = Site::shared().await;
    let (ada, bob) = (site.guest().await, site.guest().await);
    let id = ada.invite_to(&bob, json!({"gameType": "chess", "timeControl": {"perMove": "86400s"}})).await;
    await_unread(&bob, &id, &["invitation"]).await;
    bob.ok("JoinGame", json!({"gameId": id})).await;
    tokio::join!(await_unread(&ada, &id, &["game-started", "your-turn"]), await_unread(&bob, &id, &[]));
    take_turns([&ada, &bob], &id, "e4").await;
    tokio::join!(await_unread(&ada, &id, &[]), await_unread(&bob, &id, &["your-turn"]));
    ada.ok("Resign", json!({"gameId": id})).await;
    await_unread(&bob, &id, &["game-over"]).await;

    bob.ok("MakeOffer", json!({"gameId": id, "kind": "rematch"})).await;
    let rematch = text(&ada.ok("MakeOffer", json!({"gameId": id, "kind": "rematch"})).await["game"]["rematchGameId"]);
    tokio::join!(await_unread(&bob, &rematch, &["game-started"]), await_unread(&ada, &rematch, &["your-turn"]));
}

#[tokio::test]
async fn an_invitation_that_is_declined_withdrawn_or_expires_says_so() {
    let site = Site::with_flags("--room-ttl 5s").await;
    let (ada, bob) = (site.guest().await, site.guest().await);
    let declined = ada.invite(&bob).await;
    bob.ok("LeaveGame", json!({"gameId": declined})).await;
    let withdrawn = ada.invite(&bob).await;
    for _ in 0..2 {
        ada.ok("LeaveGame", json!({"gameId": withdrawn})).await;
    }
    let expired = ada.invite(&bob).await;
    for (user, id, kind) in [
        (&ada, &declined, "invitation-declined"),
        (&bob, &withdrawn, "invitation-withdrawn"),
        (&ada, &expired, "invitation-expired"),
        (&bob, &expired, "invitation-expired"),
    ] {
        await_unread(user, id, &["game-over", kind]).await;
    }
}

#[tokio::test]
async fn a_second_device_follows_reads_and_renames() {
    let site = Site::start().await;
    let (ada, bob) = (site.guest().await, site.guest().await);
    let device = site.deployment.wire(Transport::WebSocket).with_token(bob.token.clone());
    let mut stream = device.watch("WatchNotifications", json!({"includeChanges": true})).await;
    let mut await_update = async |pointer: &str, wanted: Value| {
        while stream.next().await.unwrap().unwrap().pointer(pointer) != Some(&wanted) {}
    };
    await_update("/player/guest", json!(true)).await;
    ada.invite(&bob).await;
    await_update("/unread/sequences", json!([1])).await;
    bob.ok("MarkNotificationsRead", json!({})).await;
    await_update("/unread/sequences", json!([])).await;
    bob.ok("UpdatePlayer", json!({"playerId": "me", "name": "Babbage"})).await;
    await_update("/player/name", json!("Babbage")).await;
}

#[tokio::test]
async fn invitations_that_are_made_and_withdrawn_in_a_flood_do_not_push_out_a_real_one() {
    let site = Site::shared().await;
    let (friend, pest, bob) = (site.guest().await, site.guest().await, site.guest().await);
    let real = friend.invite(&bob).await;
    bob.await_notifications(1).await;
    let pester = async |_| {
        let id = pest.invite(&bob).await;
        for _ in 0..2 {
            pest.ok("LeaveGame", json!({"gameId": id})).await;
        }
    };
    for _ in 0..7 {
        futures_util::future::join_all((0..10).map(pester)).await;
    }
    until("the inbox to be trimmed", async || {
        let kept = bob.pages("ListNotifications", json!({"pageSize": 100}), "notifications").await;
        kept[0]["sequence"] == 211 && kept.len() < 211
    })
    .await;
    await_unread(&bob, &real, &["invitation"]).await;
}
