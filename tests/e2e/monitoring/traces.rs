//! The `OTEL_*` variables, and collectors that fail.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use tempfile::TempDir;
use tokio::net::TcpListener;
use turnhall_sdk::Client;
use turnhall_testkit::{Certificates, Port};

use super::collector::{Collector, Span};
use super::{TRACE_ID, call_in_trace, server_with};
use crate::harness::long_game::{GAME_TYPE, LAST_MOVE, move_text};
use crate::harness::{Player, Process, eventually, http, soon};

const ENDPOINT: &str = "OTEL_EXPORTER_OTLP_ENDPOINT";
const PROTOCOL: &str = "OTEL_EXPORTER_OTLP_PROTOCOL";
const PROTOCOLS: [(&str, &str); 2] = [("grpc", "application/grpc"), ("http/protobuf", "application/x-protobuf")];
const AN_HOUR: &str = "3600000";

#[tokio::test]
async fn both_protocols_carry_a_callers_trace_over_tls_with_the_headers_and_resource_that_are_set() {
    let folder = TempDir::new().unwrap();
    let certificates = Certificates::create(folder.path());
    for (protocol, media_type) in PROTOCOLS {
        let collector = Collector::start().await;
        let server = server_with(&[
            (ENDPOINT, &collector.behind_tls(&certificates).await),
            (PROTOCOL, protocol),
            ("SSL_CERT_FILE", certificates.authority.to_str().unwrap()),
            ("OTEL_EXPORTER_OTLP_HEADERS", "authorization=Bearer%20the-collectors-key"),
            ("OTEL_SERVICE_NAME", "hall"),
            ("OTEL_RESOURCE_ATTRIBUTES", "service.name=outranked,service.namespace=club"),
            ("OTEL_BSP_SCHEDULE_DELAY", "50"),
            ("RUST_LOG", "trace"),
        ])
        .await;
        call_in_trace(&server).await;
        let root = async || {
            assert_eq!(server.log().lines().find(|line| line.contains("exporting traces is failing")), None);
            collector.spans().into_iter().find(|span| span.parent == "b7ad6b7169203331")
        };
        let span = eventually("the gateway's span", root).await;

        assert_eq!([&span.trace, &span.name], [TRACE_ID, "ListGameTypes"]);
        assert_eq!(
            ["content-type", "authorization"].map(|name| &span.headers[name]),
            [media_type, "Bearer the-collectors-key"]
        );
        let names =
            ["service.name", "service.namespace", "turnhall.role", "rpc.system.name", "rpc.method", "rpc.status_code"];
        assert_eq!(
            names.map(|name| &span.attributes[name]),
            ["hall", "club", "gateway", "grpc", "turnhall.v1.GameService/ListGameTypes", "OK"]
        );
        assert!(!server.log().contains("the-collectors-key"));
    }
}

#[tokio::test]
async fn the_sampler_chooses_the_traces_and_an_exit_sends_the_last_of_them() {
    for (variable, expected) in [
        (("OTEL_TRACES_SAMPLER", ""), &["CreateGuest", "ListGameTypes"][..]),
        (("OTEL_TRACES_SAMPLER", "parentbased_always_off"), &["ListGameTypes"]),
        (("OTEL_TRACES_SAMPLER", "traceidratio"), &[]),
        (("OTEL_TRACES_SAMPLER", "PARENTBASED_TRACEIDRATIO"), &["ListGameTypes"]),
        (("OTEL_SDK_DISABLED", "true"), &[]),
    ] {
        let collector = Collector::start().await;
        let rest = [("OTEL_TRACES_SAMPLER_ARG", "0"), ("OTEL_BSP_SCHEDULE_DELAY", AN_HOUR)];
        let mut server = server_with(&[(ENDPOINT, &collector.url()), variable, rest[0], rest[1]]).await;
        guest_of(&server).await;
        call_in_trace(&server).await;
        server.terminate().await;

        let spans = collector.spans();
        let names: BTreeSet<_> = spans.iter().map(|span| &span.name[..]).collect();
        assert_eq!(Vec::from_iter(names), expected, "{variable:?}");
        assert!(spans.iter().all(|span| span.attributes["service.name"] == "turnhall"));
    }
}

