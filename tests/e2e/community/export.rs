use serde_json::{Value, json};

use crate::accounts::site::{Site, rows};

#[tokio::test]
async fn a_players_export_has_all_of_theirs_and_nothing_of_another() {
    let site = Site::start().await;
    let (ada, bob) = (site.member("ada", "ada@example.org").await, site.member("bob", "bob@example.org").await);
    let game = ada.beat(&bob).await;
    ada.say(&game, "mine").await;
    bob.say(&game, "theirs").await;
    for _ in 0..11 {
        ada.ok(
            "CreateGame",
            json!({"gameType": "chess", "seats": [{"playerId": "me"}, {"playerId": "me"}], "private": true}),
        )
        .await;
    }
    ada.block(&bob).await;
    ada.ok("CreateReport", json!({"playerId": bob.id, "gameId": game, "reason": "abuse"})).await;
    bob.ok("CreateReport", json!({"playerId": ada.id, "reason": "revenge"})).await;
    ada.rating_after(1).await;
    let cup = |name| json!({"name": name, "gameType": "chess", "format": "swiss", "timeControl": {"initial": "60s"}});
    ada.ok("CreateTournament", cup("Hers")).await;
    for _ in 0..6 {
        let theirs = json!({"tournamentId": bob.ok("CreateTournament", cup("His")).await["tournament"]["id"]});
        bob.ok("JoinTournament", theirs.clone()).await;
        ada.ok("JoinTournament", theirs.clone()).await;
        bob.ok("CancelTournament", theirs).await;
    }

    let all = async |field| ada.pages("ExportPlayer", json!({}), field).await;
    assert_eq!(ada.ok("ExportPlayer", json!({})).await["player"]["email"], "ada@example.org");
    assert_eq!(rows(&all("blocks").await, "name"), json!([["bob"]]));
    assert_eq!(rows(&all("reports").await, "reason chat"), json!([["abuse", []]]));
    assert_eq!(rows(&all("ratingChanges").await, "gameId"), json!([[game]]));
    assert_eq!([all("games").await.len(), all("sessionTimes").await.len()], [12, 1]);
    assert_eq!(Value::from_iter(all("messages").await.iter().map(|it| it["message"]["text"].clone())), json!(["mine"]));
    assert_eq!(rows(&all("organisedTournaments").await, "name"), json!([["Hers"]]));
    let standings = |entered: &Value| rows(entered["standings"].as_array().unwrap(), "playerId");
    assert_eq!(Vec::from_iter(all("tournaments").await.iter().map(standings)), vec![json!([[ada.id]]); 6]);
    assert!(!all("notifications").await.is_empty());
    for token in ["x", "games.!", "games.IHg", "entered.!"] {
        assert_eq!(ada.outcome("ExportPlayer", json!({"pageToken": token})).await, "INVALID_FIELD");
    }
}
