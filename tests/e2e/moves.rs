//! Moves that are repeated or race, and the streams that carry them.

use turnhall_sdk::v1::{MakeMoveRequest, WatchGameRequest};

use crate::harness::{Deployment, Player, Table, next_event, next_snapshot, reason, result};

#[tokio::test]
async fn a_move_whose_reply_was_lost_is_applied_once_however_late_it_is_resent() {
    let deployment = Deployment::start().await;
    let table = Table::matched(&deployment, "tic-tac-toe").await;
    let [x, o] = &table.players;
    let answered = table.play("a1 a2").await;
    assert_eq!(x.make_move(&table.id, 1, "a1").await.unwrap(), answered);
    assert_eq!(reason(x.make_move(&table.id, 1, "c3").await), "STALE_MOVE");
    assert_eq!(reason(o.make_move(&table.id, 1, "a1").await), "STALE_MOVE", "the same move by another player");

    let finished = table.play("b1 b2 c1").await;
    assert_eq!(result(&finished).1, "line");
    for (player, number, text) in [(x, 1, "a1"), (o, 4, "b2"), (x, 5, "c1")] {
        assert_eq!(player.make_move(&table.id, number, text).await.unwrap(), finished);
    }
}

#[tokio::test]
async fn of_two_moves_for_one_number_one_wins_and_the_other_is_told_the_number() {
    let deployment = Deployment::shared().await;
    let player = deployment.guest().await;
    let elsewhere = turnhall_sdk::Client::connect(deployment.addresses().pop().unwrap()).await.unwrap();
    let twin = Player { client: elsewhere.with_session(player.client.session()), ..player.clone() };
    let game = player.practice("mnk-25x25-25", "").await;
    for number in 1..=25 {
        let (one, other) = (format!("a{number}"), format!("c{number}"));
        let (won, lost) =
            match tokio::join!(player.make_move(&game.id, number, &one), twin.make_move(&game.id, number, &other)) {
                (Ok(won), Err(lost)) | (Err(lost), Ok(won)) => (won, lost),
                both => panic!("exactly one must win: {both:?}"),
            };
        assert_eq!(lost.reason(), "STALE_MOVE");
        assert!(lost.message().contains(&format!("move {}", number + 1)), "{lost}");
        assert_eq!((won.moves.len(), &player.game(&game.id).await.moves), (number, &won.moves));
    }
}

#[tokio::test]
async fn an_expected_sequence_refuses_a_move_after_anything_else() {
    let deployment = Deployment::shared().await;
    let player = deployment.guest().await;
    let game = player.play(player.practice("chess", "").await, "e4").await;
    let expecting = |sequence| MakeMoveRequest {
        game_id: game.id.clone(),
        move_number: 2,
        r#move: "e5".into(),
        expected_sequence: Some(sequence),
        ..Default::default()
    };
    assert_eq!(reason(player.client.call(expecting(1)).await), "STALE_MOVE");
    assert_eq!(player.client.call(expecting(2)).await.unwrap().game.unwrap().sequence, 3);
}

#[tokio::test]
async fn a_stream_cut_at_the_instant_of_a_move_resumes_with_that_move_once() {
    let deployment = Deployment::shared().await;
    let (player, spectator) = (deployment.guest().await, deployment.client().await);
    let game = player.practice("mnk-25x25-25", "").await;
    let mut stream = spectator.watch_game(&game.id).await.unwrap();
    let epoch = next_snapshot(&mut stream).await.epoch;
    let after = |sequence, epoch: &str| WatchGameRequest {
        game_id: game.id.clone(),
        after_sequence: Some(sequence),
        epoch: epoch.into(),
        ..Default::default()
    };
    for number in 1..=25 {
        let text = format!("a{number}");
        let resuming = async {
            drop(stream);
            spectator.watch(after(number, &epoch)).await.unwrap()
        };
        (_, stream) = tokio::join!(player.make_move(&game.id, number as usize, &text), resuming);
        assert_eq!(next_event(&mut stream).await, (number + 1, text));
    }

    let mut replay = spectator.watch(after(0, &epoch)).await.unwrap();
    for sequence in 1..=26 {
        assert_eq!(next_event(&mut replay).await.0, sequence);
    }
    let mut restored = spectator.watch(after(3, "another")).await.unwrap();
    assert_eq!(next_snapshot(&mut restored).await.sequence, 26, "a cursor from another epoch gets a snapshot");
}

#[tokio::test]
async fn two_tabs_both_get_every_event_and_closing_one_changes_nothing() {
    let deployment = Deployment::start().await;
    let table = Table::matched(&deployment, "tic-tac-toe").await;
    let mut tabs = Vec::new();
    for _ in 0..2 {
        let tab = deployment.client().await.with_session(table.players[0].client.session());
        let mut stream = tab.watch_game(&table.id).await.unwrap();
        assert_eq!(next_snapshot(&mut stream).await.sequence, 1);
        tabs.push(stream);
    }
    for (sequence, text) in (2..).zip(["a1", "a2", "b1", "b2", "c1"]) {
        table.play(text).await;
        for tab in &mut tabs {
            assert_eq!(next_event(tab).await, (sequence, text.into()));
        }
        if text == "a2" {
            tabs.remove(0);
        }
    }
}
