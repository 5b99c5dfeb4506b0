//! One trace across the processes of a cluster, and what its metrics say when parts of it fail.

use serde_json::json;

use super::collector::{Collector, Span};
use super::{restart_with_metrics, scrape, sum};
use crate::harness::long_game::{GAME_TYPE, LAST_MOVE, moves};
use crate::harness::{Deployment, Table, Transport, until};

const MOVE_AND_ANSWER: &str = "\
gateway Server MakeMove
 gateway Client MakeMove
  game-engine Server MakeMove
   game-engine Internal commit
   ai-worker Consumer bot-turn
    ai-worker Internal search
    ai-worker Client MakeBotMove
     game-engine Server MakeBotMove
      game-engine Internal commit
";

#[tokio::test]
async fn on_every_transport_one_trace_follows_a_move_through_its_commit_and_the_queue_to_the_bots_answer() {
    let (collector, mut cluster) = (Collector::start().await, Deployment::plan(1, ""));
    for process in &mut cluster.processes {
        process.set_variable("OTEL_EXPORTER_OTLP_ENDPOINT", collector.url());
        process.set_variable("OTEL_BSP_SCHEDULE_DELAY", "50");
    }
    cluster.replica("game-engine", 0).set_variable("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc");
    cluster.restart().await;
    let (player, mut games) = (cluster.guest().await, Vec::new());
    for transport in Transport::ALL {
        let id = player.create("chess", &["me", "easy"], "").await.unwrap().id;
        let wire = cluster.wire(transport).with_token(player.token());
        wire.call("MakeMove", json!({"gameId": id, "moveNumber": 1, "move": "e4"})).await.unwrap();
        games.push(id);
    }
    let is_answer = |span: &&Span| span.name == "bot-turn";
    until("the bots' answers", async || collector.spans().iter().filter(is_answer).count() >= games.len()).await;
    cluster.terminate().await;

    let spans = collector.spans();
    for id in games {
        let answer = spans.iter().filter(is_answer).find(|span| span.attributes["turnhall.game_id"] == id).unwrap();
        let trace: Vec<_> = spans.iter().filter(|span| span.trace == answer.trace).collect();
        assert_eq!(outline(&trace, "", 0), MOVE_AND_ANSWER);
        assert_eq!(trace.len(), MOVE_AND_ANSWER.lines().count(), "a span has no parent: {trace:#?}");
        assert!(trace.iter().all(|span| !span.failed));
    }
    assert!(spans.iter().all(|span| span.name != "Pulse" && span.name != "ListRevocations"));
}

#[tokio::test]
#[ignore = "slow"]
async fn an_engines_metrics_show_the_loss_of_the_workers_of_accounts_and_of_each_store() {
    let mut cluster = Deployment::plan(1, "");
    let ports = restart_with_metrics(&mut cluster).await;
    let engine = &ports[cluster.processes.iter().position(|process| process.role == "game-engine").unwrap()];
    let expect = async |series: &str, wanted: fn(f64) -> bool| {
        let is_so = |page: String| page.contains(&format!("turnhall_{series}")) && wanted(sum(&page, series));
        until(series, async || is_so(scrape(engine).await)).await;
    };
    let table = Table::matched(&cluster, GAME_TYPE).await;
    let lag = r#"outbox_lag_seconds{table="game_outbox",destination="ratings"}"#;

    ["ai-worker", "accounts"].into_iter().for_each(|role| cluster.replica(role, 0).kill());
    table.players[0].create("chess", &["easy", "me"], "").await.unwrap();
    table.play(&moves(1..=LAST_MOVE)).await;
    expect("bot_turns_requeued_total", |turns| turns >= 1.0).await;
    expect("bot_backlog", |turns| turns >= 1.0).await;
    expect(lag, |seconds| seconds > 1.0).await;

    ["ai-worker", "accounts"].into_iter().for_each(|role| cluster.replica(role, 0).spawn());
    expect("bot_deadlines_missed_total", |answers| answers == 1.0).await;
    expect("bot_backlog", |turns| turns == 0.0).await;
    expect(lag, |seconds| seconds == 0.0).await;

    cluster.redis().pause();
    cluster.postgres().crash();
    for gauge in ["redis_up", "database_up", "ready"] {
        expect(gauge, |is_up| is_up == 0.0).await;
    }
    expect("bot_backlog", f64::is_nan).await;
    expect(lag, f64::is_nan).await;
}

/// The descendants of a span, a line each.
fn outline(trace: &[&Span], parent: &str, depth: usize) -> String {
    let mut children: Vec<_> = trace.iter().filter(|span| span.parent == parent).collect();
    children.sort_by_key(|span| span.kind);
    let lines = |Span { attributes, kind, name, id, .. }: &Span| {
        format!("{:depth$}{} {kind:?} {name}\n{}", "", attributes["service.name"], outline(trace, id, depth + 1))
    };
    children.into_iter().map(|span| lines(span)).collect()
}
