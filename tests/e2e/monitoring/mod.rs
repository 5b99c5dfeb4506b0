//! Traces, metrics and logs, as a collector, a Prometheus and an operator get them.

mod cluster;
pub mod collector;
mod logs;
mod metrics;
mod prometheus;
mod traces;

use std::path::{Path, PathBuf};

use serde_json::json;
use turnhall_sdk::v1::JoinQueueRequest;
use turnhall_testkit::Port;

use crate::harness::long_game::{GAME_TYPE, LAST_MOVE, moves};
use crate::harness::{Deployment, Player, Process, Table, Transport, await_event, http, watch};

/// With these, [`exercise`] can be refused.
const STRICT: &str = "--rate-limits chat=1/1h --max-streams-per-player 4";
const TRACE_ID: &str = "0af7651916cd43dd8448eb211c80319c";

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().join(path)
}

/// A server that runs alone.
async fn server_with(variables: &[(&str, &str)]) -> Process {
    let mut server = Process::new("", "");
    variables.iter().for_each(|(name, value)| server.set_variable(name, value));
    server.restart().await;
    server
}

/// Calls ListGameTypes as part of the trace [`TRACE_ID`].
async fn call_in_trace(server: &Process) {
    let request = http().get(format!("{}/v1/game-types", server.url()));
    let reply = request.header("traceparent", format!("00-{TRACE_ID}-b7ad6b7169203331-01")).send().await.unwrap();
    assert_eq!(reply.status(), 200);
}

/// Starts it again with metrics, and returns each process's port for them.
async fn restart_with_metrics(deployment: &mut Deployment) -> Vec<Port> {
    let give_port = |process: &mut Process| {
        let port = Port::reserve();
        process.set("metrics-listen", port.address());
        port
    };
    let ports = deployment.processes.iter_mut().map(give_port).collect();
    deployment.restart().await;
    ports
}

async fn scrape(port: &Port) -> String {
    let reply = http().get(format!("http://{}/metrics", port.address())).send().await.unwrap();
    assert!(reply.headers()["content-type"].as_bytes().starts_with(b"text/plain; version=0.0.4"));
    reply.text().await.unwrap()
}

/// The sum of the series that begin like this, after `turnhall_`.
fn sum(page: &str, series: &str) -> f64 {
    let rests = page.lines().filter_map(|line| line.strip_prefix("turnhall_")?.strip_prefix(series));
    rests.map(|rest| rest.rsplit(' ').next().unwrap().parse::<f64>().unwrap()).sum()
}

/// Does one of everything that is measured: a watched quick match, a game against a stand-in, a hint, a refusal by a
/// rate limit and a failure.
async fn exercise(deployment: &Deployment) {
    let table = Table::matched(deployment, GAME_TYPE).await;
    let mut spectator = watch(&deployment.client().await, &table.id).await;
    table.play(&moves(1..=LAST_MOVE)).await;
    await_event(&mut spectator, "the end", |event| event.result.is_some()).await;
    table.players[0].first_rating().await;

    let player = deployment.guest().await;
    let game_id = play_a_stand_in(&player).await;
    let wire = deployment.wire(Transport::WebSocket).with_token(player.token());
    wire.call("SuggestMove", json!({"gameType": "tic-tac-toe", "level": "easy"})).await.unwrap();
    let chat = json!({"gameId": game_id, "text": "hello"});
    wire.call("SendChatMessage", chat.clone()).await.unwrap();
    assert_eq!(wire.call("SendChatMessage", chat).await.unwrap_err().reason, "RATE_LIMITED");

    let mut streams = Vec::new();
    for _ in 0..4 {
        streams.push(wire.watch("WatchGame", json!({"gameId": game_id})).await);
        streams.last_mut().unwrap().next().await.unwrap();
    }
    let one_too_many = wire.watch("WatchGame", json!({"gameId": game_id})).await.next().await;
    assert_eq!(one_too_many.unwrap_err().reason, "OVERLOADED");
}

async fn play_a_stand_in(player: &Player) -> String {
    let ticket = json!({"gameType": "tic-tac-toe", "botAfter": "0.001s", "botLevel": "easy"});
    let ticket = player.call::<JoinQueueRequest>(ticket).await.unwrap().ticket.unwrap();
    player.play_out(&player.await_match(&ticket.id).await).await.id
}
