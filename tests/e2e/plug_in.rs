//! Nim, which the test server registers from outside every service.

use turnhall_sdk::v1::ListGameTypesRequest;

use crate::harness::{Deployment, Table, reason, result};

#[tokio::test]
async fn a_plugged_in_game_is_listed_matched_refereed_and_rated() {
    let deployment = Deployment::start().await;
    let listed = deployment.client().await.call(ListGameTypesRequest::default()).await.unwrap();
    let names: Vec<_> = listed.game_types.iter().map(|game_type| &game_type.name).collect();
    assert_eq!(names, ["tic-tac-toe", "gomoku", "chess", "hearts", "nim", "whispers"]);

    let table = Table::matched(&deployment, "nim").await;
    let first = &table.players[0];
    assert_eq!(reason(first.make_move(&table.id, 1, "a2").await), "ILLEGAL_MOVE");
    assert_eq!(reason(first.make_move(&table.id, 1, "all").await), "MALFORMED_MOVE");
    assert_eq!(result(&table.play("c4 b2 a1").await), (&[1.0, 0.0][..], "last-stone"));
    let rating = first.first_rating().await;
    assert_eq!((&*rating.rating_pool, rating.rating), ("nim", 1520));
}

#[tokio::test]
async fn a_bot_wins_a_game_that_it_has_never_heard_of() {
    let deployment = Deployment::start().await;
    let player = deployment.guest().await;
    let game = player.play_out(&player.create("nim", &["hard", "me"], "").await.unwrap().id).await;
    assert_eq!((&*game.moves[0], result(&game)), ("c1", (&[1.0, 0.0][..], "last-stone")));
}
