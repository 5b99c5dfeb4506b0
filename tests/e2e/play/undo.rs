//! Undo and redo, for those who play alone.

use serde_json::json;

use crate::harness::Deployment;

#[tokio::test]
async fn undo_and_redo_go_any_number_of_steps_until_a_new_move_clears_the_line() {
    let deployment = Deployment::start().await;
    let player = deployment.guest().await;
    let id = player.play(player.practice("gomoku", "").await, "a1 b1 c1 d1").await.id;
    for (steps, moves, redoable) in [
        (
            "0: redo -> NOTHING_TO_REDO, 0: undo 5 -> NOTHING_TO_UNDO, 0: undo -1 -> INVALID_FIELD, 0: undo",
            "a1 b1 c1",
            1,
        ),
        ("0: undo 3, 0: undo -> NOTHING_TO_UNDO", "", 4),
        ("0: redo 5 -> NOTHING_TO_REDO, 0: redo 2", "a1 b1", 2),
        ("0: redo", "a1 b1 c1", 1),
        ("h8, 0: redo -> NOTHING_TO_REDO", "a1 b1 c1 h8", 0),
    ] {
        let game = player.script(&id, steps).await;
        assert_eq!((&*game.moves.join(" "), game.redoable_moves), (moves, redoable), "{steps}");
    }
}

#[tokio::test]
async fn undo_restores_castling_and_en_passant_rights_and_the_count_of_repetitions() {
    let deployment = Deployment::shared().await;
    let player = deployment.guest().await;
    for (opening, undone, right) in [
        ("e4 e5 Nf3 Nf6 Bc4 Bc5", "Ke2 Ke7 Ke1", "e1g1"),
        ("e4 a6 e5 d5", "Nf3 h6", "e5d6"),
        ("Nf3 Nf6 Ng1 Ng8", "Nf3 Nf6 Ng1 Ng8", "g1f3"),
    ] {
        let id = player.play(player.practice("chess", "").await, opening).await.id;
        let before = player.game(&id).await;
        let (steps, played) = (undone.split(' ').count(), player.script(&id, undone).await);
        player.script(&id, &format!("0: undo {steps}")).await;
        let after = player.game(&id).await;
        assert_eq!((&after.position, &after.legal_moves), (&before.position, &before.legal_moves));
        assert!(after.claimable_draw.is_empty() && after.legal_moves.contains(&right.to_owned()), "{after:?}");
        let redone = player.script(&id, &format!("0: redo {steps}")).await;
        assert_eq!((redone.position, redone.claimable_draw), (played.position, played.claimable_draw));
    }
}

#[tokio::test]
async fn against_a_bot_a_step_takes_the_bots_reply_with_it() {
    let deployment = Deployment::shared().await;
    let player = deployment.guest().await;
    let id = player.create("chess", &["easy", "me"], "").await.unwrap().id;
    player.await_game(&id, "the bot's move", |game| game.moves.len() == 1).await;
    player.script(&id, "0: undo -> NOTHING_TO_UNDO, Nf6").await;
    let played = player.await_game(&id, "the bot's reply", |game| game.moves.len() == 3).await;
    assert_eq!(player.script(&id, "0: undo").await.moves, played.moves[..1]);
    assert_eq!(player.script(&id, "0: redo").await.moves, played.moves);
}

#[tokio::test]
async fn a_bots_late_answer_to_an_undone_move_is_ignored() {
    let deployment = Deployment::with_flags("--bot-think-time 1s").await;
    let player = deployment.guest().await;
    let id = player.create("chess", &["me", "hard"], "4k3/pppp4/8/7q/8/8/PPP2P2/4K1R1 w - - 0 1").await.unwrap().id;
    // The first move lets the queen take the rook on h1, and the second leaves nothing there to take.
    player.script(&id, "Rh1, 0: undo, Rg8").await;
    let game = player.await_game(&id, "the bot's reply", |game| game.moves.len() == 2).await;
    assert!(game.moves[0] == "g1g8" && game.moves[1].starts_with("e8"), "{:?}", game.moves);
}

#[tokio::test]
async fn a_game_between_people_has_no_undo_rated_or_not() {
    let deployment = Deployment::shared().await;
    for rated in [true, false] {
        let table = deployment.table(json!({"rated": rated})).await;
        table.script("e4 e5, 1: undo -> UNDO_NOT_ALLOWED, 0: redo -> UNDO_NOT_ALLOWED").await;
        assert_eq!(table.game().await.moves.len(), 2);
    }
}
