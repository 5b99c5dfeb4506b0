//! What the SDK does by itself.

use std::collections::HashSet;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::future::join_all;
use tokio::net::{TcpListener, TcpStream};
use turnhall_sdk::v1::{ListGameTypesRequest, TicketState};
use turnhall_sdk::{Client, Code};

use crate::harness::{Deployment, InProcess, Player, eventually, next_event, next_snapshot, pool, reason, soon};

#[tokio::test]
async fn concurrent_calls_share_one_refresh_and_a_stored_session_resumes() {
    let turnhall = InProcess::start(&[("access-token-ttl", "15m")]).await;
    let player = turnhall.guest().await;
    let (expired, mut changes) = (player.token(), player.client.session_changes());
    turnhall.clock.advance(Duration::from_secs(16 * 60));
    let calls = (0..20).map(async |_| {
        player.practice("chess", "").await;
        player.client.session().unwrap().refresh_token
    });
    assert_eq!(join_all(calls).await.into_iter().collect::<HashSet<_>>().len(), 1);
    assert_ne!(player.token(), expired);

    let stored = soon("the new session", changes.next()).await;
    turnhall.clock.advance(Duration::from_secs(24 * 3600));
    let client = Client::connect(turnhall.server.address()).await.unwrap().with_session(stored);
    assert_eq!(Player { client, ..player }.games().await.len(), 20);
    turnhall.server.shut_down().await;
}

#[tokio::test]
async fn a_move_in_a_followed_game_is_answered_with_the_sequence_of_its_event() {
    let deployment = Deployment::shared().await;
    let player = deployment.guest().await;
    let game = player.practice("chess", "").await;
    let mut events = player.client.watch_game(&game.id).await.unwrap();
    next_snapshot(&mut events).await;
    for (number, text) in [(1, "e4"), (2, "e5")] {
        let sequence = player.client.play_move(&game.id, number, text).await.unwrap();
        assert_eq!(sequence, next_event(&mut events).await.0);
    }
    assert_eq!(player.client.play_move(&game.id, 1, "e4").await.unwrap(), game.sequence + 2);
    assert_eq!(reason(player.client.play_move(&game.id, 1, "d4").await), "STALE_MOVE");
}

#[tokio::test]
async fn calls_and_streams_ride_out_a_crash_and_a_shutdown() {
    let mut deployment = Deployment::start().await;
    let player = deployment.guest().await;
    let game = player.practice("chess", "").await;
    let mut events = player.client.watch_game(&game.id).await.unwrap();
    next_snapshot(&mut events).await;
    let mut changes = player.client.watch_ticket(&player.join("gomoku").await.unwrap().id).await.unwrap();

    for (number, text) in [(1, "e2e4"), (2, "e7e5")] {
        if number == 1 {
            deployment.kill()
        } else {
            deployment.terminate().await
        }
        let (moved, event, ()) =
            tokio::join!(player.make_move(&game.id, number, text), next_event(&mut events), deployment.restart());
        assert_eq!(event, (moved.unwrap().sequence, text.into()));
    }

    let matched = deployment.guest().await.quick_match("gomoku").await;
    let last = soon("the ticket's last change", (&mut changes).collect::<Vec<_>>()).await.pop().unwrap();
    let ticket = last.unwrap().ticket.unwrap();
    assert_eq!((ticket.state(), ticket.game_id), (TicketState::Matched, matched.id));
}

#[tokio::test]
async fn a_write_whose_reply_is_lost_happens_once() {
    let deployment = Deployment::shared().await;
    let player = deployment.guest().await;
    let relay = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let client = Client::connect_any([relay.local_addr().unwrap(), deployment.address()]).await.unwrap();
    let relayed = Player { client: client.with_session(player.client.session()), ..player.clone() };
    // The relay passes requests on and nothing back, and hangs up once the game exists.
    let lose_the_reply = async {
        let (mut from_client, _) = relay.accept().await.unwrap();
        let mut to_server = TcpStream::connect(deployment.address()).await.unwrap();
        tokio::select! {
            _ = tokio::io::copy(&mut from_client, &mut to_server) => panic!("the client hung up"),
            game = eventually("the game", async || player.games().await.pop()) => game,
        }
    };
    let (answered, made) = tokio::join!(relayed.practice("chess", ""), lose_the_reply);
    assert_eq!(answered, made);
    assert_eq!(player.games().await, [made]);
}

#[tokio::test]
async fn a_client_moves_to_the_next_address_and_gives_up_at_its_limit() {
    let (first, second) = (InProcess::start(&[]).await, InProcess::start(&[]).await);
    let addresses = [first.server.address(), second.server.address()];
    let client = Client::connect_any(addresses).await.unwrap();
    first.server.shut_down().await;
    for client in [&client, &Client::connect_any(addresses).await.unwrap()] {
        assert_eq!(client.call(ListGameTypesRequest::default()).await.unwrap().game_types.len(), 4);
    }

    second.server.shut_down().await;
    let impatient = client.with_retry_limit(Duration::from_millis(200));
    let error = impatient.call(ListGameTypesRequest::default()).await.unwrap_err();
    assert_eq!(error.code(), Code::Unavailable);
    assert_eq!(reason(Client::connect("not an address").await), "INVALID_ADDRESS");
}

#[tokio::test]
async fn quick_match_ends_when_the_player_leaves_the_queue() {
    let deployment = Deployment::start().await;
    let player = deployment.guest().await;
    let waiting = tokio::spawn({
        let client = player.client.clone();
        async move { client.quick_match(pool("chess")).await }
    });
    eventually("the wait to end", async || {
        player.leave(&player.join("chess").await.unwrap().id).await;
        waiting.is_finished().then_some(())
    })
    .await;
    assert_eq!(reason(waiting.await.unwrap()), "TICKET_CANCELLED");
}
