//! Tickets and pairing.

use std::collections::HashMap;
use std::time::Duration;

use futures_util::future::join_all;
use turnhall_sdk::v1::*;

use crate::harness::{Deployment, InProcess, Player, eventually, pool, reason, soon};

#[tokio::test]
async fn of_two_hundred_tickets_none_is_dropped_or_paired_twice() {
    let deployment = Deployment::start().await;
    let players = deployment.guests(200).await;
    let games = join_all(players.iter().map(|player| player.quick_match("gomoku"))).await;
    let mut arrivals = HashMap::new();
    for (player, game) in players.iter().zip(&games) {
        assert_eq!(game.seats.iter().filter(|seat| seat.player_id == player.id).count(), 1);
        assert_eq!(player.games().await.len(), 1);
        *arrivals.entry(&game.id).or_insert(0) += 1;
    }
    assert_eq!(arrivals.into_values().collect::<Vec<_>>(), [2; 100]);
}

#[tokio::test]
async fn one_player_on_two_devices_has_one_ticket() {
    let deployment = Deployment::start().await;
    let phone = deployment.guest().await;
    let laptop = Player { client: deployment.client().await.with_session(phone.client.session()), ..phone.clone() };
    let tickets = join_all([&phone, &laptop, &phone, &laptop].map(|device| device.join("chess"))).await;
    let tickets: Vec<_> = tickets.into_iter().map(Result::unwrap).collect();
    assert!(tickets.iter().all(|ticket| ticket.id == tickets[0].id && ticket.state() == TicketState::Waiting));
    assert_eq!(reason(laptop.join("gomoku").await), "ALREADY_QUEUED");

    let opponent = deployment.guest().await;
    let foreign = GetTicketRequest { ticket_id: tickets[0].id.clone() };
    assert_eq!(reason(opponent.client.call(foreign).await), "TICKET_NOT_FOUND");
    let game = opponent.quick_match("chess").await;
    assert_eq!(laptop.ticket(&tickets[0].id).await.game_id, game.id);
    assert_eq!(phone.games().await, [game]);
}

#[tokio::test]
async fn only_tickets_that_ask_for_the_same_game_meet() {
    let deployment = Deployment::start().await;
    let initial = Some(turnhall_sdk::Duration { seconds: 300, nanos: 0 });
    let blitz = JoinQueueRequest { time_control: Some(TimeControl { initial, ..Default::default() }), ..pool("chess") };
    let pools = [pool("chess"), pool("gomoku"), JoinQueueRequest { rated: false, ..pool("chess") }, blitz];
    let mut waiting = Vec::new();
    for pool in pools {
        let player = deployment.guest().await;
        player.client.call(pool.clone()).await.unwrap();
        waiting.push((player, pool));
    }
    for (player, pool) in waiting.into_iter().rev() {
        let game = soon("a match", deployment.guest().await.client.quick_match(pool.clone())).await.unwrap();
        assert!(game.seats.iter().any(|seat| seat.player_id == player.id), "{pool:?}");
        assert_eq!((game.rated, game.time_control.is_some()), (pool.rated, pool.time_control.is_some()));
    }
}

#[tokio::test]
async fn leaving_as_the_match_is_made_gives_a_game_to_both_or_to_neither() {
    let deployment = Deployment::start().await;
    // Twenty pools of two players each race fifty times.
    let races = (3..23).map(async |width| {
        let (leaver, joiner) = (deployment.guest().await, deployment.guest().await);
        let game_type = format!("mnk-{width}x4-3");
        let mut made = Vec::new();
        for round in 0..50 {
            let ticket = leaver.join(&game_type).await.unwrap();
            let leaving = async {
                // Reads move the instant of leaving across that of pairing.
                for _ in 0..round % 10 {
                    leaver.ticket(&ticket.id).await;
                }
                leaver.leave(&ticket.id).await
            };
            let (left, other) = tokio::join!(leaving, joiner.join(&game_type));
            let other = joiner.leave(&other.unwrap().id).await;
            assert_eq!((left.state(), &left.game_id), (other.state(), &other.game_id));
            match left.state() {
                TicketState::Matched => made.push(leaver.game(&left.game_id).await.id),
                state => assert_eq!((state, &*left.game_id), (TicketState::Cancelled, "")),
            }
        }
        made.reverse();
        assert_eq!(leaver.games().await.into_iter().map(|game| game.id).collect::<Vec<_>>(), made);
        made.len()
    });
    let matched: usize = join_all(races).await.into_iter().sum();
    println!("the match came first in {matched} of 1,000 races");
}

#[tokio::test]
async fn the_ticket_of_a_client_that_died_expires_and_meets_nobody() {
    let deployment = Deployment::with_flags("--ticket-ttl 2s").await;
    let (watching, dead) = (deployment.guest().await, deployment.guest().await);
    let watched = watching.join("nim").await.unwrap();
    let _stream = watching.client.watch_ticket(&watched.id).await.unwrap();
    let ticket = dead.join("chess").await.unwrap();
    // Reading the ticket would keep it alive, but another pool is closed to its owner only while it waits.
    eventually("the ticket to expire", async || dead.join("gomoku").await.ok()).await;
    assert_eq!(dead.ticket(&ticket.id).await.state(), TicketState::Expired);
    assert_eq!(watching.ticket(&watched.id).await.state(), TicketState::Waiting, "watching keeps a ticket alive");

    let later = deployment.guests(2).await;
    let (game, same) = tokio::join!(later[0].quick_match("chess"), later[1].quick_match("chess"));
    assert_eq!(game.id, same.id);
    assert_eq!(dead.games().await, []);
}

#[tokio::test]
async fn reading_a_ticket_keeps_it_alive_and_silence_does_not() {
    let turnhall = InProcess::start(&[("ticket-ttl", "30s")]).await;
    let player = turnhall.guest().await;
    let ticket = player.join("chess").await.unwrap();
    for (silence, state) in [(29, TicketState::Waiting), (29, TicketState::Waiting), (31, TicketState::Expired)] {
        turnhall.clock.advance(Duration::from_secs(silence));
        assert_eq!(player.ticket(&ticket.id).await.state(), state);
    }
    turnhall.server.shut_down().await;
}
