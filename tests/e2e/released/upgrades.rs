//! What the server must work out about stored data, since 0.1.0 did not record it.

use serde_json::{Value, json};
use turnhall::Clock;
use turnhall_sdk::v1::ListRatingChangesRequest;
use turnhall_store::{Database, sql};

use crate::data::Home;
use crate::harness::{InProcess, Player, Table, Wire, until};

async fn games(player: &Wire, study: Option<bool>) -> Vec<Value> {
    let request = json!({"playerId": "me", "pageSize": 100, "study": study});
    player.call("ListGames", request).await.unwrap()["games"].as_array().unwrap().clone()
}

/// A release's installation has one import and one practice board, among rooms and games against bots.
pub async fn assert_study_boards_are_known(players: &[Wire]) {
    let ids = |games: Vec<Value>| Vec::from_iter(games.into_iter().map(|mut game| game["id"].take()));
    let is_study = |game: &Value| game["seats"][0]["playerId"] == game["seats"][1]["playerId"];
    let mut imported = Vec::new();
    for player in players {
        let (studies, others): (Vec<_>, Vec<_>) = games(player, None).await.into_iter().partition(is_study);
        imported.extend(studies.iter().map(|game| game["imported"].clone()));
        assert_eq!(ids(games(player, Some(true)).await), ids(studies));
        assert_eq!(ids(games(player, Some(false)).await), ids(others));
    }
    assert_eq!(imported, [true, false]);
}

pub async fn assert_public_rating_changes_are_shown(player: &Wire, stranger: &Wire) {
    let me = json!({"playerId": "me"});
    let id = player.call("GetPlayer", me.clone()).await.unwrap()["player"]["id"].take();
    let own = player.call("ListRatingChanges", me).await.unwrap();
    assert_eq!(own["ratingChanges"].as_array().unwrap().len(), 1);
    assert_eq!(stranger.call("ListRatingChanges", json!({"playerId": id})).await.unwrap(), own);
}

pub async fn assert_an_import_goes_with_its_account(owner: &Wire, opponent: &Wire) {
    let import = json!({"gameId": games(owner, Some(true)).await[0]["id"]});
    let played = games(owner, Some(false)).await;
    owner.call("DeletePlayer", json!({"playerId": "me"})).await.unwrap();
    let is_gone =
        async || opponent.call("GetGame", import.clone()).await.is_err_and(|it| it.reason == "GAME_NOT_FOUND");
    until("the import to go", is_gone).await;
    for game in played {
        opponent.call("GetGame", json!({"gameId": game["id"]})).await.unwrap();
    }
}

/// The installation of 0.1.0 has no private game that was rated, so this gives new rows what its rows are given.
#[tokio::test]
async fn a_private_games_rating_changes_are_hidden_even_if_they_were_stored_with_no_visibility() {
    let home = Home::new();
    let turnhall = InProcess::start_on(Clock::manual(), &[("data-dir", home.data_dir().to_str().unwrap())]).await;
    let (players, stranger) = ([turnhall.guest().await, turnhall.guest().await], turnhall.guest().await);
    let seen_by = async |reader: &Player| {
        let reply = reader.call::<ListRatingChangesRequest>(json!({"playerId": players[0].id})).await.unwrap();
        Vec::from_iter(reply.rating_changes.into_iter().map(|change| change.game_id))
    };
    let mut newest_first = Vec::new();
    for private in [false, true] {
        let table = Table::seat(players.clone(), json!({"rated": true, "private": private})).await;
        newest_first.insert(0, table.script("e4 e5, 1: resign").await.id);
        until("the rating", async || seen_by(&players[0]).await == newest_first).await;
    }
    let database = Database::sqlite(&home.data_dir().join("turnhall.db")).await.unwrap();
    let mut transaction = database.begin().await.unwrap();
    assert_eq!(transaction.execute(sql!("UPDATE rating_changes SET visibility = 'unknown'")).await.unwrap(), 4);
    transaction.commit().await.unwrap();
    assert_eq!(seen_by(&players[1]).await, newest_first);
    assert_eq!(seen_by(&stranger).await, newest_first[1..]);
}
