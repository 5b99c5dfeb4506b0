use serde_json::{Value, json};

use crate::accounts::site::{Site, User, fields, rows};
use crate::harness::until;

async fn history(user: &User) -> Value {
    rows(
        &user.pages("ListRatingChanges", json!({"playerId": "me"}), "ratingChanges").await,
        "refund ratingBefore ratingAfter",
    )
}

#[tokio::test]
async fn voiding_a_game_gives_its_ratings_back_once_and_leaves_later_games_theirs() {
    let site = Site::start().await;
    let ([ada, cheat], bob) = (site.two().await, site.guest().await);
    ada.beat(&bob).await;
    ada.rating_after(1).await;
    let stolen = cheat.beat(&ada).await;
    ada.rating_after(2).await;
    ada.beat(&bob).await;
    assert_eq!(fields(&ada.rating_after(3).await, "rating bestStreak"), json!([1518, 1]));

    for _ in 0..2 {
        assert_eq!(site.admin.ok("VoidGame", json!({"gameId": stolen})).await["game"]["voided"], true);
    }
    assert_eq!(fields(&ada.rating_after(2).await, "rating wins losses streak bestStreak"), json!([1539, 2, 0, 2, 2]));
    let changes = json!([[true, 1518, 1539], [false, 1499, 1518], [false, 1520, 1499], [false, 1500, 1520]]);
    assert_eq!(history(&ada).await, changes);
    assert_eq!(cheat.player("me").await["ratings"], json!([]));
    let board = site.nobody.ok("GetLeaderboard", json!({"ratingPool": "chess"})).await;
    assert_eq!([&board["totalPlayers"], &board["entries"][0]["rating"]], [2, 1539]);
    assert_eq!(rows(&site.await_events("game.voided", 1).await, "type").as_array().unwrap().len(), 1);

    let next = ada.beat(&cheat).await;
    ada.rating_after(3).await;
    assert_eq!(history(&ada).await[0][1], 1539);
    until("the seat's rating", async || ada.game(&next).await["seats"][0]["rating"] == 1539).await;
}

#[tokio::test]
async fn all_of_a_deleted_cheats_games_can_be_voided() {
    let site = Site::shared().await;
    let ([ada, bob], cheat) = (site.two().await, site.guest().await);
    let games = [cheat.beat(&ada).await, cheat.beat(&bob).await, cheat.play(&ada, "e4 e5").await];
    cheat.ok("DeletePlayer", json!({"playerId": "me"})).await;
    let reply = site.admin.ok("VoidPlayerGames", json!({"playerId": cheat.id})).await;
    assert_eq!(reply["gameCount"], 3);
    for id in games {
        let counts_for_nothing = |game: Value| game["voided"] == true || game["result"]["scores"] == json!([]);
        until("a voiding", async || counts_for_nothing(ada.game(&id).await)).await;
    }
    for victim in [ada, bob] {
        until("a refund", async || {
            history(&victim).await[0][0] == true && victim.player("me").await["ratings"] == json!([])
        })
        .await;
    }
    assert_eq!(site.admin.outcome("VoidPlayerGames", json!({"playerId": "nobody"})).await, "PLAYER_NOT_FOUND");
}
