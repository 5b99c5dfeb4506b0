//! A fault in a script costs the one command that met it.

use serde_json::json;

use super::{Studio, count, counting};
use crate::harness::{InProcess, reason, result};

const FAULTS: &str = r#"play(state, { move, refuse }) {
    state.count++;
    state.turn = 1 - state.turn;
    if (move === "refuse") refuse("not that one");
    if (move === "throw") throw new Error("the ace of spades");
    if (move === "loop") for (;;);
    if (move === "built-in") "a".repeat(1e6).indexOf("a".repeat(3e5) + "b");
    if (move === "memory") for (const all = []; ; ) all.push(Array(1e5).fill(0));
    if (move === "large") state.log = "x".repeat(1e6);
    if (move === "clock") state.at = Date.now();
}"#;

#[tokio::test]
async fn a_failed_move_changes_nothing_and_tells_the_player_nothing() {
    let studio = Studio::open("").await;
    studio.publish(&counting(1, FAULTS), "").await.unwrap();
    let player = studio.deployment.guest().await;
    let game = player.practice("counting", "").await;

    let refusal = player.make_move(&game.id, 1, "refuse").await.unwrap_err();
    assert_eq!((refusal.reason(), refusal.message()), ("ILLEGAL_MOVE", "Not that one."));
    assert_eq!(reason(player.make_move(&game.id, 1, &"x".repeat(5000)).await), "MALFORMED_MOVE");
    for (made, fault) in ["throw", "loop", "memory", "large", "clock", "built-in"].into_iter().enumerate() {
        let error = player.make_move(&game.id, made + 1, fault).await.unwrap_err();
        let expected = ("RULES_FAILED", "The game's rules failed, and nothing has changed.");
        assert_eq!((error.reason(), error.message()), expected, "{fault}");
        assert_eq!(count(&player.make_move(&game.id, made + 1, "up").await.unwrap()), made as u64 + 1);
    }
    let log: String = studio.deployment.processes.iter().map(|process| process.log()).collect();
    assert!(log.contains("version 1 of counting failed: \"rules.js:10: in `play`: Error: the ace of spades."), "{log}");
}

#[tokio::test]
async fn large_states_count_against_the_storage_quota() {
    let studio = Studio::open("--storage-quota 1").await;
    studio
        .publish(
            &counting(
                100,
                "play(state) { state.count = 100; state.log = Array.from({ length: 4e4 }, (_, i) => Math.sin(i)); }",
            ),
            "",
        )
        .await
        .unwrap();
    let player = studio.deployment.guest().await;
    for _ in 0..2 {
        player.play(player.practice("counting", "").await, "up").await;
    }
    assert_eq!(reason(player.create("counting", &["me", "me"], "").await), "STORAGE_FULL");
}

#[tokio::test]
async fn a_late_player_forfeits_if_the_script_is_stuck_in_their_move() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.js"), counting(1, &format!("timeoutMove: () => 'built-in', {FAULTS}")))
        .unwrap();
    let turnhall = InProcess::start(&[("games", folder.path().to_str().unwrap())]).await;
    let table = turnhall.table(json!({"gameType": "counting", "timeControl": {"perMove": "10s"}})).await;
    table.script("up up").await;
    turnhall.pass(11_000);
    assert_eq!(result(&table.players[1].await_end(&table.id).await), (&[0.0, 1.0][..], "timeout"));
}
