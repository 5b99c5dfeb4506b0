//! PostgreSQL holds the truth: waiting for it, sharing it, and losing it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use serde_json::json;
use tempfile::TempDir;
use turnhall_testkit::{Certificates, Postgres, Redis, RedisOptions};

use super::{assert_within, expect_moves, watch};
use crate::harness::cluster::{ROLES, SIGNING_KEY};
use crate::harness::long_game::{GAME_TYPE, LAST_MOVE, move_text, moves};
use crate::harness::{Deployment, Transport, http, result, until};

#[tokio::test]
async fn with_postgresql_down_writes_are_unavailable_and_nothing_is_acknowledged() {
    write_through_an_outage().await;
}

#[tokio::test]
#[ignore = "slow"]
async fn with_postgresql_down_writes_are_refused_within_five_seconds() {
    assert_within(5, "the slowest refusal", write_through_an_outage().await);
}

/// Returns how long the slowest refusal took.
async fn write_through_an_outage() -> Duration {
    let mut cluster = Deployment::cluster("").await;
    let player = cluster.guest().await;
    let game = player.play(player.practice(GAME_TYPE, "").await, &moves(1..=4)).await;
    let (mut stream, listed) = (watch(&player.client, &game.id).await, player.games().await);
    let writes = [
        ("MakeMove", json!({"gameId": game.id, "moveNumber": 5, "move": "j3"})),
        ("MakeMove", json!({"gameId": game.id, "moveNumber": 4, "move": move_text(4)})),
        ("Resign", json!({"gameId": game.id})),
        ("CreateGame", json!({"gameType": "chess", "seats": [{"playerId": "me"}, {"playerId": "me"}]})),
        ("JoinQueue", json!({"gameType": "chess"})),
        ("CreateGuest", json!({})),
    ];

    cluster.postgres().crash();
    let start = Instant::now();
    let attempts = Transport::ALL.iter().flat_map(|transport| writes.iter().map(move |write| (transport, write)));
    join_all(attempts.map(async |(&transport, (name, request))| {
        let refusal = cluster.wire(transport).with_token(player.token()).call(name, request.clone()).await.unwrap_err();
        assert_eq!(refusal.reason, "UNAVAILABLE", "{name} over {transport:?}");
    }))
    .await;
    let taken = start.elapsed();
    for role in ["accounts", "matchmaking", "game-engine"] {
        cluster.replica(role, 0).await_obstacle("waiting for PostgreSQL").await;
    }

    cluster.postgres().resume();
    cluster.await_ready().await;
    assert_eq!((listed[0].sequence, player.games().await), (game.sequence, listed));
    assert_eq!(cluster.sql("SELECT count(*) FROM players UNION ALL SELECT count(*) FROM tickets"), "1\n0");
    assert_eq!(result(&player.play(game, &moves(5..=LAST_MOVE)).await).1, "line");
    expect_moves(&mut stream, 5..=LAST_MOVE).await;
    cluster.assert_it_works().await;
    taken
}

#[tokio::test]
async fn a_service_waits_for_its_stores_and_says_for_which() {
    let mut cluster = Deployment::plan(1, "");
    cluster.postgres().crash();
    cluster.redis().stop();
    cluster.spawn();
    for (role, obstacle) in [
        ("gateway", "waiting for a game-engine"),
        ("accounts", "waiting for PostgreSQL"),
        ("matchmaking", "waiting for PostgreSQL"),
        ("matchmaking", "waiting for Redis"),
        ("game-engine", "waiting for PostgreSQL"),
        ("game-engine", "waiting for Redis"),
        ("ai-worker", "waiting for Redis"),
    ] {
        let process = cluster.replica(role, 0);
        process.await_obstacle(obstacle).await;
        process.await_log(obstacle).await;
        assert_eq!(http().get(format!("{}/healthz", process.url())).send().await.unwrap().status(), 200);
    }
    assert_eq!(cluster.wire(Transport::Grpc).call("CreateGuest", json!({})).await.unwrap_err().reason, "UNAVAILABLE");
    cluster.replica("accounts", 0).terminate().await;

    cluster.postgres().resume();
    cluster.replica("accounts", 0).restart().await;
    cluster.replica("ai-worker", 0).await_obstacle("waiting for Redis").await;
    cluster.redis().resume();
    cluster.await_ready().await;
    cluster.assert_it_works().await;
}

