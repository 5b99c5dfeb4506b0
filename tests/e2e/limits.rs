//! Rate limits. Periods are hours long, so that nothing is earned back while a test runs.

use std::net::SocketAddr;
use std::time::Duration;

use futures_util::future::join_all;
use serde_json::{Value, json};
use turnhall_testkit::ADMIN_KEY;

use crate::harness::{Deployment, InProcess, Socket, Transport, Wire, http, until};

const LIMITED: &str = "RATE_LIMITED";

/// Asks for a guest on behalf of `client`, and returns the `Retry-After` if that is refused.
async fn ask_for_guest(gateway: SocketAddr, client: &str) -> Option<u64> {
    let request = http().post(format!("http://{gateway}/v1/guests")).header("x-forwarded-for", client);
    let response = request.send().await.unwrap();
    if response.status() == 200 {
        return None;
    }
    assert_eq!(response.status(), 429);
    Some(response.headers()["retry-after"].to_str().unwrap().parse().unwrap())
}

async fn guests_let_in(gateway: SocketAddr, client: &str) -> u64 {
    let mut count = 0;
    while ask_for_guest(gateway, client).await.is_none() {
        count += 1;
        assert!(count < 100, "there is no limit");
    }
    count
}

/// The reason for which a call is refused, or else nothing.
async fn reason(wire: &Wire, name: &str, request: Value) -> String {
    wire.call(name, request).await.err().map(|refusal| refusal.reason).unwrap_or_default()
}

#[tokio::test]
async fn two_clients_behind_a_trusted_proxy_have_a_budget_each_that_the_gateways_share() {
    let deployment = Deployment::with_flags("--rate-limits registration=3/3h --trusted-proxies 127.0.0.0/8").await;
    let gateways = deployment.addresses();
    let (first, last) = (gateways[0], gateways[gateways.len() - 1]);
    assert_eq!(guests_let_in(first, "192.0.2.1").await, 3);
    assert_eq!(guests_let_in(first, "192.0.2.2").await, 3);
    assert_eq!(guests_let_in(first, "192.0.2.3, 192.0.2.1, 127.0.0.9").await, 0, "a made-up hop changes nothing");
    assert_eq!(guests_let_in(first, "2001:db8::1").await, 3);
    assert_eq!(guests_let_in(first, "2001:db8::2").await, 0, "one /64 is one client");

    // Another gateway lets some in before it has heard. Each of those adds an hour to the wait at every gateway.
    let overshoot = guests_let_in(last, "192.0.2.1").await;
    assert!(overshoot <= 3);
    for gateway in gateways {
        until("the gateways to agree", async || {
            ask_for_guest(gateway, "192.0.2.1").await.unwrap().saturating_sub(60).div_ceil(3600) == 1 + overshoot
        })
        .await;
    }
}

#[tokio::test]
async fn a_forwarded_address_from_an_untrusted_peer_is_ignored() {
    let deployment = Deployment::with_flags("--rate-limits registration=3/3h --trusted-proxies 10.0.0.1").await;
    assert_eq!(guests_let_in(deployment.address(), "192.0.2.1").await, 3);
    assert_eq!(guests_let_in(deployment.address(), "192.0.2.2").await, 0);
}

#[tokio::test]
async fn a_retry_at_the_time_given_is_let_in_and_no_earlier_one() {
    let server = InProcess::start(&[("rate-limits", "registration=2/1m")]).await;
    let address = server.server.address();
    assert_eq!(guests_let_in(address, "").await, 2);
    let refusal: Value = http().post(format!("http://{address}/v1/guests")).send().await.unwrap().json().await.unwrap();
    let details = &refusal["error"]["details"];
    assert_eq!([&details[0]["retryDelay"], &details[1]["metadata"]["limit"]], ["30s", "registration"]);
    assert_eq!(ask_for_guest(address, "").await, Some(30));
    server.clock.advance(Duration::from_millis(29_999));
    assert_eq!(ask_for_guest(address, "").await, Some(1));
    server.clock.advance(Duration::from_millis(1));
    assert_eq!(guests_let_in(address, "").await, 1);
}

