//! A fault in a script costs the one command that met it.

use super::{Studio, count, counting};
use crate::harness::reason;

const FAULTS: &str = r#"play(state, { move, refuse }) {
    state.count++;
    if (move === "refuse") refuse("not that one");
    if (move === "throw") throw new Error("the ace of spades");
    if (move === "loop") for (;;);
    if (move === "built-in") for (const many = Array(2e6).fill(0); ; ) many.indexOf(1);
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
    assert!(log.contains("version 1 of counting failed: \"rules.js:9: in `play`: Error: the ace of spades."), "{log}");
}

#[tokio::test]
async fn large_states_count_against_the_storage_quota() {
    let studio = Studio::open("--storage-quota 1").await;
    studio
        .publish(&counting(100, "play(state) { state.count = 100; state.log = 'x'.repeat(6e5); }"), "")
        .await
        .unwrap();
    let player = studio.deployment.guest().await;
    for _ in 0..2 {
        player.play(player.practice("counting", "").await, "up").await;
    }
    assert_eq!(reason(player.create("counting", &["me", "me"], "").await), "STORAGE_FULL");
}
