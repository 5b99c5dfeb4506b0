//! The log's two forms, and the warning of a mistyped variable.

use serde_json::Value;

use super::{TRACE_ID, call_in_trace, server_with};
use crate::harness::server_command;

fn objects(log: &str) -> Vec<Value> {
    log.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
}

#[tokio::test]
async fn as_json_every_line_is_an_object_and_a_calls_lines_have_its_trace_id() {
    let mut server = server_with(&[("TURNHALL_LOG_FORMAT", "json"), ("RUST_LOG", "debug")]).await;
    call_in_trace(&server).await;
    server.terminate().await;
    let lines = objects(&server.log());
    for line in &lines {
        assert!(["time", "level", "target"].iter().all(|name| line[name].is_string()), "{line}");
    }
    let call = lines.iter().find(|line| line["trace_id"] == TRACE_ID).unwrap();
    let expected = ["DEBUG", "called", "turnhall.v1.GameService/ListGameTypes"];
    assert_eq!(["level", "message", "span"].map(|name| call[name].as_str().unwrap()), expected);
    let ready = lines.iter().find(|line| line["message"] == format!("open to players on {}", server.address()));
    assert_eq!(ready.unwrap().get("trace_id"), None);
}

#[tokio::test]
async fn as_text_a_calls_lines_end_in_its_trace_id() {
    let server = server_with(&[("RUST_LOG", "turnhall=debug")]).await;
    call_in_trace(&server).await;
    server.await_log(&format!("DEBUG called span=turnhall.v1.GameService/ListGameTypes trace_id={TRACE_ID}\n")).await;
}

#[test]
fn a_collector_that_cannot_work_stops_the_start_and_the_cause_is_json_too() {
    let mut server = server_command();
    server.args(["--log-format", "json"]).env("OTEL_EXPORTER_OTLP_ENDPOINT", "ada:the-password@127.0.0.1");
    let output = server.output().unwrap();
    let log = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success() && !log.contains("the-password"), "{log}");
    assert!(objects(&log)[0]["message"].as_str().unwrap().starts_with("OTEL_EXPORTER_OTLP_ENDPOINT must"), "{log}");
}

#[tokio::test]
async fn a_mistyped_variable_draws_a_warning_with_the_nearest_name_and_without_its_value() {
    let mistakes = [
        ("TURNHALL_DATABSE_URL", "TURNHALL_DATABASE_URL"),
        ("TURNHALL_METRICS", "TURNHALL_METRICS_LISTEN"),
        ("TURNHALL_ROLE", "TURNHALL_ROLES"),
        ("turnhall_secret", "TURNHALL_SECRET"),
    ];
    let of_others = ["TURNHALL_SERVER", "TURNHALL_PROFILE", "TURNHALL_BIN", "TURNHALL_TEST_MODE", "TURNHALLS"];
    let names = mistakes.iter().map(|(name, _)| *name).chain(of_others);
    let log = server_with(&names.map(|name| (name, "a-secret-value")).collect::<Vec<_>>()).await.log();
    let warnings: Vec<_> = log.lines().filter(|line| line.contains("is not a setting")).collect();
    assert!(warnings.len() == mistakes.len() && !log.contains("a-secret-value"), "{log}");
    for (mistake, meant) in mistakes {
        let is_about_it =
            |line: &&str| line.contains(&format!("WARN the variable {mistake:?}")) && line.ends_with(meant);
        assert!(warnings.iter().any(is_about_it), "{mistake}: {log}");
    }

    let output = server_command().arg("uci").env("TURNHALL_SEVRER", "x").output().unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().ends_with("the nearest is TURNHALL_SERVER\n"));
}
