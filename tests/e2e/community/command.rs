//! `turnhall admin`, as a moderator runs it.

use serde_json::json;

use crate::accounts::admin_command::{run, turnhall_admin};
use crate::accounts::site::{PASSWORD, Site, text};
use crate::backend::receiver::Receiver;
use crate::tournaments::cup;

#[tokio::test]
async fn a_moderator_takes_a_report_to_its_end_as_themselves() {
    let site = Site::start().await;
    let (moderator, ada, troll) = (site.member("mo", "").await, site.guest().await, site.external("troll").await);
    assert_eq!(
        run(&site, &["role", "mo", "moderator"], "").await.success(),
        format!("mo ({}) is a moderator.\n", moderator.id)
    );
    let game = troll.beat(&ada).await;
    troll.say(&game, "loser \u{202E}").await;
    let report = ada
        .ok("CreateReport", json!({"playerId": troll.id, "gameId": game, "reason": "abuse", "text": "\u{1b}[2J"}))
        .await;
    let (report, tournament) =
        (text(&report["report"]["id"]), text(&troll.ok("CreateTournament", cup(json!({}))).await["tournament"]["id"]));

    let server = site.deployment.address().to_string();
    let variables = [("TURNHALL_SERVER", &*server), ("TURNHALL_AS", "mo"), ("TURNHALL_PASSWORD", PASSWORD)];
    for (command, shown) in [
        ("reports".to_owned(), "open   abuse"),
        (format!("report {report}"), r"loser \u{202e}"),
        ("games --player troll".to_owned(), "resignation [1.0, 0.0]"),
        (format!("game {game}"), "Moves: e2e4 e7e5"),
        ("mute troll --for 1d --reason Insults".to_owned(), " until 20"),
        (format!("remove-message {game} 1"), "Removed message 1."),
        ("rename troll Polite".to_owned(), "now Polite"),
        (format!("void {game}"), "Voided the chess game"),
        ("void-games Polite".to_owned(), "1 in all"),
        ("tournaments".to_owned(), &tournament),
        (format!("cancel-tournament {tournament}"), "Cancelled"),
        (format!("resolve {report} --note Muted"), "Closed the report"),
        ("staff".to_owned(), "moderator"),
        ("audit --staff-only --player troll".to_owned(), r#"reason="Insults""#),
    ] {
        let output = turnhall_admin(&Vec::from_iter(command.split(' ')), &variables, "").await.success();
        assert!(output.contains(shown) && !output.contains(['\u{1b}', '\u{202E}']), "{command}: {output}");
    }
    turnhall_admin(&["role", "mo", "admin"], &variables, "").await.assert_fails(1, "the role `admin`");
}

#[tokio::test]
async fn an_operator_manages_webhooks() {
    let (site, receiver) = (Site::start().await, Receiver::start().await);
    let webhooks = async |words: &[&str]| run(&site, &[&["webhooks"], words].concat(), "").await.success();
    let added = webhooks(&["add", &receiver.url("/broken"), "--types", "player.created"]).await;
    assert!(added.lines().last().unwrap().starts_with("whsec_"), "{added}");
    let id = text(&site.admin.ok("ListWebhooks", json!({})).await["webhooks"][0]["id"]);
    site.guest().await;
    crate::harness::until("a failure", async || webhooks(&["failures", &id]).await.contains("player.created")).await;
    assert!(webhooks(&["list"]).await.contains("/broken"));
    webhooks(&["replay", &id]).await;
    webhooks(&["delete", &id]).await;
    assert_eq!(webhooks(&["list"]).await.lines().count(), 1);
}
