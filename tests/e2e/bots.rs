//! Bots in games, and their search on request.

use turnhall_sdk::v1::SuggestMoveRequest;

use crate::harness::{Deployment, reason, result};

fn position(game_type: &str, start_position: &str, moves: &str) -> SuggestMoveRequest {
    SuggestMoveRequest {
        game_type: game_type.into(),
        start_position: start_position.into(),
        moves: moves.split_whitespace().map(str::to_owned).collect(),
        ..Default::default()
    }
}

#[tokio::test]
async fn a_bot_of_each_level_plays_either_side_to_the_end() {
    let deployment = Deployment::with_flags("--bot-think-time 300ms").await;
    let player = deployment.guest().await;
    for level in ["easy", "medium", "hard"] {
        for (bots_seat, seats) in [[level, "me"], ["me", level]].iter().enumerate() {
            let game = player.play_out(&player.create("tic-tac-toe", seats, "").await.unwrap().id).await;
            assert_eq!(game.seats[bots_seat].bot, level);
            assert!(level == "easy" || result(&game).0[bots_seat] > 0.0, "{level} lost {:?}", game.moves);
        }
    }
}

#[tokio::test]
async fn a_bot_mates_in_chess_and_two_bots_share_a_board() {
    let deployment = Deployment::with_flags("--bot-think-time 300ms").await;
    let player = deployment.guest().await;
    let game = player.create("chess", &["hard", "me"], "7k/8/6K1/8/8/8/8/R7 w - - 0 1").await.unwrap();
    assert_eq!(result(&player.play_out(&game.id).await), (&[1.0, 0.0][..], "checkmate"));

    let game = player.create("mnk-4x4-3-3p", &["easy", "medium", "me"], "").await.unwrap();
    assert_eq!(result(&player.play_out(&game.id).await).0.len(), 3);
}

#[tokio::test]
async fn suggest_move_finds_a_win_for_anyone_who_asks() {
    let deployment = Deployment::start().await;
    let client = deployment.client().await;
    for (request, winning) in [
        (position("tic-tac-toe", "", "a1 a2 b1 b2"), "c1"),
        (position("gomoku", "", "h8 g8 i8 a1 j8 a3 k8 a5"), "l8"),
        (position("chess", "", "f3 e5 g4"), "d8h4"),
        (position("chess", "7k/8/6K1/8/8/8/8/R7 w - - 0 1", ""), "a1a8"),
    ] {
        let found = client.call(request).await.unwrap();
        assert_eq!((&*found.r#move, &*found.best_line[0], found.win_in), (winning, winning, 1));
    }
    assert_eq!(reason(client.call(position("chess", "", "e5")).await), "ILLEGAL_MOVE");
}