#[tokio::test]
async fn each_class_is_limited_alike_on_every_transport_and_leaves_other_calls_alone() {
    let limits = "sign-in=1/1h,registration=2/2h,chat=1/1h,suggest-move=1/1h,import=1/1h";
    let deployment = Deployment::with_flags(&format!("--rate-limits {limits}")).await;
    let wire = |transport| Wire::new(transport, deployment.address());
    let guest = async || {
        let reply = wire(Transport::Grpc).call("CreateGuest", json!({})).await.unwrap();
        reply["session"]["accessToken"].as_str().unwrap().to_owned()
    };
    let (ada, bob) = (guest().await, guest().await);
    let as_player = |token: &String, transport| wire(transport).with_token(token.clone());
    let (chat, me) = (json!({"gameId": "none"}), json!({"playerId": "me"}));

    for (name, request) in [("SendChatMessage", &chat), ("SuggestMove", &json!({})), ("ImportGames", &json!({}))] {
        for token in [&ada, &bob] {
            assert_ne!(reason(&as_player(token, Transport::Grpc), name, request.clone()).await, LIMITED, "{name}");
            for transport in Transport::ALL {
                assert_eq!(reason(&as_player(token, transport), name, request.clone()).await, LIMITED, "{name}");
            }
        }
    }
    assert_ne!(reason(&wire(Transport::Grpc), "Login", json!({})).await, LIMITED);
    for transport in Transport::ALL {
        for name in ["Login", "Register", "CreateGuest"] {
            assert_eq!(reason(&wire(transport), name, json!({})).await, LIMITED, "{name} over {transport:?}");
        }
        assert_eq!(reason(&as_player(&ada, transport), "UpdatePlayer", me.clone()).await, LIMITED);
        assert_eq!(reason(&as_player(&ada, transport), "GetPlayer", me.clone()).await, "");
    }
}

#[tokio::test]
async fn every_call_counts_against_its_player_and_its_address_but_health_checks_do_not() {
    let deployment = Deployment::with_flags("--rate-limits player=2/2h,address=12/12h").await;
    let address = deployment.address();
    let reply = Wire::new(Transport::Grpc, address).call("CreateGuest", json!({})).await.unwrap();
    let mut socket = Socket::connect(address).await;
    socket.set_token(reply["session"]["accessToken"].as_str().unwrap()).await;
    let mut limits = Vec::new();
    for _ in 0..10 {
        socket.start("1", "ListGameTypes", "{}").await;
        let frame = socket.receive().await;
        limits.push(frame["error"]["details"][1]["metadata"]["limit"].as_str().unwrap_or("none").to_owned());
    }
    // The guest, the upgrade and the token were three of the address's twelve.
    assert_eq!(limits, [&["none"; 2][..], &["player"; 7], &["address"]].concat());

    for transport in [Transport::Grpc, Transport::GrpcWeb] {
        assert_eq!(reason(&Wire::new(transport, address), "ListGameTypes", json!({})).await, LIMITED);
    }
    for (path, status) in [("openapi.json", 429), ("v1/ws", 429), ("healthz", 200), ("readyz", 200)] {
        assert_eq!(http().get(format!("http://{address}/{path}")).send().await.unwrap().status(), status, "{path}");
    }
}

#[tokio::test]
async fn bad_tokens_and_admin_keys_count_against_the_address_and_a_right_key_registers_freely() {
    let limits = "bad-token=2/2h,bad-admin-key=2/2h,registration=1/1h";
    let deployment = Deployment::with_flags(&format!("--rate-limits {limits} --admin-key {ADMIN_KEY}")).await;
    let wire = |token: &str| Wire::new(Transport::Grpc, deployment.address()).with_token(token.to_owned());
    let mut good = String::new();
    for user in ["1", "2", "3", "4"] {
        let reply = wire(ADMIN_KEY).call("CreateExternalSession", json!({"externalId": user})).await.unwrap();
        good = reply["session"]["accessToken"].as_str().unwrap().to_owned();
    }

    let mut socket = Socket::connect(deployment.address()).await;
    assert_eq!(socket.set_token("forged").await["error"]["reason"], "TOKEN_INVALID");
    for (token, expected) in [("forged", "TOKEN_INVALID"), ("forged", LIMITED), (&good, "")] {
        assert_eq!(reason(&wire(token), "ListGameTypes", json!({})).await, expected);
    }
    assert_eq!(socket.set_token("forged").await["error"]["reason"], LIMITED);

    // A player's token is no guess: it is not counted, and is still judged by its role.
    let (wrong, players) = (("guess", "ADMIN_KEY_REQUIRED"), (good.as_str(), "ADMIN_KEY_REQUIRED"));
    for (key, expected) in [players, players, wrong, wrong, (ADMIN_KEY, LIMITED), players] {
        assert_eq!(reason(&wire(key), "FindPlayers", json!({"query": "1"})).await, expected);
    }
}

