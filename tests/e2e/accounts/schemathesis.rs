//! Requests that schemathesis makes up from `/openapi.json`. `tests/run --full` installs it.

use serde_json::json;
use tempfile::TempDir;

use super::site::{PASSWORD, Site, User, text};

const CHECKS: &str = "not_a_server_error,status_code_conformance,content_type_conformance,\
                      response_headers_conformance,response_schema_conformance";
const ENDS_THE_SESSION: &str = "^(Logout|DeletePlayer)$";

/// Made-up ids and names are refused at the door, so these fields mostly get values that lead further in.
fn settings(dictionaries: &[(&str, Vec<&str>)]) -> String {
    let mut settings = String::new();
    for (index, (field, values)) in dictionaries.iter().enumerate() {
        settings += &format!("dictionaries.d{index}.values = {}\n", json!(values));
        settings += &format!("parameters.\"{field}\" = {{ dictionary = \"d{index}\", probability = 0.8 }}\n");
    }
    settings
}

async fn schemathesis(site: &Site, caller: &User, settings: &str, arguments: &[&str]) {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("schemathesis.toml"), settings).unwrap();
    let mut command = tokio::process::Command::new("schemathesis");
    command.args(["run", &format!("http://{}/openapi.json", site.deployment.address()), "--checks", CHECKS]);
    command.args(["--header", &format!("authorization: Bearer {}", caller.token.as_ref().unwrap())]);
    command.args(["--no-color", "--suppress-health-check=all", "--max-redirects=0"]).args(arguments);
    command.env("no_proxy", "127.0.0.1").current_dir(&folder).kill_on_drop(true);
    let output = command.output().await.expect("schemathesis on PATH");
    let report = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    println!("{report}");
    assert!(output.status.success(), "schemathesis found a fault");
}

#[tokio::test]
#[ignore = "slow"]
async fn schemathesis_finds_no_server_error_and_no_reply_that_breaks_the_schema() {
    let site = Site::with_flags("--rate-limits off --access-token-ttl 1h").await;
    let (ada, bob) = (site.member("ada", "").await, site.member("bob", "").await);
    let practice = json!({"gameType": "chess", "seats": [{"playerId": "me"}, {"playerId": "me"}]});
    let practice = text(&ada.ok("CreateGame", practice).await["game"]["id"]);
    let games = [practice, ada.beat(&bob).await, ada.play(&bob, "e4 e5").await, bob.invite(&ada).await];
    let ticket = text(&ada.ok("JoinQueue", json!({"gameType": "gomoku"})).await["ticket"]["id"]);
    ada.ok("LeaveQueue", json!({"ticketId": ticket})).await;
    let settings = settings(&[
        ("path.gameId", games.iter().map(String::as_str).collect()),
        ("path.playerId", vec!["me", &bob.id]),
        ("path.ticketId", vec![&ticket]),
        ("path.ratingPool", vec!["chess"]),
        ("query.pageToken", vec![""]),
        ("body.requestId", vec![""]),
        ("body.gameType", vec!["chess", "tic-tac-toe", "mnk-4x4-3-3p"]),
        ("body.startPosition", vec![""]),
        ("body.level", vec!["easy"]),
        ("body.kind", vec!["draw", "takeback", "pause", "resume", "rematch"]),
        ("body.move", vec!["e4", "Nf3"]),
        ("body.password", vec![PASSWORD]),
        ("body.currentPassword", vec![PASSWORD]),
    ]);

    let every_phase = ["--max-time=100", "--exclude-operation-id-regex", ENDS_THE_SESSION];
    schemathesis(&site, &ada, &settings, &every_phase).await;
    assert_eq!(ada.player("me").await["id"], ada.id, "the session must outlast the run");
    for operation in ["Logout", "DeletePlayer"] {
        let last = ["--phases=coverage,fuzzing", "--max-examples=20", "--include-operation-id", operation];
        schemathesis(&site, &site.guest().await, &settings, &last).await;
    }
    schemathesis(&site, &site.admin, &settings, &["--max-time=30", "--include-path-regex=^/v1/admin/"]).await;
}
