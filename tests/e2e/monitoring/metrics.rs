//! What the metrics say of a server that runs alone.

use std::collections::BTreeSet;

use serde_json::json;
use turnhall_sdk::v1::GetGameRequest;

use super::{STRICT, exercise, in_repository, restart_with_metrics, scrape, sum};
use crate::harness::long_game::LAST_MOVE;
use crate::harness::{Deployment, Socket, Transport, http, until, watch};

#[tokio::test]
async fn the_metrics_count_what_happened_and_are_those_that_the_docs_list() {
    let scripts = tempfile::tempdir().unwrap();
    let fails_on_request =
        "options: { type: 'object' }, setup: ({ options }) => !options.fail && { count: 0, turn: 0 }";
    std::fs::write(scripts.path().join("counting.js"), crate::scripts::counting(1, fails_on_request)).unwrap();
    let mut server = Deployment::alone(&format!("{STRICT} --ai-threads 3 --games {}", scripts.path().display())).await;
    let port = restart_with_metrics(&mut server).await.remove(0);
    exercise(&server).await;
    let seats = json!([{"playerId": "me"}, {"playerId": "me"}]);
    let failing = json!({"gameType": "counting", "seats": seats, "options": {"fail": true}});
    assert_eq!(server.guest().await.open(failing).await.unwrap_err().reason(), "RULES_FAILED");
    let page = scrape(&port).await;
    let bots_moves = sum(&page, "bot_turn_duration_seconds_count");
    let peoples_moves = sum(&page, r#"rpc_calls_total{role="game-engine",method="GameService/MakeMove",code="OK"}"#);
    assert!(bots_moves >= 2.0 && peoples_moves >= (LAST_MOVE + 2) as f64, "{page}");
    for (series, expected) in [
        ("moves_total", bots_moves + peoples_moves),
        (r#"rpc_duration_seconds_count{role="gateway",method="GameService/MakeMove"}"#, peoples_moves),
        (r#"rpc_failures_total{role="gateway"}"#, 1.0),
        (r#"rate_limited_total{limit="chat"}"#, 1.0),
        ("games_created_total", 2.0),
        ("games_finished_total", 2.0),
        ("commit_duration_seconds_count", bots_moves + peoples_moves + 2.0),
        ("delivery_duration_seconds_count", LAST_MOVE as f64),
        (r#"match_wait_seconds_count{opponent="player"}"#, 2.0),
        (r#"match_wait_seconds_count{opponent="bot"}"#, 1.0),
        (r#"match_rating_gap_bucket{le="0"}"#, 1.0),
        (r#"search_duration_seconds_count{kind="hint",level="easy"}"#, 1.0),
        ("search_threads", 3.0),
        (r#"script_failures_total{game_type="counting"}"#, 1.0),
        ("ready", 6.0),
    ] {
        assert_eq!(sum(&page, series), expected, "{series} in\n{page}");
    }

    let docs = std::fs::read_to_string(in_repository("docs/monitoring.md")).unwrap();
    let rows = docs.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next());
    let mut listed: BTreeSet<_> =
        rows.filter(|name| name.starts_with("turnhall_") || name.starts_with("process_")).collect();
    listed.retain(|name| *name != "turnhall_redis_up" && (cfg!(target_os = "linux") || !name.starts_with("process_")));
    assert_eq!(listed, page.lines().filter_map(|line| line.strip_prefix("# HELP ")?.split(' ').next()).collect());
    assert_eq!(page.matches("# HELP ").count(), page.matches("# TYPE ").count(), "a metric has no description");
}

#[tokio::test]
async fn gauges_show_what_is_open_and_no_client_can_make_a_label_or_read_them() {
    let mut server = Deployment::alone("").await;
    let port = restart_with_metrics(&mut server).await.remove(0);
    let player = server.guest().await;
    let game = player.play(player.create("mnk-7x9-4", &["me", "me"], "").await.unwrap(), "a1").await;
    let _open = (watch(&player.client, &game.id).await, player.join("mnk-7x9-5").await.unwrap());
    player.call::<GetGameRequest>(json!({"gameId": "MadeUp"})).await.unwrap_err();
    server.wire(Transport::Rest).call("SuggestMove", json!({"gameType": "mnk-7x9-6", "level": "easy"})).await.unwrap();
    let mut socket = Socket::connect(server.address()).await;
    socket.send(json!({"id": "1", "method": "turnhall.v1.GameService/MadeUp"})).await;
    assert_eq!(socket.receive().await["error"]["reason"], "UNKNOWN_METHOD");

    let gauges = [r#"games{state="active"}"#, "tickets", "ticket_pools", "streams", "database_up"];
    until("the gauges", async || {
        let page = scrape(&port).await;
        gauges.iter().all(|gauge| sum(&page, gauge) == 1.0) && sum(&page, r#"connections{port="public"}"#) == 2.0
    })
    .await;
    let page = scrape(&port).await;
    assert!(["MadeUp", "mnk", "NaN", &game.id, &player.id].iter().all(|text| !page.contains(text)), "{page}");

    let read = async |url| http().get(url).send().await.unwrap().text().await.unwrap();
    assert!(!read(format!("http://{}/metrics", server.address())).await.contains("turnhall_"));
    assert_eq!(read(format!("http://{}/v1/game-types", port.address())).await, "");
}