#[tokio::test]
async fn by_default_a_classroom_signs_in_at_once_and_each_pupil_watches_and_polls() {
    let deployment = Deployment::with_flags("--rate-limits default").await;
    let wire = |transport| Wire::new(transport, deployment.address());
    let pupil = async |_| {
        let reply = wire(Transport::GrpcWeb).call("CreateGuest", json!({})).await.unwrap();
        let token = reply["session"]["accessToken"].as_str().unwrap().to_owned();
        let mut lobby = wire(Transport::WebSocket).with_token(token.clone()).watch("WatchLobby", json!({})).await;
        lobby.next().await.unwrap();
        let poller = wire(Transport::GrpcWeb).with_token(token);
        for _ in 0..5 {
            assert_eq!(reason(&poller, "GetPlayer", json!({"playerId": "me"})).await, "");
        }
        lobby
    };
    join_all((0..60).map(pupil)).await;
}

#[tokio::test]
async fn a_stranger_who_guesses_a_password_is_slowed_and_does_not_lock_its_owner_out() {
    let turnhall = InProcess::start(&[("rate-limits", "default"), ("trusted-proxies", "127.0.0.0/8")]).await;
    let post = async |path: &str, client: &str, password: &str| {
        let request = http().post(format!("http://{}/v1/{path}", turnhall.server.address()));
        let request = request.header("x-forwarded-for", client).json(&json!({"name": "ada", "password": password}));
        request.send().await.unwrap().status().as_u16()
    };
    assert_eq!(post("players", "192.0.2.1", "correct horse").await, 200);
    let mut statuses = join_all((0..15).map(|_| post("sessions", "192.0.2.2", "a guess"))).await;
    statuses.sort_unstable();
    assert_eq!(statuses, [[401; 10].as_slice(), &[429; 5]].concat());
    for owner in ["192.0.2.1", "192.0.2.3"] {
        assert_eq!(post("sessions", owner, "correct horse").await, 200);
    }
}

#[tokio::test]
async fn a_player_has_a_quota_and_new_guests_get_an_address_no_more_than_its_daily_storage() {
    let turnhall = InProcess::start(&[("rate-limits", "storage-address=2500/24h"), ("storage-quota", "1")]).await;
    let tags: String = (0..100).map(|number| format!("[Tag{number} \"{}\"]\n", "x".repeat(250))).collect();
    let file = json!({"text": format!("{tags}\n1. e4 1-0\n\n").repeat(40)});
    let guest =
        async || Wire::new(Transport::Grpc, turnhall.server.address()).with_token(turnhall.guest().await.token());
    let table = turnhall.table(json!({})).await;
    let first = guest().await;
    assert_eq!(reason(&first, "ImportGames", file.clone()).await, "");
    assert_eq!(reason(&first, "CreateGame", json!({"gameType": "chess"})).await, "STORAGE_FULL");
    for expected in ["", "", LIMITED] {
        assert_eq!(reason(&guest().await, "ImportGames", file.clone()).await, expected);
    }
    assert_eq!(reason(&guest().await, "CreateGame", json!({"gameType": "chess"})).await, LIMITED);
    table.play("e4 e5").await;
    turnhall.pass(12 * 60 * 60 * 1000);
    assert_eq!(reason(&guest().await, "CreateGame", json!({"gameType": "chess"})).await, "");
}
