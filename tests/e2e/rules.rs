//! Cases that referees have got wrong, as a client meets them.

use crate::harness::{Deployment, next_event, next_snapshot, reason, result};

const ROOK_ENDING: &str = "7k/8/6K1/8/8/8/8/R7 w - -";
const PROMOTION: &str = "8/P6k/8/8/8/8/8/K7 w - - 0 1";

#[tokio::test]
async fn games_end_when_the_rules_say_and_not_before() {
    let deployment = Deployment::shared().await;
    let player = deployment.guest().await;
    let (late, early) = (format!("{ROOK_ENDING} 149 120"), format!("{ROOK_ENDING} 99 120"));
    // The position after d5 counts as the first of its repetitions, since the pinned pawn could never take en passant.
    let repeated = |times| format!("e4 c5 e5 Qb6 Nf3 Qe6 Ng1 d5{}", " Nf3 Nc6 Ng1 Nb8".repeat(times));
    let (win, draw) = (&[1.0, 0.0][..], &[0.5, 0.5][..]);
    for (game_type, start, moves, expected) in [
        ("tic-tac-toe", "", "a1 b1 c1 a2 b2 c2 b3 a3 c3", Some((win, "line"))),
        ("gomoku", "", "a1 a9 b1 c9 c1 e9 e1 g9 f1 i9 d1", Some((win, "line"))),
        ("gomoku", "", "m2 a9 n2 c9 o2 e9 a1 g9 b1 i9 a3 k9 b3", None),
        ("chess", &late, "Ra8", Some((win, "checkmate"))),
        ("chess", &late, "Ra2", Some((draw, "seventy-five-moves"))),
        ("chess", &early, "Ra2", None),
        ("chess", "", &repeated(2), None),
        ("chess", "", &repeated(4), Some((draw, "fivefold-repetition"))),
        ("chess", "7k/8/6K1/8/8/8/8/5Q2 w - - 0 1", "Qf7", Some((draw, "stalemate"))),
        ("chess", PROMOTION, "a7a8n", Some((draw, "insufficient-material"))),
    ] {
        let game = player.play(player.practice(game_type, start).await, moves).await;
        assert_eq!(game.result.is_some().then(|| result(&game)), expected, "{moves}");
    }
}

#[tokio::test]
async fn a_move_is_recorded_and_streamed_in_one_spelling() {
    let deployment = Deployment::shared().await;
    let player = deployment.guest().await;
    let castling = "4k3/8/8/8/8/8/8/4K2R w K - 0 1";
    for (start, sent, recorded, pieces) in [
        (castling, "e1g1", "e1g1", "/5RK1 "),
        (castling, "e1h1", "e1g1", "/5RK1 "),
        (castling, "O-O", "e1g1", "/5RK1 "),
        (castling, "0-0", "e1g1", "/5RK1 "),
        (PROMOTION, "a7a8n", "a7a8n", "N7/"),
        (PROMOTION, "a7a8", "a7a8q", "Q7/"),
    ] {
        let game = player.practice("chess", start).await;
        let mut stream = player.client.watch_game(&game.id).await.unwrap();
        next_snapshot(&mut stream).await;
        let game = player.play(game, sent).await;
        assert!(game.moves == [recorded] && game.position.contains(pieces), "{sent}: {game:?}");
        assert_eq!(next_event(&mut stream).await, (2, recorded.into()));
        assert_eq!(player.make_move(&game.id, 1, sent).await.unwrap(), game, "{sent} sent again");
    }
    let game = player.practice("chess", PROMOTION).await;
    assert!(reason(player.make_move(&game.id, 1, "a7a8k").await).ends_with("_MOVE"));
}

#[tokio::test]
async fn an_impossible_position_is_refused_with_the_cause() {
    let deployment = Deployment::shared().await;
    let player = deployment.guest().await;
    for (position, cause) in [
        ("4k3/8/8/8/8/8/8/K3K3 w - - 0 1", "more than one king"),
        ("P3k3/8/8/8/8/8/8/4K3 w - - 0 1", "back rank"),
        ("4k3/8/8/8/8/8/4R3/4K3 w - - 0 1", "in check"),
        ("4k3/8/8/8/8/8/P7/4K3 w - - 99999999999 1", "half-move clock"),
        ("4k3/8/8/8/8/8/P7/4K3 w K - 0 1", "castling"),
        ("R6k/8/6K1/8/8/8/8/8 b - - 0 1", "already over"),
    ] {
        let error = player.create("chess", &["me", "me"], position).await.unwrap_err();
        assert!(error.reason() == "INVALID_POSITION" && error.message().contains(cause), "{position}: {error}");
    }
}
