//! `turnhall bench`. Nothing here depends on how fast it goes.

use serde_json::Value;

use crate::{Running, output_of, turnhall};

async fn bench(server: &Running, flags: &str) -> std::process::Output {
    let mut command = turnhall(server.folder.path());
    command.args(["bench", "--server", &server.address, "--json", "--warm-up", "0.1s", "--duration", "3s"]);
    output_of(command.args(flags.split(' '))).await
}

#[tokio::test]
async fn each_kind_of_load_plays_and_checks_its_games() {
    let server = Running::start_with(&["--rate-limits", "off"]).await;
    for flags in ["--games 2 --spectators 2 --bot-games 1", "--games 2 --transport grpc --rate 20 --queuers 2"] {
        let output = bench(&server, flags).await;
        assert!(output.status.success(), "{flags}: {output:?}");
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert!(report["moves"].as_u64() > Some(0) && report["checkedGames"].as_u64() > Some(0), "{report}");
    }
}

#[tokio::test]
async fn a_server_that_limits_rates_is_named_as_the_cause() {
    let output = bench(&Running::start().await, "--games 200").await;
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && said.contains("--rate-limits off"), "{output:?}");
}