#[tokio::test]
async fn ten_replicas_and_more_migrate_one_database_at_once() {
    let mut cluster = Deployment::plan(2, "");
    let (database_url, redis_url) = (cluster.postgres().url(), cluster.redis().url());
    cluster.set("roles", &ROLES.join(","));
    cluster.set("token-signing-key", SIGNING_KEY);
    cluster.set("database-url", &database_url);
    cluster.set("redis-url", &redis_url);
    assert!(cluster.processes.len() >= 10);
    // They are all waiting when the database comes.
    cluster.postgres().crash();
    cluster.spawn();
    for process in &mut cluster.processes {
        process.await_obstacle("waiting for PostgreSQL").await;
    }
    cluster.postgres().resume();
    cluster.await_ready().await;
    let log = cluster.postgres().log();
    assert!(!log.contains("ERROR"), "{log}");
    cluster.assert_it_works().await;
}

#[tokio::test]
async fn tls_reaches_both_stores_through_their_urls_and_checks_their_certificates() {
    let folder = TempDir::new().unwrap();
    let certificates = Arc::new(Certificates::create(folder.path()));
    let redis = Redis::start_with(RedisOptions { password: Some("a-password"), tls: Some(certificates.clone()) });
    let mut cluster = Deployment::plan_on(Postgres::start_with_tls(), redis, 1, "");

    // Nothing here trusts either authority yet.
    let unknown_authority = cluster.postgres().url().split("&sslrootcert").next().unwrap().to_owned();
    cluster.set("database-url", &unknown_authority);
    cluster.spawn();
    cluster.replica("accounts", 0).await_obstacle("certificate").await;
    cluster.replica("ai-worker", 0).await_obstacle("certificate").await;

    cluster.connect_processes();
    for process in &mut cluster.processes {
        process.set_variable("SSL_CERT_FILE", certificates.authority.display());
    }
    cluster.restart().await;
    cluster.assert_it_works().await;
}

#[tokio::test]
async fn calls_with_tiny_deadlines_on_one_connection_leave_no_transaction_open() {
    let mut cluster = Deployment::plan(1, "--database-connections 1");
    cluster.restart().await;
    let (player, client) = (cluster.guest().await, http());
    let game = player.practice("chess", "").await;
    let writes = [
        ("guests".to_owned(), json!({})),
        ("tickets".to_owned(), json!({"gameType": "chess"})),
        ("games".to_owned(), json!({"gameType": "chess", "seats": [{"playerId": "me"}, {"playerId": "me"}]})),
        (format!("games/{}/moves", game.id), json!({"moveNumber": 1, "move": "e4"})),
    ];
    // A deadline grows after each miss and shrinks after each success, so on any machine it falls inside the work.
    join_all(writes.iter().map(async |(path, body)| {
        let (mut microseconds, mut missed) = (1000, 0);
        while missed < 100 {
            let request = client.post(format!("http://{}/v1/{path}", cluster.address())).bearer_auth(player.token());
            let request = request.header("grpc-timeout", format!("{microseconds}u")).json(body);
            match request.send().await.unwrap().status().as_u16() {
                200 => microseconds = microseconds / 2 + 1,
                504 => (microseconds, missed) = (microseconds + microseconds / 8 + 1, missed + 1),
                status => panic!("{path} was answered with {status}"),
            }
        }
    }))
    .await;

    let open = "SELECT count(*) FROM pg_stat_activity WHERE state LIKE 'idle in transaction%'";
    until("every transaction to end", async || cluster.sql(open) == "0").await;
    cluster.assert_it_works().await;
    // These would show that PostgreSQL had to end one, or that a later call found one open.
    let log = cluster.postgres().log();
    assert!(!log.contains("idle-in-transaction") && !log.contains("already a transaction"), "{log}");
}