#[tokio::test]
async fn unknown_values_are_warned_of_and_a_refusal_is_an_error_only_for_its_caller() {
    let collector = Collector::start().await;
    let mistakes =
        [("OTEL_TRACES_SAMPLER", "xray"), (PROTOCOL, "http/json"), ("OTEL_EXPORTER_OTLP_COMPRESSION", "gzip")];
    let mut server = server_with(&[&[(ENDPOINT, &collector.url()[..])], &mistakes[..]].concat()).await;
    assert_eq!(http().get(format!("{}/v1/games/none", server.url())).send().await.unwrap().status(), 404);
    server.terminate().await;
    for (name, _) in mistakes {
        assert_eq!(server.log().matches(&format!("WARN {name} is ignored")).count(), 1, "{}", server.log());
    }

    let describe = |span: &Span| {
        let attributes = ["rpc.status_code", "error.type", "server.address"].map(|name| span.attributes.get(name));
        format!("{:?} {} {attributes:?}", span.kind, span.failed)
    };
    let spans: BTreeSet<_> = collector.spans().iter().filter(|span| span.name == "GetGame").map(describe).collect();
    let client = r#"Client true [Some("NOT_FOUND"), Some("NOT_FOUND"), Some("game-engine")]"#;
    assert_eq!(Vec::from_iter(spans), [client, r#"Server false [Some("NOT_FOUND"), None, None]"#]);
}

#[tokio::test]
async fn a_dead_collector_is_logged_once_and_stops_nothing() {
    for (protocol, _) in PROTOCOLS {
        let nobody = Port::reserve();
        let url = format!("http://{}", nobody.address());
        let hasty = [("OTEL_BSP_SCHEDULE_DELAY", "1"), ("OTEL_EXPORTER_OTLP_TIMEOUT", "10")];
        let mut server = server_with(&[(ENDPOINT, &url), (PROTOCOL, protocol), hasty[0], hasty[1]]).await;
        let player = guest_of(&server).await;
        server.await_log("exporting traces is failing").await;
        play([&player], 1).await;
        server.terminate().await;
        assert_eq!(server.log().matches("exporting traces").count(), 1, "{}", server.log());
    }
}

#[tokio::test]
async fn neither_calls_nor_the_exit_wait_for_a_silent_collector() {
    for (protocol, _) in PROTOCOLS {
        beside_a_silent_collector(protocol, 1).await;
    }
}

#[tokio::test]
#[ignore = "slow"]
async fn a_silent_collector_leaves_moves_as_quick_and_holds_the_exit_for_under_a_second() {
    for (protocol, _) in PROTOCOLS {
        let [(usual_move, usual_exit), (a_move, the_exit)] = beside_a_silent_collector(protocol, 10).await;
        println!("no collector: a move takes {usual_move:.2?}, and the exit {usual_exit:.2?}");
        println!("a silent one, by {protocol}: a move takes {a_move:.2?}, and the exit {the_exit:.2?}");
        assert!(a_move < usual_move * 3 / 2 && the_exit < usual_exit + Duration::from_secs(1));
    }
}

/// Plays and exits during an export that would wait for an hour, with a queue that soon overflows. Returns the times
/// of a move and of the exit, first for a server that has no collector.
async fn beside_a_silent_collector(protocol: &str, games: usize) -> [(Duration, Duration); 2] {
    let collector = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let mut server = server_with(&[
        (ENDPOINT, &format!("http://{}", collector.local_addr().unwrap())),
        (PROTOCOL, protocol),
        ("OTEL_EXPORTER_OTLP_TIMEOUT", AN_HOUR),
        ("OTEL_BSP_SCHEDULE_DELAY", "1"),
        ("OTEL_BSP_MAX_QUEUE_SIZE", "8"),
    ])
    .await;
    let mut untraced = server_with(&[]).await;
    let players = [guest_of(&untraced).await, guest_of(&server).await];
    let _unanswered = soon("an export", collector.accept()).await.unwrap();
    let [usual_move, a_move] = play(players.each_ref(), games).await;
    let times = [(usual_move, exit(&mut untraced).await), (a_move, exit(&mut server).await)];
    assert!(!server.log().contains("panicked"), "{}", server.log());
    times
}

async fn guest_of(server: &Process) -> Player {
    Player::sign_in(Client::connect(server.address()).await.unwrap()).await
}

/// Returns the median time of each player's moves. They take turns, since the machine's speed changes.
async fn play<const N: usize>(players: [&Player; N], games: usize) -> [Duration; N] {
    let mut times = [(); N].map(|()| Vec::new());
    for _ in 0..games {
        for (player, times) in players.iter().zip(&mut times) {
            let id = player.practice(GAME_TYPE, "").await.id;
            for number in 1..=LAST_MOVE {
                let start = Instant::now();
                player.make_move(&id, number, &move_text(number)).await.unwrap();
                times.push(start.elapsed());
            }
        }
    }
    times.map(|mut times| {
        times.sort();
        times[times.len() / 2]
    })
}

async fn exit(server: &mut Process) -> Duration {
    let start = Instant::now();
    server.terminate().await;
    start.elapsed()
}
