//! Whole games of each type.

use turnhall_sdk::v1::*;

use crate::harness::{Deployment, Table, reason, result};

#[tokio::test]
async fn each_game_type_is_played_to_its_end_and_rated_in_its_own_pool() {
    let deployment = Deployment::start().await;
    for (game_type, moves, scores, why, ratings) in [
        ("tic-tac-toe", "b2 a1 a3 c1 b1 b3 a2 c2 c3", [0.5, 0.5], "board-full", [1500, 1500]),
        ("gomoku", "h8 a1 i9 a2 j10 a3 k11 a4 l12", [1.0, 0.0], "line", [1520, 1480]),
        ("mnk-7x6-4", "a1 g6 c1 g5 e1 g4 a3 g3", [0.0, 1.0], "line", [1480, 1520]),
        ("chess", "e4 e7e5 Bc4 Nc6 d1h5 Nf6 Qxf7#", [1.0, 0.0], "checkmate", [1520, 1480]),
    ] {
        let table = Table::matched(&deployment, game_type).await;
        assert_eq!(result(&table.play(moves).await), (&scores[..], why));
        for (player, expected) in table.players.iter().zip(ratings) {
            let rating = player.first_rating().await;
            assert_eq!((&*rating.rating_pool, rating.rating, rating.games), (game_type, expected, 1));
        }
    }
}

#[tokio::test]
async fn resigning_loses_whoevers_turn_it_is() {
    let deployment = Deployment::start().await;
    let table = Table::matched(&deployment, "chess").await;
    table.play("e4 e5").await;
    let [white, black] = &table.players;
    assert_eq!(reason(deployment.guest().await.resign(&table.id).await), "NOT_SEATED");
    assert_eq!(result(&black.resign(&table.id).await.unwrap()), (&[1.0, 0.0][..], "resignation"));
    assert_eq!(reason(white.resign(&table.id).await), "GAME_OVER");
    assert_eq!((white.first_rating().await.wins, black.first_rating().await.losses), (1, 1));
}

#[tokio::test]
async fn a_practice_board_takes_every_sides_moves_from_one_player() {
    let deployment = Deployment::shared().await;
    let player = deployment.guest().await;
    let game = player.create("mnk-4x4-3-3p", &["me"; 3], "").await.unwrap();
    let game = player.play(game, "a1 a2 a4 b1 b2 b4 d3 d1 c4").await;
    assert_eq!((result(&game), game.rated), ((&[0.0, 0.0, 1.0][..], "line"), false));
    assert_eq!(game.last_move.unwrap().winning_line, ["a4", "b4", "c4"]);
}

#[tokio::test]
async fn an_unrated_game_changes_no_rating() {
    let deployment = Deployment::start().await;
    let table = Table::matched(&deployment, "gomoku").await;
    let [first, second] = &table.players;
    let unrated = JoinQueueRequest { game_type: "chess".into(), ..Default::default() };
    let (game, _) = tokio::join!(first.client.quick_match(unrated.clone()), second.client.quick_match(unrated));
    first.resign(&game.unwrap().id).await.unwrap();

    // Once a later result has been counted, the earlier one would have been too.
    table.play("a1 b1 a2 b2 a3 b3 a4 b4 a5").await;
    assert_eq!(first.first_rating().await.rating_pool, "gomoku");
    assert_eq!(first.ratings().await.len(), 1);
}
