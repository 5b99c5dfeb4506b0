//! What events and snapshots tell a client that knows no rules.

use serde_json::json;
use turnhall_sdk::apply_game_event;
use turnhall_sdk::v1::game_event::Kind;
use turnhall_sdk::v1::*;

use crate::harness::*;

fn apply(mut game: Game, event: GameEvent) -> Game {
    assert_eq!(event.sequence, game.sequence + 1);
    assert!(apply_game_event(&mut game, &event));
    game
}

#[tokio::test]
async fn a_client_that_applies_only_events_holds_what_get_game_says() {
    let deployment = Deployment::shared().await;
    let (players, spectator) = (deployment.guests(3).await, deployment.passer_by().await);
    let clock = json!({"initial": "3600s", "increment": "1s"});
    for (settings, steps) in [
        (
            json!({"timeControl": clock, "firstMoveTimeout": "600s"}),
            "0: leave; 1: join; 0: join; e4 d5 exd5; 1: offer takeback; 0: accept; 0: offer draw; 1: decline; \
             0: offer pause; 1: accept; 1: offer resume; 0: accept; Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8; 0: claim; \
             0: offer rematch; 1: accept",
        ),
        (json!({"seats": [{"playerId": "me"}, {"playerId": "me"}]}), "f3 e5 g4; 0: undo 3; 0: redo 2; g4 Qh4"),
        (
            json!({"gameType": "mnk-4x4-3-3p", "timeControl": clock}),
            "1: join; 2: join; a1 b1; 2: resign; 0: offer draw; a2 b2; 1: resign",
        ),
        (json!({"seats": [{"playerId": "me"}, {"playerId": players[1].id}]}), "1: leave"),
    ] {
        let id = room(&players, settings).await;
        let (mut live, mut held) = (spectator.events(&id).await, Game::default());
        for step in steps.split(';') {
            script(&players, &id, step).await;
            let read = spectator.call::<GetGameRequest>(json!({"gameId": id})).await.unwrap().game.unwrap();
            while held.sequence < read.sequence {
                held = apply(held, await_event(&mut live, "an event", |_| true).await);
            }
            assert_eq!(held, read, "after {step}");
        }
        assert_eq!(spectator.log(&id).await.into_iter().fold(Game::default(), apply), held, "replayed");
        assert_eq!(next_snapshot(&mut spectator.client.watch_game(&id).await.unwrap()).await, held, "a snapshot");
    }
}

#[tokio::test]
async fn a_move_names_its_piece_capture_check_notation_line_clock_and_time() {
    let turnhall = InProcess::start(&[("lag-allowance", "0s")]).await;
    for (game_type, opening, text, (notation, piece, captured, check, line)) in [
        ("chess", "e4 a6 e5 d5", "e5d6", ("exd6", "pawn", "pawn", false, "")),
        ("chess", "e4 e5 Bc4 Nc6", "c4f7", ("Bxf7+", "bishop", "pawn", true, "")),
        ("chess", "e4 e5 Nf3 Nf6 Bc4 Bc5", "e1g1", ("O-O", "king", "", false, "")),
        ("tic-tac-toe", "a1 a2 c3 a3", "b2", ("b2", "x", "", false, "a1 b2 c3")),
    ] {
        let table = turnhall.table(json!({"gameType": game_type, "timeControl": {"initial": "60s"}})).await;
        table.play(opening).await;
        turnhall.pass(1500);
        table.play(text).await;
        let event = table.players[1].log(&table.id).await.pop().unwrap();
        let Some(Kind::Move(made)) = event.kind else { panic!("{event:?}") };
        let details = (&*made.notation, &*made.piece, &*made.captured, made.check, &*made.winning_line.join(" "));
        assert_eq!(details, (notation, piece, captured, check, line));
        assert_eq!((moment(made.time), millis(made.clock)), (turnhall.now(), 58_500));
        assert_eq!(remaining(&event.clock), [58_500, 60_000]);
        assert_eq!(table.game().await.last_move, Some(made));
    }
}

#[tokio::test]
async fn a_stream_cut_at_the_instant_of_a_move_resumes_with_true_clocks() {
    let deployment = Deployment::shared().await;
    let table = deployment.table(json!({"gameType": "mnk-25x25-25", "timeControl": {"initial": "3600s"}})).await;
    let spectator = deployment.passer_by().await;
    let (mut stream, mut cursor) = (spectator.events(&table.id).await, 2);
    for text in (1..=10).map(|row| format!("a{row}")) {
        drop(stream);
        let resuming = spectator.stream::<WatchGameRequest>(json!({"gameId": table.id, "afterSequence": cursor}));
        let (played, resumed) = tokio::join!(table.play(&text), resuming);
        stream = resumed.unwrap();
        let event = await_event(&mut stream, "the move", |event| matches!(event.kind, Some(Kind::Move(_)))).await;
        assert_eq!((event.sequence, event.clock, event.deadline), (played.sequence, played.clock, played.deadline));
        cursor = event.sequence;
    }
}

#[tokio::test]
async fn a_spectator_who_stops_reading_holds_nobody_up_and_can_resume() {
    // On a slow machine the gateway would hang up on the spectator before the engine did.
    let deployment = Deployment::with_flags("--client-timeout 1h").await;
    let player = deployment.guest().await;
    // Redoing hundreds of moves makes an event so large that a few hundred fill every buffer on the way.
    let cells = (1..=24).flat_map(|row| ('a'..='x').map(move |column| format!("{column}{row} ")));
    let file = format!("[GameType \"mnk-25x25-25\"] {}", cells.collect::<String>());
    let id = player.call::<ImportGamesRequest>(json!({"text": file, "public": true})).await.unwrap().games.remove(0).id;
    let spectator = deployment.wire(Transport::Grpc);
    let mut stalled = spectator.watch("WatchGame", json!({"gameId": id, "afterSequence": 1})).await;
    player.script(&id, &"0: undo 576, 0: redo 576,".repeat(800)).await;

    let mut cursor = 1;
    let refusal = loop {
        match stalled.next().await {
            Ok(message) => assert_eq!(message.unwrap()["event"]["sequence"], cursor + 1),
            Err(refusal) => break refusal,
        }
        cursor += 1;
    };
    assert_eq!(refusal.reason, "SLOW_READER");
    let mut resumed = player.stream::<WatchGameRequest>(json!({"gameId": id, "afterSequence": cursor})).await.unwrap();
    assert_eq!(next_event(&mut resumed).await.0, cursor + 1);
}

#[tokio::test]
async fn events_have_the_legal_moves_for_the_watchers_who_ask() {
    let deployment = Deployment::shared().await;
    let table = deployment.table(json!({"gameType": "tic-tac-toe"})).await;
    let [asking, other] = &table.players;
    table.play("a1 b1 a2 b2").await;
    let request = json!({"gameId": table.id, "afterSequence": 5, "includeLegalMoves": true});
    let (mut asked, mut plain) =
        (asking.stream::<WatchGameRequest>(request).await.unwrap(), other.events(&table.id).await);
    table.play("c3 b3").await;
    for (sequence, count) in [(6, 5), (7, 4), (8, 0)] {
        let is_next = |event: &GameEvent| event.sequence == sequence;
        assert_eq!(await_event(&mut asked, "an event", is_next).await.legal_moves.len(), count);
        assert!(await_event(&mut plain, "an event", is_next).await.legal_moves.is_empty());
    }
}
