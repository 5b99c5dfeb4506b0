//! Scaling, rolling restarts and shutdown.

use std::time::{Duration, Instant};

use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use turnhall_sdk::v1::{ListGameTypesRequest, ListTournamentsRequest, SuggestMoveRequest};

use super::{assert_within, expect_moves, watch};
use crate::harness::long_game::{GAME_TYPE, LAST_MOVE, moves};
use crate::harness::{Deployment, OUT_OF_BOOK, Player, Socket, until};

/// A call that each service answers.
const CALLS: [(&str, &str); 5] = [
    ("accounts", "GetPlayer"),
    ("matchmaking", "GetTicket"),
    ("game-engine", "ListGameTypes"),
    ("ai-worker", "SuggestMove"),
    ("tournament", "ListTournaments"),
];

#[tokio::test]
async fn services_grow_to_three_replicas_and_restart_in_turn_with_no_call_refused() {
    scale_and_restart().await;
}

#[tokio::test]
#[ignore = "slow"]
async fn a_new_or_restarted_replica_gets_calls_within_ten_seconds() {
    assert_within(10, "the longest wait for calls", scale_and_restart().await);
}

/// Returns the longest time from the start of some replicas until every replica had been called.
async fn scale_and_restart() -> Duration {
    let mut cluster = Deployment::plan(3, "");
    cluster.processes.drain(1..3);
    cluster.log_calls();
    cluster.replica("gateway", 0).spawn();
    start_replicas(&mut cluster, 0).await;
    cluster.replica("gateway", 0).await_ready().await;
    let player = cluster.guest().await;
    let ticket = player.join("chess").await.unwrap();

    let player = Player { client: player.client.with_retry_limit(Duration::ZERO), ..player };
    let hint = SuggestMoveRequest { game_type: "tic-tac-toe".into(), level: "easy".into(), ..Default::default() };
    let traffic = async {
        loop {
            player.ratings().await;
            player.ticket(&ticket.id).await;
            player.client.call(ListGameTypesRequest::default()).await.unwrap();
            player.client.call(ListTournamentsRequest::default()).await.unwrap();
            player.client.call(hint.clone()).await.unwrap();
        }
    };
    let operating = async {
        let start = Instant::now();
        start_replicas(&mut cluster, 1).await;
        start_replicas(&mut cluster, 2).await;
        await_calls_everywhere(&cluster).await;
        let mut longest = start.elapsed();
        for index in 0..3 {
            for (role, _) in CALLS {
                cluster.replica(role, index).terminate().await;
            }
            let start = Instant::now();
            start_replicas(&mut cluster, index).await;
            await_calls_everywhere(&cluster).await;
            longest = longest.max(start.elapsed());
        }
        longest
    };
    tokio::select! {
        _ = traffic => unreachable!(),
        longest = operating => longest,
    }
}

/// Starts one replica of each service.
async fn start_replicas(cluster: &mut Deployment, index: usize) {
    CALLS.iter().for_each(|(role, _)| cluster.replica(role, index).spawn());
    for (role, _) in CALLS {
        cluster.replica(role, index).await_ready().await;
    }
}

async fn await_calls_everywhere(cluster: &Deployment) {
    let replicas = CALLS.iter().flat_map(|(role, name)| cluster.replicas(role).map(move |replica| (replica, name)));
    let counts: Vec<_> = replicas.map(|(replica, name)| (replica, name, replica.calls(name))).collect();
    for (replica, name, before) in counts {
        until(&format!("{name} to reach {}", replica.address()), async || replica.calls(name) > before).await;
    }
}

#[tokio::test]
async fn at_sigterm_idle_connections_hold_nothing_up_and_a_spectator_resumes_elsewhere_with_no_gap() {
    terminate_under_a_spectator().await;
}

#[tokio::test]
#[ignore = "slow"]
async fn at_sigterm_a_process_with_a_spectator_exits_within_the_grace_period() {
    assert_within(10, "the slowest exit", terminate_under_a_spectator().await);
}

/// Returns how long the slowest exit took.
async fn terminate_under_a_spectator() -> Duration {
    let mut cluster = Deployment::plan(2, "--shutdown-grace 10s");
    cluster.split_engines();
    cluster.restart().await;
    let player = Player::sign_in(cluster.client_of(1).await).await;
    let mut slowest = Duration::ZERO;
    for role in ["gateway", "game-engine"] {
        let game = player.practice(GAME_TYPE, "").await;
        let spectator = turnhall_sdk::Client::connect_any(cluster.addresses()).await.unwrap();
        let mut stream = watch(&spectator, &game.id).await;
        let _idle = (
            TcpStream::connect(cluster.replica(role, 0).address()).await.unwrap(),
            Socket::connect(cluster.address()).await,
            cluster.client_of(0).await,
        );

        let all_moves = moves(1..=LAST_MOVE);
        let stopping = async {
            expect_moves(&mut stream, 1..=3).await;
            let start = Instant::now();
            cluster.replica(role, 0).terminate().await;
            slowest = slowest.max(start.elapsed());
            expect_moves(&mut stream, 4..=LAST_MOVE).await;
        };
        tokio::join!(player.play(game, &all_moves), stopping);
        assert!(!cluster.replica(role, 0).log().contains("outlasted the grace period"));
        cluster.replica(role, 0).restart().await;
    }
    slowest
}

#[tokio::test]
async fn at_sigterm_a_call_in_flight_is_answered() {
    let mut cluster = Deployment::plan(1, "--shutdown-grace 1m");
    cluster.restart_logging().await;
    let time_limit = Some(turnhall_sdk::Duration { seconds: 2, nanos: 0 });
    let hint = SuggestMoveRequest {
        game_type: "chess".into(),
        start_position: OUT_OF_BOOK.into(),
        time_limit,
        ..Default::default()
    };
    let client = cluster.client().await.with_retry_limit(Duration::ZERO);
    let stopping = async {
        cluster.replica("ai-worker", 0).await_log("SuggestMove").await;
        cluster.terminate().await;
    };
    assert!(!tokio::join!(client.call(hint), stopping).0.unwrap().r#move.is_empty());
}

#[tokio::test]
async fn at_sigterm_neither_a_stuck_client_nor_frozen_stores_prevent_the_exit() {
    terminate_while_stuck().await;
}

#[tokio::test]
#[ignore = "slow"]
async fn at_sigterm_a_stuck_process_exits_within_three_seconds_of_the_grace_period() {
    assert_within(2 + 3, "the exit with a grace period of 2 s", terminate_while_stuck().await);
}

async fn terminate_while_stuck() -> Duration {
    let mut cluster = Deployment::plan(1, "--shutdown-grace 2s");
    let database = turnhall_testkit::Proxy::to(cluster.postgres().address()).await;
    let url = cluster.postgres().url_through(database.address());
    cluster.set("database-url", &url);
    cluster.restart().await;
    let mut stuck = TcpStream::connect(cluster.address()).await.unwrap();
    let unfinished = "POST /v1/guests HTTP/1.1\r\nhost: turnhall\r\nexpect: 100-continue\r\ncontent-length: 2\r\n\r\n";
    stuck.write_all(unfinished.as_bytes()).await.unwrap();
    // The go-ahead shows that the gateway is waiting for the body.
    stuck.peek(&mut [0]).await.unwrap();
    database.go_silent();
    cluster.redis().pause();

    let start = Instant::now();
    cluster.terminate().await;
    assert!(cluster.replica("gateway", 0).log().contains("outlasted the grace period"));
    start.elapsed()
}
